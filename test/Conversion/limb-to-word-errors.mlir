// RUN: pmns-opt %s --limb-to-word='target=x86-64 lanes=2' --split-input-file --verify-diagnostics
// RUN: echo | not pmns-opt --limb-to-word='target=avx2 lanes=16' 2>&1 | FileCheck %s -DLANES=16
// RUN: echo | not pmns-opt --limb-to-word='target=avx2 lanes=3' 2>&1 | FileCheck %s -DLANES=3
// CHECK: avx2 takes a power of two up to 8 as lanes, not [[LANES]]

func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{works on one lane, not 2}}
  %0 = limb.add_mod %a, %a mod [7, 1] : tensor<2xi64>
  return
}

// -----
// expected-error @below {{is packed, which takes one lane, not 2}}
func.func @f(%a: vector<3xi64>) {
  return
}

// -----
// expected-error @below {{works in doubles, but x86-64 has no fused multiply-add}}
func.func @f(%a: tensor<3xf64>) {
  return
}

// -----
// expected-error @below {{lower it to limb first}}
func.func @f(%a: !modarith.secret<1>) {
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{has no lowering for arrays of words}}
  %0 = arith.divui %a, %a : tensor<1xi64>
  return
}

// -----
func.func @too_many_inputs(%a: tensor<1xi64>) -> tensor<1xi64> {
  // expected-error @below {{needs 3 lanes, but there are 2}}
  %0 = modarith.merge_lanes %a, %a, %a : tensor<1xi64>
  return %0 : tensor<1xi64>
}

// -----
func.func @no_such_lane(%a: tensor<1xi64>) -> tensor<1xi64> {
  // expected-error @below {{needs 3 lanes, but there are 2}}
  %0 = modarith.spread_lane %a[2] : tensor<1xi64>
  return %0 : tensor<1xi64>
}

// -----
func.func @f() -> tensor<1xi64> {
  // expected-error @below {{has no lowering for arrays of words}}
  %0 = arith.constant dense_resource<blob> : tensor<1xi64>
  return %0 : tensor<1xi64>
}

// -----
func.func @f(%a: tensor<9xi16>) -> tensor<9xi64> {
  // expected-error @below {{has no lowering for arrays of words}}
  %0 = arith.extui %a : tensor<9xi16> to tensor<9xi64>
  return %0 : tensor<9xi64>
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{has 4 indices, but there are 2 lanes}}
  %0 = modarith.shuffle %a, %a [0, 1, 2, 3] : tensor<1xi64>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %i: i64) {
  // expected-error @below {{has 4 indices, but there are 2 lanes}}
  %0 = modarith.load_rows %p[%i, %i, %i, %i] : tensor<1xi64>
  return
}
