// RUN: pmns-opt %s --mont-plan | FileCheck %s
// RUN: pmns-opt %s --mont-plan --outline-products | FileCheck %s --check-prefix=OUTLINE
// RUN: pmns-opt %s --mont-plan --outline-products --mont-to-limb --place-buffers | FileCheck %s --check-prefix=BUFFERS
// RUN: pmns-opt %s --modarith-to-mont --plan-reductions --verify-bounds | FileCheck %s --check-prefix=FUSED
// RUN: pmns-opt %s --modarith-to-mont --plan-reductions=fuse=false --verify-bounds | FileCheck %s --check-prefix=APART
!f = !modarith.elem<170141183460469231731687303715884105727>
module attributes {modarith.representation = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3>} {

// A difference is lifted by just enough p, and carried once for both its uses.
// CHECK-LABEL: @difference
// CHECK-NEXT: modarith.sub
// CHECK-NEXT: %[[C:.*]] = mont.carry %{{.*}} plus 2 {modarith.inserted, modarith.reason = "in mont.{{.*}}the multiplier is unsigned"}
// CHECK-NEXT: mont.square %[[C]]
// CHECK: mont.product %{{.*}}, %[[C]]
// CHECK-NOT: mont.fold
func.func @difference(%a: !f, %b: !f) -> !f {
  %0 = modarith.sub %a, %b : !f
  %1 = modarith.square %0 : !f
  %2 = modarith.mul %1, %0 : !f
  return %2 : !f
}

// CHECK-LABEL: @sum
// CHECK-NEXT: modarith.add
// CHECK-NEXT: mont.fold
// CHECK-NEXT: mont.carry %{{.*}} plus 0
// CHECK-NEXT: {{^ *}}return
func.func @sum(%a: !f, %b: !f) -> !f {
  %0 = modarith.add %a, %b : !f
  return %0 : !f
}

// The loop carries a sum as it is, since the product that follows has room for it.
// CHECK-LABEL: @loop
// CHECK: scf.for
// CHECK-NOT: mont.fold
// CHECK: scf.yield
// CHECK-NEXT: modarith.invariant
// CHECK-NEXT: mont.fold
func.func @loop(%a: !f, %from: index, %to: index, %step: index) -> !f {
  %0 = scf.for %i = %from to %to step %step iter_args(%x = %a) -> !f {
    %1 = modarith.square %x : !f
    %2 = modarith.add %1, %a : !f
    scf.yield %2 : !f
  }
  return %0 : !f
}

// FUSED-LABEL: @two_squares
// FUSED: modarith.add {{.*}} : !mont.wide
// FUSED-NEXT: mont.redc
// APART-LABEL: @two_squares
// APART-COUNT-2: mont.redc
// APART: modarith.add {{.*}} : !mont.limbs
func.func @two_squares(%a: !f, %b: !f) -> !f {
  %0 = modarith.square %a : !f
  %1 = modarith.square %b : !f
  %2 = modarith.add %0, %1 : !f
  return %2 : !f
}

// OUTLINE-LABEL: @chain
// OUTLINE-COUNT-4: call @[[SQUARE:square[_0-9]*]](
// OUTLINE: func.func private @square
// OUTLINE-NEXT: mont.square
// OUTLINE-NEXT: mont.redc
// OUTLINE-NEXT: mont.carry

// Four results take turns in two slots.
// BUFFERS-LABEL: @chain(%arg0: !modarith.ptr, %arg1: !modarith.ptr)
// BUFFERS-COUNT-2: modarith.alloca
// BUFFERS-NEXT: call @square{{.*}}, %arg1)
// BUFFERS: modarith.store %{{.*}}, %arg0
func.func @chain(%a: !f) -> !f {
  %0 = modarith.square %a : !f
  %1 = modarith.square %0 : !f
  %2 = modarith.square %1 : !f
  %3 = modarith.square %2 : !f
  return %3 : !f
}
}
