// Arithmetic on lists of words. A whole carry chain is one op, so that a target can keep it in its flags.

class Word_ChainOp<string mnemonic> : Word_PureOp<mnemonic, [AttrSizedOperandSegments]> {
  let arguments = (ins Variadic<I64>:$lhs, Variadic<I64>:$rhs);
  let results = (outs Variadic<I64>:$results);
  let assemblyFormat = "` ` `[` $lhs `]` `,` ` ` `[` $rhs `]` attr-dict `:` type($results)";
  let hasVerifier = 1;
}

def Word_AddCarryOp : Word_ChainOp<"add_carry"> {
  let summary = "lhs + rhs modulo 2^(64 n), in n words";
  let description = [{
    An operand has at most n words. With one more result than either operand has words, the last is the
    carry: 0 or 1.
  }] # FunctionExample<"%a0: i64, %a1: i64, %b: i64",
                       ["%sum:3 = word.add_carry [%a0, %a1], [%b] : i64, i64, i64"]>.text;
}

def Word_SubBorrowOp : Word_ChainOp<"sub_borrow"> {
  let summary = "lhs - rhs modulo 2^(64 n), in n words";
  let description = [{
    An operand has at most n words. With one more result than either operand has words, the last is a
    mask: -1 if lhs < rhs, and otherwise 0.
  }] # FunctionExample<"%a: i64, %b: i64", ["%less:2 = word.sub_borrow [%a], [%b] : i64, i64"]>.text;
}

def Word_MacRowOp : Word_Op<"mac_row", [AttrSizedOperandSegments,
                                        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "sum + row * factor modulo 2^(64 n), in n words";
  let description = [{
    One row of a schoolbook product. `factor` is a word. The row is a list of words, or `length` words at
    `address`. The sum has at most n words, and the row has from 1 to n. The result is exact if n is
    more than both lengths, and the sum is no longer than the row.

    `clears` promises that the lowest word of the result is zero, as in Montgomery's reduction.

    With two carry chains, a row takes one multiplication and two additions for each word.
  }] # FunctionExample<"%t0: i64, %t1: i64, %a: i64, %p: !word.ptr, %q: i64", [
    "%product:2 = word.mac_row [] + [%a] * %q : i64, i64",
    "%sum:3 = word.mac_row [%t0, %t1] + %p length 2 * %q : i64, i64, i64"]>.text;
  let arguments = (ins Variadic<I64>:$sum, Variadic<I64>:$row, Optional<Word_Address>:$address, I64:$factor,
                       OptionalAttr<I32Attr>:$length, UnitAttr:$clears);
  let results = (outs Variadic<I64>:$results);
  let assemblyFormat = [{
    ` ` `[` $sum `]` `+` (` ` `[` $row^ `]`)? ($address^ `length` $length)? `*` $factor (`clears` $clears^)?
    attr-dict `:` type($results)
  }];
  let hasVerifier = 1;
}

def Word_MacRowInPlaceOp : Word_Op<"mac_row_in_place"> {
  let summary = "Adds row * factor to a sum in memory";
  let description = [{
    As `word.mac_row`, for a sum too long for registers. The row has `length` words. The sum has two more,
    wraps at that size, and may not overlap the row.
  }] # FunctionExample<"%sum: !word.ptr, %row: !word.ptr, %q: i64",
                       ["word.mac_row_in_place %sum + %row length 12 * %q"]>.text;
  let arguments = (ins Arg<Word_Address, "", [MemRead, MemWrite]>:$sum, Arg<Word_Address, "", [MemRead]>:$row,
                       I64:$factor, ConfinedAttr<I32Attr, [IntPositive]>:$length);
  let assemblyFormat = "$sum `+` $row `length` $length `*` $factor attr-dict";
}

def Word_FinishSquareOp : Word_Op<"finish_square", [
    PredOpTrait<"there are 2n results for 2n - 2 words of `cross`, and n is at least 2",
                CPred<"!getCross().empty() && getCross().size() % 2 == 0 && "
                      "getResults().size() == getCross().size() + 2">>]> {
  let summary = "2^65 cross + the sum over i of a[i]^2 2^(128 i), modulo 2^(128 n)";
  let description = [{
    `a` is n words at `address`. The result is their square if 2^64 `cross` is the sum of a[i] a[j]
    2^(64 (i + j)) for i < j. With two carry chains, one doubles while the other adds.
  }] # FunctionExample<"%c0: i64, %c1: i64, %a: !word.ptr", [
    "%square:4 = word.finish_square [%c0, %c1] of %a : i64, i64, i64, i64"]>.text;
  let arguments = (ins Variadic<I64>:$cross, Arg<Word_Address, "", [MemRead]>:$address);
  let results = (outs Variadic<I64>:$results);
  let assemblyFormat = "` ` `[` $cross `]` `of` $address attr-dict `:` type($results)";
}

def Word_ReduceOnceOp : Word_PureOp<"reduce_once"> {
  let summary = "value - p, or value if that would be negative, in n words";
  let description = [{
    p is the first n words of `modulus`, which is a `word.table`. The value has n or n + 1 words and is
    below 2p, so the result is in [0, p).
  }] # FunctionExample<"%a0: i64, %a1: i64", [
    "%p = word.table dense<[-1, 9223372036854775807]> : tensor<2xi64>",
    "%reduced:2 = word.reduce_once [%a0, %a1] mod %p : i64, i64"]>.text;
  let arguments = (ins Variadic<I64>:$value, Word_Address:$modulus);
  let results = (outs Variadic<I64>:$results);
  let assemblyFormat = "` ` `[` $value `]` `mod` $modulus attr-dict `:` type($results)";
  let hasVerifier = 1;
}
