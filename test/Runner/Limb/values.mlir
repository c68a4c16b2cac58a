// What each op on limbs gives, directly and after limb-to-word.
// The expected values come from Python's integers and fractions.
// RUN: pmns-opt %s -o /dev/null --interpret | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=x86-64' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx2 lanes=4' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx512 lanes=8' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx512-ifma lanes=8' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=aarch64 lanes=2' | FileCheck %s

!w1 = tensor<1xi64>
!w2 = tensor<2xi64>
!w3 = tensor<3xi64>
!w4 = tensor<4xi64>
!wide = tensor<2xi128>

// Each multiplier ignores the bits above its own, and each sum wraps.
// CHECK: @multipliers() = [0, -9223372034707292161], [0, -9223372034707292161], [-8589934592, -2147483649],
// CHECK-SAME: [0, -9223372034707292161], [4503599627370493, -9221120233819867138], [0, 2147483647]{{$}}
func.func @multipliers() -> (!w2, !w2, !w2, !w2, !w2, !w2) {
  %acc = arith.constant dense<[-1, 0x7fffffffffffffff]> : !w2
  %a = arith.constant dense<[-1, 0x7fffffff80000000]> : !w2
  %b = arith.constant dense<[-1, 0xfff80000ffffffff]> : !w2
  %low52 = arith.constant dense<[0xfffffffffffff, 0xfffffffffffff]> : !w2
  %wrap = limb.muladd wrap %acc, %a, %b : !w2, !w2
  %s32 = limb.muladd s32 %acc, %a, %b : !w2, !w2
  %u32 = limb.muladd u32 %acc, %a, %b : !w2, !w2
  %lo52 = limb.muladd lo52 %acc, %a, %b : !w2, !w2
  %hi52 = limb.muladd hi52 %acc, %a, %b : !w2, !w2
  %mod52 = limb.muladd mod52 %acc, %a, %b : !w2, !w2
  %kept = arith.andi %mod52, %low52 : !w2
  return %wrap, %s32, %u32, %lo52, %hi52, %kept : !w2, !w2, !w2, !w2, !w2, !w2
}

// CHECK: @wide_sums() = [85070591730234615865843651857942052863, 85070591730234615875067023894796828671],
// CHECK-SAME: [-170141183460469231731687303715884105728, 85070591730234615847396907784232501248]{{$}}
func.func @wide_sums() -> (!wide, !wide) {
  %acc = arith.constant dense<[-1, 0x7fffffffffffffffffffffffffffffff]> : !wide
  %a = arith.constant dense<[0x8000000000000000, 0x7fffffffffffffff]> : !w2
  %b = arith.constant dense<[0x8000000000000000, 0x8000000000000000]> : !w2
  %0 = limb.muladd s64 %acc, %a, %b : !wide, !w2
  %1 = limb.muladd wrap %acc, %0, %0 : !wide, !wide
  return %0, %1 : !wide, !wide
}

// (2 + 3 X) (5 + 7 X) is added to 100 + 200 X + 300 X^2.
// CHECK: @mac() = [110, 229, 321]{{$}}
func.func @mac() -> !w3 {
  %acc = arith.constant dense<[100, 200, 300]> : !w3
  %a = arith.constant dense<[2, 3]> : !w2
  %b = arith.constant dense<[5, 7]> : !w2
  %0 = limb.mac u32 %acc, %a, %b {pattern = dense<[[0, 1, -1], [-1, 0, 1]]> : tensor<2x3xi32>} : !w3, !w2, !w2
  return %0 : !w3
}

// CHECK: @matvec() = [102, 4611686018427388104, -2147483358]{{$}}
func.func @matvec() -> !w3 {
  %acc = arith.constant dense<[100, 200, 300]> : !w3
  %a = arith.constant dense<[2, 0xffffffff80000000]> : !w2
  %0 = limb.matvec s32 %acc, %a {matrix = dense<[[1, 0, -5], [0, -2147483648, 1]]> : tensor<2x3xi64>} : !w3, !w2
  return %0 : !w3
}

// With runs of one, each product is split by itself.
// CHECK: @toeplitz() = [10, 9], [9007199254740982, 9007199254740984], [10, 2],
// CHECK-SAME: [9007199254740982, 9007199254740988]{{$}}
func.func @toeplitz() -> (!w2, !w2, !w2, !w2) {
  %a = arith.constant dense<[0xfffffffffffff, 0xffffffffffffe]> : !w2
  %upper = arith.constant dense<[0, 0xffffffffffffd]> : !w2
  %lower = arith.constant dense<[0xffffffffffffc, 0xfffffffffffff]> : !w2
  %0:2 = limb.toeplitz %a, %upper, %lower word 52 run 1 : !w2
  %1:2 = limb.toeplitz %a, %upper, %lower word 52 run 1 {symmetric} : !w2
  return %0#0, %0#1, %1#0, %1#1 : !w2, !w2, !w2, !w2
}

