// RUN: pmns-opt %s --place-lazy-sums --verify-bounds | FileCheck %s

// Outlined functions stay as they are, and so do the bounds of their operands: a lazy multiple here would be
// reduced, and yet too large for the callee.
// CHECK-LABEL: @before_a_call
// CHECK: modarith.scale
// CHECK-NEXT: call @outlined
!l = !mont.limbs<#mont.system<p = 2305843009213693951, radix = 64, limbs = 1, solinas>>
func.func @before_a_call(%a: !l) {
  %one = modarith.constant 1 : !l
  %0 = modarith.scale %one by 3 : !l
  %1 = call @outlined(%0) : (!l) -> !l
  return
}

// CHECK-LABEL: func.func private @outlined
// CHECK-NEXT: modarith.add
func.func private @outlined(%a: !l) -> !l attributes {modarith.outlined} {
  %0 = modarith.add %a, %a : !l
  %1 = mont.scale %0 by 3 : !l
  return %1 : !l
}
