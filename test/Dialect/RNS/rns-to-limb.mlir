// The arrays of each kind of system, and its multipliers. test/Runner/RNS has the values.
// RUN: pmns-opt %s --split-input-file --rns-to-limb | FileCheck %s
// RUN: pmns-opt %s --split-input-file --encoded-to-limb=packed --verify-diagnostics | FileCheck %s --check-prefix=PACKED

// Packed, each base starts a register.
#s = #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(bajard_imbert, kawamura)>
// CHECK-LABEL: @narrow(%arg0: tensor<3xi64>, %arg1: tensor<1xi64>, %arg2: tensor<2xi64>)
// PACKED-LABEL: @narrow(%arg0: vector<16xi64>, %arg1: vector<1xi64>, %arg2: vector<2xi64>)
// CHECK: limb.muladd u32
// CHECK-NOT: i128
func.func @narrow(%a: !rns.value<#s>, %x: !rns.half<#s, 1>, %y: !rns.half<#s, 2>) {
  %0 = rns.mul %a, %a : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  return
}

// -----

#s = #rns.system<p = 101, width = 52, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
// CHECK-LABEL: @halves_of_52
// CHECK: limb.muladd lo52
// CHECK-NEXT: limb.muladd hi52
// CHECK-NOT: i128
func.func @halves_of_52(%a: !rns.value<#s>) {
  %0 = rns.mul %a, %a : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  return
}

// -----

#s = #rns.system<p = 101, width = 40, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
// CHECK-LABEL: @double_words
// CHECK: limb.muladd wrap {{.*}} : tensor<1xi128>, tensor<1xi128>
func.func @double_words(%a: !rns.value<#s>) {
  // expected-error @below {{has no packed multiplier for moduli of 40 bits}}
  %0 = rns.to_integer %a : (!rns.value<#s>) -> !modarith.secret<7>
  return
}

// -----

// A pair is K and then R, each in both bases.
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
// CHECK-LABEL: @pair() -> tensor<6xi64>
// CHECK-NEXT: arith.constant dense<[2, 2, 2, 7, 7, 7]>
// PACKED-LABEL: @pair() -> vector<32xi64>
func.func @pair() -> !rns.value<#s> {
  %0 = modarith.constant 131073 : !rns.value<#s>
  return %0 : !rns.value<#s>
}

// -----

// A lazy product is two arrays, and a second one accumulates onto the first.
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
// CHECK-LABEL: @lazy(%arg0: tensor<2xi64>, %arg1: tensor<2xi64>) -> (tensor<2xi64>, tensor<2xi64>)
// PACKED-LABEL: @lazy(%arg0: vector<16xi64>, %arg1: vector<16xi64>)
// CHECK: %[[LOW:.*]] = limb.muladd lo52 %{{.*}}, %arg0, %arg1
// CHECK-NEXT: %[[HIGH:.*]] = limb.muladd hi52 %{{.*}}, %arg0, %arg1
// CHECK-NEXT: limb.muladd lo52 %[[LOW]], %arg1, %arg1
// CHECK-NEXT: limb.muladd hi52 %[[HIGH]], %arg1, %arg1
func.func @lazy(%a: !rns.value<#s>, %b: !rns.value<#s>) -> !rns.wide<#s> {
  %0 = rns.mul %a, %b : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  %1 = rns.mul %b, %b : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  %2 = modarith.add %0, %1 : !rns.wide<#s>
  return %2 : !rns.wide<#s>
}