// (2^64 - 1)^2 is 1 + (2^64 - 2) 2^64.
// CHECK: @toeplitz_64() = [2, 2], [36893488147419103228, 36893488147419103228]{{$}}
func.func @toeplitz_64() -> (!wide, !wide) {
  %a = arith.constant dense<[0xffffffffffffffff, 0xffffffffffffffff]> : !wide
  %0:2 = limb.toeplitz %a, %a, %a word 64 run 1 : !wide
  return %0#0, %0#1 : !wide, !wide
}

// CHECK: @subtract_once() = [6, 0, 9223372036854775806, 0]{{$}}
func.func @subtract_once() -> !w4 {
  %a = arith.constant dense<[6, 7, 0x7fffffffffffffff, 0]> : !w4
  %b = arith.constant dense<[7, 7, 1, 0x7fffffffffffffff]> : !w4
  %0 = limb.subtract_once %a, %b : !w4
  return %0 : !w4
}

// CHECK: @gather() = [30, 10, 0, 10]{{$}}
func.func @gather() -> !w4 {
  %a = arith.constant dense<[10, 20, 30]> : !w3
  %0 = limb.gather %a [2, 0, -1, 0] : !w3 -> !w4
  return %0 : !w4
}

// CHECK: @table() = [7, -9]{{$}}
func.func @table() -> !w2 {
  %one = arith.constant 1 : i64
  %table = limb.table !w2 {values = dense<[[1, 0], [7, -9]]> : tensor<2x2xi64>} : !modarith.ptr
  %row = modarith.advance %table by %one of !w2
  %0 = modarith.load %row : !w2
  return %0 : !w2
}

// In the second, the middle limb just holds its carry.
// CHECK: @carry() = [0, 4503599627368447, -9223372036854773761], [536870911, 536870911, 17179869183]{{$}}
func.func @carry() -> (!w3, !w3) {
  %a = arith.constant dense<[0x8000000000000000, 0x7fffffffffffffff, 0x8000000000000000]> : !w3
  %b = arith.constant dense<[0x7fffffffffffffff, 0x7ffffffc00000000, 0]> : !w3
  %0 = limb.carry %a radix 52 : !w3
  %1 = limb.carry %b radix 29 : !w3
  return %0, %1 : !w3, !w3
}

// The same word, as unsigned and as signed, passes all but its lowest byte to a zero.
// CHECK: @steps() = [254, 254, 72057594037927935, -1]{{$}}
func.func @steps() -> !w4 {
  %a = arith.constant dense<[-2, -2]> : !w2
  %0 = limb.steps %a [carry(2, 0, 8), signed_carry(3, 1, 8)] : !w2 -> !w4
  return %0 : !w4
}

// CHECK: @multiplying_steps() = [-3, 124, 21, -4503599627366386]{{$}}
func.func @multiplying_steps() -> !w4 {
  %a = arith.constant dense<[-3]> : !w1
  %0 = limb.steps %a [shift(1, 0, -8), add(1, 1, 100), s32(2, 0, -7), lo52(3, 0, -5), hi52(3, 0, 4096)] : !w1 -> !w4
  return %0 : !w4
}

// CHECK: @repack() = [3883103678710561, 1521215874134014, 4660], [0, 1412567040, 3703216246]{{$}}
func.func @repack() -> (!w3, !w3) {
  %a = arith.constant dense<[0xfedcba9876543210, 0x123456789abcdef]> : !w2
  %0 = limb.repack %a radix 64 to 52 offset 4 : !w2 -> !w3
  %1 = limb.repack %a radix 64 to 32 offset -40 : !w2 -> !w3
  return %0, %1 : !w3, !w3
}

// A carry makes the limbs unique.
// CHECK: @redc() = [474063118669539, 1717379293554122], [119304659, -1090921693202]{{$}}
func.func @redc() -> (!w2, !w2) {
  %t = arith.constant dense<[0x3fffffffffffffff, 0xc000000000000000, 0x3fffffffffffffff, 0xffffff0000000000]> : !w4
  %0 = limb.redc %t radix 52 mod [-19, 2251799813685248] : !w4 -> !w2
  %1 = limb.redc %t radix 29 mod [536870909, -5] : !w4 -> !w2
  %2 = limb.carry %0 radix 52 : !w2
  %3 = limb.carry %1 radix 29 : !w2
  return %2, %3 : !w2, !w2
}

// The inputs are 2, p and 2p - 1, for p = 2^59 - 55.
// CHECK: @inverse() = [1073741797, 268435455], [0, 0], [1073741768, 536870911]{{$}}
func.func @inverse() -> (!w2, !w2, !w2) {
  %two = arith.constant dense<[2, 0]> : !w2
  %p = arith.constant dense<[0x3fffffc9, 0x1fffffff]> : !w2
  %last = arith.constant dense<[0x3fffff91, 0x3fffffff]> : !w2
  %0 = limb.inverse %two mod [1073741769, 536870911] : !w2
  %1 = limb.inverse %p mod [1073741769, 536870911] : !w2
  %2 = limb.inverse uniform %last mod [1073741769, 536870911] : !w2
  return %0, %1, %2 : !w2, !w2, !w2
}
