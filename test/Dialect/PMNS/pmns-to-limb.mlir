// The arrays of each arithmetic, and its multipliers. test/Runner/PMNS has the values.
// RUN: pmns-opt %s --split-input-file --pmns-to-limb | FileCheck %s
// RUN: pmns-opt %s --split-input-file --encoded-to-limb=packed --verify-diagnostics | FileCheck %s --check-prefix=PACKED

#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
// CHECK-LABEL: @words64(%arg0: tensor<2xi64>, %arg1: tensor<2xi128>, %arg2: tensor<3xi128>)
// CHECK: limb.mac s64 {{.*}} : tensor<2xi128>, tensor<2xi64>, tensor<4xi64>
// CHECK: %[[LOW:.*]] = arith.trunci %arg1
// CHECK: %[[Q:.*]] = limb.matvec wrap %{{.*}}, %[[LOW]]
// CHECK: limb.matvec s64 %arg1, %[[Q]] {matrix = dense<{{\[}}[-2, 3], [-3, -5]]>
func.func @words64(%a: !pmns.poly<#s>, %w: !pmns.wide<#s>, %l: !pmns.long<#s>) {
  // expected-error @below {{can be packed only with phi_bits = 52, not 64}}
  %0 = pmns.toeplitz_mul %a, %a : !pmns.poly<#s> -> !pmns.wide<#s>
  %1 = pmns.internal_reduce %w : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----

#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32>
// CHECK-LABEL: @words32(%arg0: tensor<2xi64>, %arg1: tensor<2xi64>)
// CHECK: %[[Q:.*]] = limb.matvec s32 %{{.*}}, %arg1
// CHECK: limb.matvec s32 %arg1, %[[Q]]
func.func @words32(%a: !pmns.poly<#s>, %w: !pmns.wide<#s>) {
  // expected-error @below {{can be packed only with phi_bits = 52, not 32}}
  %0 = pmns.internal_reduce %w : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----

// A wide value is its low words, and then its estimate.
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52>
// CHECK-LABEL: @ifma(%arg0: tensor<2xf64>, %arg1: tensor<2xi64>, %arg2: tensor<2xf64>)
// PACKED-LABEL: @ifma(%arg0: vector<2xf64>, %arg1: vector<2xi64>, %arg2: vector<2xf64>)
// CHECK: limb.mac mod52
// CHECK: limb.mac fma
// CHECK: limb.matvec mod52 %{{.*}}, %arg1
// CHECK: arith.mulf %arg2
// CHECK: limb.round
func.func @ifma(%a: !pmns.poly<#s>, %w: !pmns.wide<#s>) {
  %0 = pmns.toeplitz_mul %a, %a : !pmns.poly<#s> -> !pmns.wide<#s>
  %1 = pmns.internal_reduce %w : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----

#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 0>
// CHECK-LABEL: @doubles(%arg0: tensor<2xf64>)
// CHECK: %[[Q:.*]] = limb.round
// CHECK-NEXT: limb.matvec fma %arg0, %[[Q]]
func.func @doubles(%w: !pmns.wide<#s>) {
  // expected-error @below {{can be packed only with phi_bits = 52, not 0}}
  %0 = pmns.internal_reduce %w : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----

#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
// CHECK-LABEL: @split_doubles(%arg0: tensor<2xf64>, %arg1: tensor<2xf64>, %arg2: tensor<2xf64>)
// CHECK: limb.split_mac
// CHECK: limb.lost_sum
func.func @split_doubles(%a: !pmns.poly<#s>, %w: !pmns.wide<#s>) {
  // expected-error @below {{can be packed only with phi_bits = 52, not 50}}
  %0 = pmns.toeplitz_mul %a, %a : !pmns.poly<#s> -> !pmns.wide<#s>
  %1 = pmns.internal_reduce %w : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----

// A split makes three products of half the size.
#s = #pmns.system<p = 17, gamma = 4, E = [1, 0, 1], G = [[-4, 1], [1, 4]], phi_bits = 64>
// CHECK-LABEL: @one_split
// CHECK-COUNT-3: limb.mac s64 {{.*}} : tensor<1xi128>, tensor<1xi64>, tensor<1xi64>
// CHECK-NOT: limb.mac
func.func @one_split(%a: !pmns.poly<#s>, %b: !pmns.poly<#s>) {
  // expected-error @below {{can be packed only}}
  %0 = pmns.toeplitz_mul %a, %b {splits = 1 : i32} : !pmns.poly<#s> -> !pmns.wide<#s>
  return
}
