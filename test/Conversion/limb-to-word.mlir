// DEFINE: %{check} = FileCheck %s --implicit-check-not=llvm --implicit-check-not=limb.
// RUN: pmns-opt %s --limb-to-word=target=avx2 | %{check} --check-prefixes=CHECK,MEMORY,CHAINS
// RUN: pmns-opt %s --limb-to-word=target=x86-64 | %{check} --check-prefixes=CHECK,MEMORY,PLAIN
// RUN: pmns-opt %s --limb-to-word=target=aarch64 | %{check} --check-prefixes=CHECK,REGISTERS,PLAIN

// CHECK-LABEL: func @sum
// CHECK-SAME: (%[[A0:.*]]: i64, %[[A1:.*]]: i64, %[[B0:.*]]: i64, %[[B1:.*]]: i64) -> (i64, i64)
// CHECK: %[[S:.*]]:2 = word.add_carry [%[[A0]], %[[A1]]], [%[[B0]], %[[B1]]]
// MEMORY: %[[P:.*]] = word.table dense<[-1, 9223372036854775807]>
// MEMORY: word.reduce_once [%[[S]]#0, %[[S]]#1] mod %[[P]]
// REGISTERS: %[[L:.*]]:3 = word.sub_borrow [%[[S]]#0, %[[S]]#1]
// REGISTERS: word.select %[[L]]#2 : i64, [%[[S]]#0, %[[S]]#1], [%[[L]]#0, %[[L]]#1]
func.func @sum(%a: tensor<2xi64>, %b: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.add_mod %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// Each row of the product is followed by one of the reduction.
// CHECK-LABEL: func @product
// CHAINS: word.mac_row [] + %{{.*}} length 2 * %{{[0-9]+}} :
// CHAINS: word.mac_row {{.*}} length 2 * %{{[0-9]+}} clears
// CHAINS: word.mac_row {{.*}} length 2 * %{{[0-9]+}} :
// CHAINS: word.mac_row {{.*}} length 2 * %{{[0-9]+}} clears
// PLAIN-COUNT-4: word.mac_row [{{.*}}] + [%{{.*}}, %{{.*}}] *
// CHECK-NOT: word.mac_row
func.func @product(%a: tensor<2xi64>, %b: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.mont_mul %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @long_product
// CHECK: scf.for
// CHAINS-COUNT-2: word.mac_row_in_place {{.*}} length 10
// PLAIN-COUNT-2: word.mac_row [
// CHECK-NOT: word.mac_row
func.func @long_product(%a: tensor<10xi64>) -> tensor<10xi64> {
  %0 = limb.mont_mul %a, %a mod [3, 3, 3, 3, 3, 3, 3, 3, 3, 3] : tensor<10xi64>
  return %0 : tensor<10xi64>
}

// The multiple of 2^256 - c is cut to the sum's length, or the verifier would refuse it.
// CHECK-LABEL: func @sparse_square
// CHECK: word.add_carry [], [%{{[0-9]+}}#0] : i64{{$}}
func.func @sparse_square(%a: tensor<4xi64>) -> tensor<4xi64> {
  %0 = limb.mont_square %a mod [-4294968273, -1, -1, -1] : tensor<4xi64>
  return %0 : tensor<4xi64>
}

// CHECK-LABEL: func @multipliers
// CHECK: word.mul_wide signed %{{.*}} : i64 -> i64
// CHECK-NEXT: arith.addi
// CHECK-NEXT: word.madd52 high
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.addi
func.func @multipliers(%a: tensor<1xi64>) -> tensor<1xi64> {
  %0 = limb.muladd s32 %a, %a, %a : tensor<1xi64>, tensor<1xi64>
  %1 = limb.muladd hi52 %0, %a, %a : tensor<1xi64>, tensor<1xi64>
  %2 = limb.muladd mod52 %1, %a, %a : tensor<1xi64>, tensor<1xi64>
  return %2 : tensor<1xi64>
}

// A zero of the pattern or of the matrix costs nothing, and nor does a sum that starts at zero.
// CHECK-LABEL: func @sparse_products
// CHECK-NOT: arith.addi
// CHECK-COUNT-3: word.mul_wide
// CHECK-NEXT: arith.addi
// CHECK-COUNT-2: arith.muli
// CHECK-NOT: arith.muli
func.func @sparse_products(%a: tensor<2xi64>) -> tensor<2xi64> {
  %zero = arith.constant dense<0> : tensor<2xi64>
  %0 = limb.mac u32 %zero, %a, %a {pattern = dense<[[0, 1], [-1, 0]]> : tensor<2x2xi32>}
      : tensor<2xi64>, tensor<2xi64>, tensor<2xi64>
  %1 = limb.matvec wrap %zero, %0 {matrix = dense<[[3, 0], [0, 5]]> : tensor<2x2xi64>} : tensor<2xi64>, tensor<2xi64>
  return %1 : tensor<2xi64>
}

// CHECK-LABEL: func @toeplitz
// CHECK: %[[LOW:.*]] = word.madd52 %{{.*}}, %arg0, %arg2 : i64
// CHECK-NEXT: %[[HIGH:.*]] = word.madd52 high %{{.*}}, %arg0, %arg2 : i64
// CHECK-NEXT: return %[[LOW]], %[[HIGH]]
func.func @toeplitz(%a: tensor<1xi64>, %upper: tensor<1xi64>, %lower: tensor<1xi64>) -> (tensor<1xi64>, tensor<1xi64>) {
  %low, %high = limb.toeplitz %a, %upper, %lower word 52 run 1 : tensor<1xi64>
  return %low, %high : tensor<1xi64>, tensor<1xi64>
}

// CHECK-LABEL: func @gather
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT: return %arg1, %[[ZERO]], %arg0
func.func @gather(%a: tensor<2xi64>) -> tensor<3xi64> {
  %0 = limb.gather %a [1, -1, 0] : tensor<2xi64> -> tensor<3xi64>
  return %0 : tensor<3xi64>
}

// A packed row is padded to whole registers.
// CHECK-LABEL: func @table
// CHECK: word.table dense<[1, 2, 3, 0, 4, 5, 6, 0]>
func.func @table() -> !modarith.ptr {
  %0 = limb.table vector<3xi64> {values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi64>} : !modarith.ptr
  return %0 : !modarith.ptr
}

// CHECK-LABEL: func @subtract_once
// CHECK-NEXT: word.subtract_once %arg0, %arg2
// CHECK-NEXT: word.subtract_once %arg1, %arg3
func.func @subtract_once(%a: tensor<2xi64>, %b: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.subtract_once %a, %b : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @carry
// CHECK: %[[EXCESS:.*]] = arith.shrsi %arg0, %c52
// CHECK-NEXT: %[[HIGH:.*]] = arith.addi %arg1, %[[EXCESS]]
// CHECK-NEXT: %[[LOW:.*]] = arith.andi %arg0, %c4503599627370495
// CHECK-NEXT: return %[[LOW]], %[[HIGH]]
func.func @carry(%a: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.carry %a radix 52 : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// The 52-bit multiplier ignores the bits that the carry masks off, so it need not wait for the mask.
// CHECK-LABEL: func @steps
// CHECK: arith.shrui %arg0, %c52
// CHECK: word.madd52 %{{.*}}, %arg0, %c19
func.func @steps(%a: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.steps %a [carry(1, 0, 52), lo52(1, 0, 19)] : tensor<2xi64> -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @repack
// CHECK: %[[HIGH:.*]] = arith.shli %arg1, %c32
// CHECK-NEXT: %[[BOTH:.*]] = arith.ori %arg0, %[[HIGH]]
// CHECK-NEXT: return %[[BOTH]]
func.func @repack(%a: tensor<2xi64>) -> tensor<1xi64> {
  %0 = limb.repack %a radix 32 to 64 offset 0 : tensor<2xi64> -> tensor<1xi64>
  return %0 : tensor<1xi64>
}

// For p = -1 modulo 2^52 the quotient is the limb itself, and a zero digit costs nothing.
// CHECK-LABEL: func @redc
// CHECK-NOT: word.madd52 {{.*}}, %c0
// CHECK: word.madd52 %arg2, %arg0, %c512
// CHECK-NEXT: word.madd52 high %arg3, %arg0, %c512
// CHECK-NEXT: return
func.func @redc(%a: tensor<4xi64>) -> tensor<3xi64> {
  %0 = limb.redc %a radix 52 mod [-1, 0, 512] : tensor<4xi64> -> tensor<3xi64>
  return %0 : tensor<3xi64>
}

// 26 bits need 60 divsteps, which is one batch, and 27 need 63. Values would not show that a batch is missing,
// for hardly any input takes so many.
// CHECK-LABEL: func @inverse
// CHECK: scf.for %{{.*}} to %c1_i64
// CHECK: word.mul_wide signed {{.*}} : i64 -> i128
// CHECK-LABEL: func @longer_inverse
// CHECK: scf.for %{{.*}} to %c2_i64
func.func @inverse(%a: tensor<1xi64>) -> tensor<1xi64> {
  %0 = limb.inverse %a mod [67108859] : tensor<1xi64>
  return %0 : tensor<1xi64>
}
func.func @longer_inverse(%a: tensor<1xi64>) -> tensor<1xi64> {
  %0 = limb.inverse %a mod [134217689] : tensor<1xi64>
  return %0 : tensor<1xi64>
}

// The borrow becomes a mask, which LLVM must not see through.
// CHECK-LABEL: func @difference
// CHECK: %[[D:.*]]:3 = word.sub_borrow [%arg0, %arg1], [%arg2, %arg3]
// CHECK-NEXT: word.opaque %[[D]]#2
// CHECK: word.add_carry [%[[D]]#0, %[[D]]#1]
func.func @difference(%a: tensor<2xi64>, %b: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.sub_mod %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @chains
// CHECK: %[[S:.*]]:2 = word.add_carry [%arg0, %arg1], [%arg2, %arg3]
// CHECK-NEXT: %[[D:.*]]:2 = word.sub_borrow [%[[S]]#0, %[[S]]#1], [%arg0, %arg1]
// CHECK-NEXT: %[[W:.*]]:3 = word.add_carry [%[[D]]#0, %[[D]]#1], [%arg2, %arg3]
// CHECK: word.opaque
// CHECK: %[[LOW:.*]] = word.add_carry [%[[W]]#0]
// CHECK-NEXT: word.mac_row [] + [%[[LOW]], %[[W]]#1] * %c121665
func.func @chains(%a: tensor<2xi64>, %b: tensor<2xi64>) -> tensor<3xi64> {
  %0 = limb.add_words %a, %b : tensor<2xi64>
  %1 = limb.sub_words %0, %a : tensor<2xi64>
  %2 = limb.add_wrap %1, %b worth [38] : tensor<2xi64>
  %3 = limb.scale_words %2 by 121665 : tensor<2xi64> -> tensor<3xi64>
  return %3 : tensor<3xi64>
}

// CHECK-LABEL: func @whole_products
// CHECK-COUNT-5: word.mac_row
// CHECK-NOT: word.mac_row
// CHECK: word.finish_square
func.func @whole_products(%a: tensor<3xi64>, %b: tensor<3xi64>) -> (tensor<6xi64>, tensor<6xi64>) {
  %0 = limb.mul_words %a, %b : tensor<3xi64> -> tensor<6xi64>
  %1 = limb.square_words %a : tensor<3xi64> -> tensor<6xi64>
  return %0, %1 : tensor<6xi64>, tensor<6xi64>
}

// The high half is added only after the rows.
// CHECK-LABEL: func @mont_reduce
// CHECK-COUNT-2: word.mac_row
// CHECK-NEXT: word.add_carry [{{.*}}], [%arg2, %arg3]
func.func @mont_reduce(%a: tensor<4xi64>) -> tensor<2xi64> {
  %0 = limb.mont_reduce %a mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// 2^256 is 38 modulo 2^255 - 19.
// CHECK-LABEL: func @solinas_reduce
// CHECK: word.mac_row [%arg0, %arg1, %arg2, %arg3] + [%arg4, %arg5, %arg6, %arg7] * %c38
// CHECK: word.mac_row [] + [%{{.*}}] * %c19
// CHECK-NEXT: word.add_carry
// CHECK-NEXT: return
func.func @solinas_reduce(%a: tensor<8xi64>) -> tensor<4xi64> {
  %0 = limb.solinas_reduce %a bits 512 mod [-19, -1, -1, 9223372036854775807] : tensor<8xi64> -> tensor<4xi64>
  return %0 : tensor<4xi64>
}
