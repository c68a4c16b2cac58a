// DEFINE: %{check} = FileCheck %s --implicit-check-not=llvm --implicit-check-not=limb.
// RUN: pmns-opt %s --limb-to-word=target=avx2 | %{check} --check-prefixes=CHECK,MEMORY,CHAINS
// RUN: pmns-opt %s --limb-to-word=target=x86-64 | %{check} --check-prefixes=CHECK,MEMORY,PLAIN
// RUN: pmns-opt %s --limb-to-word=target=aarch64 | %{check} --check-prefixes=CHECK,REGISTERS,PLAIN

// The released name is the two passes.
// RUN: pmns-opt %s --limb-to-word=target=avx2 --word-to-llvm=target=avx2 > %t
// RUN: pmns-opt %s --limb-to-vector='target=avx2 lanes=1' | diff - %t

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
