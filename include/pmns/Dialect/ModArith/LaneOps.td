#ifndef PMNS_MODARITH_LANEOPS_TD
#define PMNS_MODARITH_LANEOPS_TD

include "pmns/Dialect/ModArith/Types.td"

def ModArith_MergeLanesOp : ModArith_Op<"merge_lanes", [Pure, Bounded, SameOperandsAndResultType]> {
  let summary = "In lane i, what input i has there. Lanes past the last input take the first.";
  let description = [{
    `pack-products` uses it to gather the factors of independent products. There must be a lane for each
    input. The bound is the largest of theirs.
  }] # FieldExample<"%a: !f, %b: !f", [
      "%r = modarith.merge_lanes %a, %b : !f"]>.text;
  let arguments = (ins Variadic<ModArith_Data>:$inputs);
  let results = (outs ModArith_Data:$result);
  let assemblyFormat = "$inputs attr-dict `:` type($result)";
}

def ModArith_SpreadLaneOp : ModArith_Op<"spread_lane", [Pure, Bounded, SameOperandsAndResultType]> {
  let summary = "In every lane, what the input has in one";
  let description = [{
    `pack-products` uses it to hand one product to all lanes. That lane must exist. The bound is the input's.
  }] # FieldExample<"%a: !f", [
      "%r = modarith.spread_lane %a[1] : !f"]>.text;
  let arguments = (ins ModArith_Data:$input, ConfinedAttr<I32Attr, [IntNonNegative]>:$lane);
  let results = (outs ModArith_Data:$result);
  let assemblyFormat = "$input `[` $lane `]` attr-dict `:` type($result)";
}

def ModArith_ShuffleOp : ModArith_Op<"shuffle", [Pure, Bounded, SameOperandsAndResultType]> {
  let summary = "In each lane, what one of two values has in any lane";
  let description = [{
    For n lanes there are n indices, each in [0, 2n). They count through the lanes of `lhs` and then those of
    `rhs`. The bound is the larger of theirs.
  }] # FieldExample<"%a: !f, %b: !f", [
      "%r = modarith.shuffle %a, %b [0, 4, 2, 6] : !f"]>.text;
  let arguments = (ins ModArith_Data:$lhs, ModArith_Data:$rhs, DenseI32ArrayAttr:$indices);
  let results = (outs ModArith_Data:$result);
  let assemblyFormat = "$lhs `,` $rhs $indices attr-dict `:` type($result)";
  let hasVerifier = 1;
}

#endif
