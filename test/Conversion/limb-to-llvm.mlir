// RUN: pmns-opt %s --limb-to-llvm='target=avx2 lanes=2' \
// RUN:   | FileCheck %s --implicit-check-not=func. --implicit-check-not=scf. --implicit-check-not=arith.

// The result's address comes first, and the loop becomes branches.
// CHECK-LABEL: llvm.func @moves(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: i64)
// CHECK: llvm.cond_br
// CHECK: llvm.shufflevector %{{.*}} [0, 3] : vector<2xi64>
// CHECK: llvm.shufflevector %{{.*}} [1, 1] : vector<2xi64>
// CHECK: llvm.store %{{.*}}, %arg0
func.func @moves(%a: tensor<1xi64>, %b: tensor<1xi64>, %n: i64) -> tensor<1xi64> {
  %one = arith.constant 1 : i64
  %last = scf.for %i = %one to %n step %one iter_args(%x = %a) -> tensor<1xi64> : i64 {
    %0 = modarith.merge_lanes %x, %b : tensor<1xi64>
    %1 = modarith.spread_lane %0[1] : tensor<1xi64>
    scf.yield %1 : tensor<1xi64>
  }
  return %last : tensor<1xi64>
}
