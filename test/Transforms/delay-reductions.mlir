// RUN: pmns-opt %s --modarith-to-mont --delay-reductions | FileCheck %s
// RUN: pmns-opt %s --mont-plan --outline-products --verify-bounds | FileCheck %s --check-prefix=OUTLINE
!f = !modarith.elem<170141183460469231731687303715884105727>
module attributes {modarith.representation = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3>} {

// CHECK-LABEL: @karatsuba
// CHECK-NEXT: %[[LOW:.*]] = mont.product
// CHECK-NEXT: %[[HIGH:.*]] = mont.product
// CHECK: %[[MIDDLE:.*]] = mont.product
// CHECK-NEXT: %[[REAL:.*]] = modarith.sub %[[LOW]], %[[HIGH]] : !mont.wide
// CHECK-NEXT: mont.redc %[[REAL]]
// CHECK-NEXT: %[[PART:.*]] = modarith.sub %[[MIDDLE]], %[[LOW]] : !mont.wide
// CHECK-NEXT: %[[IMAGINARY:.*]] = modarith.sub %[[PART]], %[[HIGH]] : !mont.wide
// CHECK-NEXT: mont.redc %[[IMAGINARY]]
// CHECK-NEXT: return

// A product that two reductions need is made once, in a function of its own.
// OUTLINE-LABEL: @karatsuba
// OUTLINE-COUNT-2: call @[[PRODUCT:[_a-z0-9]*]]({{.*}} -> !mont.wide
// OUTLINE-NOT: = mont.product
// OUTLINE: {{^ *}}return
func.func @karatsuba(%a0: !f, %a1: !f, %b0: !f, %b1: !f) -> (!f, !f) {
  %low = modarith.mul %a0, %b0 : !f
  %high = modarith.mul %a1, %b1 : !f
  %a = modarith.add %a0, %a1 : !f
  %b = modarith.add %b0, %b1 : !f
  %middle = modarith.mul %a, %b : !f
  %real = modarith.sub %low, %high : !f
  %part = modarith.sub %middle, %low : !f
  %imaginary = modarith.sub %part, %high : !f
  return %real, %imaginary : !f, !f
}

// Two exits from two sources gain nothing.
// CHECK-LABEL: @butterfly
// CHECK-NOT: modarith.{{.*}} : !mont.wide
// CHECK: return
func.func @butterfly(%a: !f, %b: !f) -> (!f, !f) {
  %0 = modarith.square %a : !f
  %1 = modarith.square %b : !f
  %2 = modarith.add %0, %1 : !f
  %3 = modarith.sub %0, %1 : !f
  return %2, %3 : !f, !f
}

// As a whole this has three sources and three exits, but its first sum gains.
// CHECK-LABEL: @in_part
// CHECK: modarith.add {{.*}} : !mont.wide
// CHECK: modarith.add {{.*}} : !mont.limbs
// CHECK: modarith.sub {{.*}} : !mont.limbs
func.func @in_part(%a: !f, %b: !f, %c: !f) -> (!f, !f, !f) {
  %0 = modarith.square %a : !f
  %1 = modarith.square %b : !f
  %2 = modarith.square %c : !f
  %3 = modarith.add %0, %1 : !f
  %4 = modarith.add %3, %2 : !f
  %5 = modarith.sub %3, %2 : !f
  return %3, %4, %5 : !f, !f, !f
}

// No reduction moves into a loop.
// CHECK-LABEL: @before_a_loop
// CHECK-COUNT-2: mont.redc
// CHECK: scf.for
// CHECK-NOT: mont.redc
// CHECK: return
func.func @before_a_loop(%a: !f, %b: !f, %n: index) -> !f {
  %0 = modarith.square %a : !f
  %1 = modarith.square %b : !f
  %2 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !f {
    %3 = modarith.add %0, %1 : !f
    scf.yield %3 : !f
  }
  return %2 : !f
}

// CHECK-LABEL: private @inner({{.*}}) -> !mont.wide
// CHECK-NOT: mont.redc
// CHECK: private @outer({{.*}}) -> !mont.wide
// CHECK-NOT: mont.redc
// OUTLINE: private @inner({{.*}}) -> (!mont.wide<#mont> {modarith.bound =
func.func private @inner(%a: !f) -> !f {
  %0 = modarith.square %a : !f
  return %0 : !f
}
func.func private @outer(%a: !f) -> !f {
  %0 = call @inner(%a) : (!f) -> !f
  return %0 : !f
}

// CHECK-LABEL: @across_calls
// CHECK-COUNT-2: call @outer
// CHECK-NEXT: modarith.add {{.*}} : !mont.wide
// CHECK-NEXT: mont.redc
func.func @across_calls(%a: !f, %b: !f) -> !f {
  %0 = call @outer(%a) : (!f) -> !f
  %1 = call @outer(%b) : (!f) -> !f
  %2 = modarith.add %0, %1 : !f
  return %2 : !f
}

// CHECK-LABEL: @other_caller
// CHECK-NEXT: call @inner
// CHECK-NEXT: mont.redc
func.func @other_caller(%a: !f) -> !f {
  %0 = call @inner(%a) : (!f) -> !f
  return %0 : !f
}
}
