// RUN: pmns-opt %s --encoded-to-limb --count-word-ops | FileCheck %s

#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// Three limbs by three are nine products, each of a low and a high half.
// CHECK: @product({{.*}}limb.counts = {hi52 = 9 : i64, lo52 = 9 : i64{{.*}} products = 9 : i64, rounds = 0 : i64
func.func private @product(%a: !l, %b: !l) {
  %0 = mont.product %a, %b : !l -> !w
  return
}

// A loop of unknown length counts once.
// CHECK: @repeat({{.*}} products = 9 : i64
func.func private @repeat(%a: !l, %b: !l, %end: i64) {
  %zero = arith.constant 0 : i64
  %two = arith.constant 2 : i64
  scf.for %i = %zero to %end step %two : i64 {
    func.call @product(%a, %b) : (!l, !l) -> ()
  }
  return
}

// A call gives the length: five iterations, and then none.
// CHECK: @known({{.*}} products = 45 : i64
func.func @known(%a: !l, %b: !l) {
  %nine = arith.constant 9 : i64
  %negative = arith.constant -9 : i64
  call @repeat(%a, %b, %nine) : (!l, !l, i64) -> ()
  call @repeat(%a, %b, %negative) : (!l, !l, i64) -> ()
  return
}

// Equal constants are stored once, and a mask of one repeated word is not stored.
// CHECK: @constants({{.*}}limb.report = {constants = 3 : i64, products = 0 : i64, rounds = 4 : i64}
func.func @constants() {
  %0 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %1 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %2 = arith.constant dense<255> : tensor<3xi64>
  return {modarith.rounds = 4}
}

// An op on a packed register counts once.
// CHECK: @apart({{.*}}limb.counts = {other = 9 : i64}
// CHECK: @packed({{.*}}limb.counts = {other = 2 : i64}
func.func @apart(%a: tensor<9xi64>) {
  %0 = arith.addi %a, %a : tensor<9xi64>
  return
}
func.func @packed(%a: vector<9xi64>) {
  %0 = arith.addi %a, %a : vector<9xi64>
  return
}
