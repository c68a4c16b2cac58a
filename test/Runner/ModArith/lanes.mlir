// The ops that pass between lanes, or between a secret and a public word.
// RUN: pmns-opt %s --interpret='calls trials=1 lanes=4' -o /dev/null | FileCheck %s
// RUN: pmns-opt %s --encoded-to-limb --interpret='calls trials=1 lanes=4 through=word target=avx2' -o /dev/null | tr -d '[]' | FileCheck %s

!bit = !modarith.secret<1>
!byte = !modarith.secret<8>

// Lanes past the last input take the first.
// CHECK: @merge_and_spread() = 10|20|30|10, 10|20|10|10, {{30(\|30)*}}, {{10(\|10)*$}}
func.func @merge_and_spread() -> (!byte, !byte, !byte, !byte) {
  %a = modarith.constant 10 : !byte
  %b = modarith.constant 20 : !byte
  %c = modarith.constant 30 : !byte
  %0 = modarith.merge_lanes %a, %b, %c : !byte
  %1 = modarith.merge_lanes %a, %0 : !byte
  %2 = modarith.spread_lane %0[2] : !byte
  %3 = modarith.spread_lane %0[3] : !byte
  return %0, %1, %2, %3 : !byte, !byte, !byte, !byte
}

// Bits past the last lane are dropped.
// CHECK: @masks() = 1|0|1|1, 13, 2{{$}}
func.func @masks() -> (!bit, i64, i64) {
  %word = arith.constant -3 : i64
  %0 = modarith.from_mask %word : !bit
  %1 = modarith.to_mask %0 : !bit
  %clear = modarith.is_zero %0 : !bit -> !bit
  %2 = modarith.to_mask %clear : !bit
  return %0, %1, %2 : !bit, i64, i64
}
