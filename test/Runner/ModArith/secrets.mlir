// Secret integers at widths on either side of a word: as they are written, as arrays, and in registers.
// RUN: %systems %s | %answers ask - > %t
// RUN: pmns-opt %t --split-input-file --interpret='calls trials=1' | %answers check %t
// RUN: pmns-opt %t --split-input-file --encoded-to-limb --interpret='calls trials=1 through=word target=x86-64' | %answers check %t
// RUN: %systems %s | %answers ask - --lanes 4 > %t
// RUN: pmns-opt %t --split-input-file --encoded-to-limb --interpret='calls trials=1 through=word target=avx2 lanes=4' | %answers check %t

// SYSTEM: a bit
!s = !modarith.secret<1>
// SYSTEM: under a word
!s = !modarith.secret<31>
// SYSTEM: a word
!s = !modarith.secret<32>
// SYSTEM: a word and a bit
!s = !modarith.secret<33>
// SYSTEM: whole digits of a product
!s = !modarith.secret<100>
// SYSTEM: many words
!s = !modarith.secret<521>

// FUNCTIONS
!bit = !modarith.secret<1>

// MEANS: x & y, x | y, x ^ y, x ^ 1
func.func private @bitwise(%x: !s, %y: !s) -> (!s, !s, !s, !s) {
  %one = modarith.constant 1 : !s
  %0 = modarith.and %x, %y : !s
  %1 = modarith.or %x, %y : !s
  %2 = modarith.xor %x, %y : !s
  %3 = modarith.xor %x, %one : !s
  return %0, %1, %2, %3 : !s, !s, !s, !s
}

// MEANS: x + y, x - y, x * y
// ALSO: (0, 1), (1, 0)
func.func private @arithmetic(%x: !s, %y: !s) -> (!s, !s, !s) {
  %0 = modarith.int_add %x, %y : !s
  %1 = modarith.int_sub %x, %y : !s
  %2 = modarith.int_mul %x, %y : !s
  return %0, %1, %2 : !s, !s, !s
}

// MEANS: x >> 31, x >> 32, x >> 600, x << 1, x << 33
func.func private @bits(%x: !s) -> (!modarith.secret<34>, !bit, !bit, !s, !modarith.secret<70>) {
  %0 = modarith.bits %x from 31 : !s -> !modarith.secret<34>
  %1 = modarith.bits %x from 32 : !s -> !bit
  %2 = modarith.bits %x from 600 : !s -> !bit
  %3 = modarith.bits %x from -1 : !s -> !s
  %4 = modarith.bits %x from -33 : !s -> !modarith.secret<70>
  return %0, %1, %2, %3, %4 : !modarith.secret<34>, !bit, !bit, !s, !modarith.secret<70>
}

// MEANS: x == 0
func.func private @is_zero(%x: !s) -> !bit {
  %0 = modarith.is_zero %x : !s -> !bit
  return %0 : !bit
}

// MEANS: x if bit else y, y if bit else x, x if bit else y
func.func private @choices(%bit: !bit, %x: !s, %y: !s) -> (!s, !s, !s) {
  %0 = modarith.select %bit, %x, %y : !bit, !s
  %1:2 = modarith.swap %bit, %x, %y : !bit, !s
  return %0, %1#0, %1#1 : !s, !s, !s
}
