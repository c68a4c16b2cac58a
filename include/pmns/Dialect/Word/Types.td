#ifndef PMNS_WORD_TYPES_TD
#define PMNS_WORD_TYPES_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pmns/Support/FunctionExample.td"

def Word_Dialect : Dialect {
  let name = "word";
  let cppNamespace = "::mlir::word";
  let summary = "Registers, carry chains and memory, on any instruction set";
  let useDefaultTypePrinterParser = 1;
  let description = [{
    `word` parts the choice of an algorithm from the choice of instructions. `limb-to-word` unrolls,
    tiles and orders the work, knowing only what the target can do. `word-to-llvm` then picks
    instructions, an op at a time. Each op means the same on every target. Beside them stand `arith`,
    `scf` and `func`, for all that those can say.

    A *register* is an integer, a double, or a vector of either, whose elements are its *lanes*. A *word*
    is an `i64`. A list of words, such as `[%a0, %a1]`, is one unsigned integer, lowest word first. No op
    branches on its operands, and only an address decides what memory is touched.

    A sum modulo a prime of two words, in `limb`:

    ```text
    %r = limb.add_mod %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>
    ```

    The same in `word`, for a target whose arithmetic can read memory:

    ```text
    %s:2 = word.add_carry [%a0, %a1], [%b0, %b1] : i64, i64
    %p = word.table dense<[-1, 9223372036854775807, 1]> : tensor<3xi64>
    %r:2 = word.reduce_once [%s#0, %s#1] mod %p : i64, i64
    ```
  }];
}

def Word_PtrType : TypeDef<Word_Dialect, "Ptr"> {
  let mnemonic = "ptr";
  let summary = "The address of a byte";
}

// Its accessors give a plain Value, for `word-to-llvm` reads ops whose operands it has already replaced.
def Word_Address : Type<Word_PtrType.predicate, "address">,
                   BuildableType<"$_builder.getType<::mlir::word::PtrType>()">;
def Word_Register : Type<CPred<"::mlir::word::isRegister($_self)">, "integer, f64 or vector of them">;

class Word_RegisterOf<string test, string summary> : Type<And<[Word_Register.predicate,
    CPred<"::mlir::getElementTypeOrSelf($_self)." # test>]>, summary>;
def Word_Integers : Word_RegisterOf<"isSignlessInteger()", "integer or vector of integers">;
def Word_Words : Word_RegisterOf<"isSignlessInteger(64)", "i64 or vector of i64">;
def Word_Doubles : Word_RegisterOf<"isF64()", "f64 or vector of f64">;
def Word_Vector : Type<And<[Word_Register.predicate, IsVectorTypePred]>, "vector of integers or f64",
                       "::mlir::VectorType">;

class Word_Op<string mnemonic, list<Trait> traits = []> : Op<Word_Dialect, mnemonic, traits>;
class Word_PureOp<string mnemonic, list<Trait> traits = []> : Word_Op<mnemonic, traits # [Pure]>;

#endif
