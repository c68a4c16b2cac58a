// Moves between lanes. Upstream's `vector` dialect has these too, but would bring four more dialects with it.

class Word_LaneOf<string vector, string lane> : TypesMatchWith<lane # " is a lane of " # vector, vector, lane,
                                                               "::mlir::getElementTypeOrSelf($_self)">;

def Word_BroadcastOp : Word_PureOp<"broadcast", [Word_LaneOf<"result", "input">]> {
  let summary = "A vector with the input in every lane";
  let description = [{
    The input has the type of one lane.
  }] # FunctionExample<"%a: i64", ["%0 = word.broadcast %a : vector<4xi64>"]>.text;
  let arguments = (ins Word_Register:$input);
  let results = (outs Word_Vector:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Word_ExtractOp : Word_PureOp<"extract", [Word_LaneOf<"vector", "result">]> {
  let summary = "One lane of a vector";
  let description = [{
    `lane` is a constant, from 0 to the last lane.
  }] # FunctionExample<"%v: vector<4xi64>", [
    "%lane = arith.constant 3 : i64", "%0 = word.extract %v[%lane] : vector<4xi64>"]>.text;
  let arguments = (ins Word_Vector:$vector, I64:$lane);
  let results = (outs Word_Register:$result);
  let assemblyFormat = "$vector `[` $lane `]` attr-dict `:` type($vector)";
  let hasVerifier = 1;
}

def Word_InsertOp : Word_PureOp<"insert", [AllTypesMatch<["vector", "result"]>,
                                           Word_LaneOf<"vector", "input">]> {
  let summary = "A vector with one lane replaced";
  let description = [{
    `lane` is a constant, from 0 to the last lane.
  }] # FunctionExample<"%v: vector<4xi64>, %a: i64", [
    "%lane = arith.constant 3 : i64", "%0 = word.insert %v[%lane], %a : vector<4xi64>"]>.text;
  let arguments = (ins Word_Vector:$vector, Word_Register:$input, I64:$lane);
  let results = (outs Word_Vector:$result);
  let assemblyFormat = "$vector `[` $lane `]` `,` $input attr-dict `:` type($vector)";
  let hasVerifier = 1;
}

def Word_ShuffleOp : Word_PureOp<"shuffle", [SameOperandsAndResultType]> {
  let summary = "A vector of lanes picked from two";
  let description = [{
    For vectors of n lanes there are n indices, each in [0, 2n). They count through `lhs` and then `rhs`.
  }] # FunctionExample<"%a: vector<2xi64>, %b: vector<2xi64>",
                       ["%middle = word.shuffle %a, %b [1, 2] : vector<2xi64>"]>.text;
  let arguments = (ins Word_Vector:$lhs, Word_Vector:$rhs, DenseI32ArrayAttr:$indices);
  let results = (outs Word_Vector:$result);
  let assemblyFormat = "$lhs `,` $rhs $indices attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Word_RegroupOp : Word_PureOp<"regroup"> {
  let summary = "The same bits, in lanes of another width";
  let description = [{
    The lanes are `i32` on one side and `i64` on the other. Lanes 2i and 2i + 1 of the first are the low and the
    high half of lane i of the second. It costs no instruction.
  }] # FunctionExample<"%v: vector<8xi32>", ["%0 = word.regroup %v : vector<8xi32> -> vector<4xi64>"]>.text;
  let arguments = (ins Word_Vector:$input);
  let results = (outs Word_Vector:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

def Word_ReduceOrOp : Word_PureOp<"reduce_or"> {
  let summary = "The bitwise or of all lanes";
  let description = [{
    A bit of the result is set if it is set in any lane.
  }] # FunctionExample<"%v: vector<4xi64>", ["%0 = word.reduce_or %v : vector<4xi64>"]>.text;
  let arguments = (ins AllOfType<[Word_Vector, Word_Words], "vector of i64">:$input);
  let results = (outs I64:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
