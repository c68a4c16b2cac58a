// RUN: %answers ask %s > %t
// RUN: pmns-opt %t --interpret='calls trials=1' | %answers check %t
// RUN: pmns-opt %t --encoded-to-limb --interpret='calls trials=1 through=word' | %answers check %t

// MEANS: x % 2**32, y
func.func private @low_word(%x: !modarith.secret<70>, %y: !modarith.secret<5>) -> (i64, i64) {
  %0 = modarith.declassify %x : !modarith.secret<70>
  %1 = modarith.declassify %y : !modarith.secret<5>
  return %0, %1 : i64, i64
}
