// Each op's operands are just outside what its documentation allows.
// RUN: not pmns-opt %s --split-input-file -o /dev/null --interpret=lanes=2 2>&1 | FileCheck %s

// CHECK: error: 'limb.carry' op overflows: limb 1 reaches 9223372036854775808, outside [-2^63, 2^63)
func.func @f() {
  %a = arith.constant dense<[256, 9223372036854775807]> : tensor<2xi64>
  %0 = limb.carry %a radix 8 : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.carry' op overflows: limb 1 reaches -9223372036854775809
func.func @f() {
  %a = arith.constant dense<[-1, -9223372036854775808]> : tensor<2xi64>
  %0 = limb.carry %a radix 8 : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.redc' op overflows: limb 0 reaches 9223372036854775808
func.func @f() {
  %a = arith.constant dense<[9223372036854775807, 0]> : tensor<2xi64>
  %0 = limb.redc %a radix 8 mod [1] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.redc' op overflows: limb 1 reaches 9223372036854775808
func.func @f() {
  %a = arith.constant dense<[1, 9223372036854775807]> : tensor<2xi64>
  %0 = limb.redc %a radix 52 mod [1] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.repack' op needs limbs in [0, 2^8), but limb 1 is 256
func.func @f() {
  %a = arith.constant dense<[255, 256]> : tensor<2xi64>
  %0 = limb.repack %a radix 8 to 16 offset 0 : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.inverse' op needs limbs in [0, 2^30), but limb 0 is -1
func.func @f() {
  %a = arith.constant dense<[-1]> : tensor<1xi64>
  %0 = limb.inverse %a mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.inverse' op needs an input below 2p = 14, but it is 14
func.func @f() {
  %a = arith.constant dense<[14]> : tensor<1xi64>
  %0 = limb.inverse %a mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.subtract_once' op needs operands that are not negative, but entry 1 has -1 and 7
func.func @f() {
  %a = arith.constant dense<[0, -1]> : tensor<2xi64>
  %b = arith.constant dense<[7, 7]> : tensor<2xi64>
  %0 = limb.subtract_once %a, %b : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.toeplitz' op needs coefficients below 2^32, but term 0 of sum 0 is 1 times 4294967296
func.func @f() {
  %a = arith.constant dense<[1]> : tensor<1xi64>
  %b = arith.constant dense<[4294967296]> : tensor<1xi64>
  %0:2 = limb.toeplitz %a, %a, %b word 32 run 1 : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.toeplitz' op needs any 2 products to sum to less than 2^64, but those of sum 0 reach 36893488130239234050
func.func @f() {
  %a = arith.constant dense<[4294967295, 4294967295]> : tensor<2xi64>
  %0:2 = limb.toeplitz %a, %a, %a word 32 run 2 : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.toeplitz' op needs any 2 products to sum to less than 2^128
func.func @f() {
  %a = arith.constant dense<[18446744073709551615, 18446744073709551615]> : tensor<2xi128>
  %0:2 = limb.toeplitz %a, %a, %a word 64 run 2 : tensor<2xi128>
  return
}

// -----
// CHECK: error: 'limb.add_mod' op needs a sum below twice the modulus = 14, but it is 14
func.func @f() {
  %a = arith.constant dense<[7]> : tensor<1xi64>
  %0 = limb.add_mod %a, %a mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.sub_mod' op needs a second operand below the modulus = 7, but it is 7
func.func @f() {
  %a = arith.constant dense<[7]> : tensor<1xi64>
  %0 = limb.sub_mod %a, %a mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.add_wrap' op needs a sum that carries to end below 2^64, but it is 18446744073709551616
func.func @f() {
  %a = arith.constant dense<[-1, -1]> : tensor<2xi64>
  %b = arith.constant dense<[-37, 0]> : tensor<2xi64>
  %0 = limb.add_wrap %a, %b worth [38] : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.mont_mul' op needs each operand below p = 7 or at most R - p = 340282366920938463463374607431768211449,
// CHECK-SAME: but one is 340282366920938463463374607431768211450
func.func @f() {
  %a = arith.constant dense<[1, 0]> : tensor<2xi64>
  %b = arith.constant dense<[-6, -1]> : tensor<2xi64>
  %0 = limb.mont_mul %a, %b mod [7, 0] : tensor<2xi64>
  return
}

// -----
// CHECK: error: 'limb.add_mod' op needs a second operand of at most the modulus = 7, but it is 8
func.func @f() {
  %a = arith.constant dense<0> : tensor<1xi32>
  %b = arith.constant dense<8> : tensor<1xi32>
  %0 = limb.add_mod %a, %b mod [7] : tensor<1xi32>
  return
}

// -----
// CHECK: error: 'limb.sub_mod' op needs a first operand below the modulus = 7, but it is 7
func.func @f() {
  %a = arith.constant dense<7> : tensor<1xi32>
  %b = arith.constant dense<0> : tensor<1xi32>
  %0 = limb.sub_mod %a, %b mod [7] : tensor<1xi32>
  return
}

// -----
// CHECK: error: 'limb.mont_square' op needs a product below p R = 18446744073709551616, but it is 18446744073709551616
func.func @f() {
  %a = arith.constant dense<[4294967296]> : tensor<1xi64>
  %0 = limb.mont_square %a mod [1] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.mont_mul' op needs a lazy result below R = 18446744073709551616, but it is 29389727846249116040
func.func @f() {
  %a = arith.constant dense<[-60]> : tensor<1xi64>
  %b = arith.constant dense<[-61]> : tensor<1xi64>
  %0 = limb.mont_mul %a, %b mod [-59] {lazy} : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.mont_reduce' op needs an input below p R = 129127208515966861312, but it is 129127208515966861312
func.func @f() {
  %a = arith.constant dense<[0, 7]> : tensor<2xi64>
  %0 = limb.mont_reduce %a mod [7] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.solinas_reduce' op needs an input below 2^65, but it is 36893488147419103232
func.func @f() {
  %a = arith.constant dense<[0, 2]> : tensor<2xi64>
  %0 = limb.solinas_reduce %a bits 65 mod [-59] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
// CHECK: error: 'modarith.store' op writes 16 bytes at offset 0 of a table
func.func @f() {
  %a = arith.constant dense<[0]> : tensor<1xi64>
  %table = limb.table tensor<1xi64> {values = dense<1> : tensor<1x1xi64>} : !modarith.ptr
  modarith.store %a, %table : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'modarith.declassify' op needs one value in all lanes, but lane 0 has 1 and lane 1 has 2
func.func @f() {
  %a = arith.constant dense<[1]> : tensor<1xi64>
  %b = arith.constant dense<[2]> : tensor<1xi64>
  %c = modarith.merge_lanes %a, %b : tensor<1xi64>
  %0 = modarith.declassify %c {modarith.uniform} : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.inverse' op needs one value in all lanes, but limb 0 is 1 in lane 0 and 2 in lane 1
func.func @f() {
  %a = arith.constant dense<[1]> : tensor<1xi64>
  %b = arith.constant dense<[2]> : tensor<1xi64>
  %c = modarith.merge_lanes %a, %b : tensor<1xi64>
  %0 = limb.inverse uniform %c mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.inverse' op needs an input below 2p = 14, but it is 20, in lane 1
func.func @f() {
  %a = arith.constant dense<[1]> : tensor<1xi64>
  %b = arith.constant dense<[20]> : tensor<1xi64>
  %c = modarith.merge_lanes %a, %b : tensor<1xi64>
  %0 = limb.inverse %c mod [7] : tensor<1xi64>
  return
}

// -----
// CHECK: error: 'limb.gather' op is packed, which takes one lane, not 2
func.func @f() {
  %a = arith.constant dense<[1]> : tensor<1xi64>
  %0 = limb.gather %a [0] : tensor<1xi64> -> vector<1xi64>
  return
}
