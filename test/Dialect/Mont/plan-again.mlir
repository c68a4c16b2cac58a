// RUN: pmns-opt %s --plan-reductions --verify-bounds | FileCheck %s

// `mont.fold` takes nothing from 2p up, but these lazy sums need none.
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>

// CHECK-LABEL: @lazy_sums
// CHECK-NEXT: mont.scale
// CHECK-NEXT: mont.add
// CHECK-NEXT: mont.mul
// CHECK-NEXT: return
func.func @lazy_sums(%a: !l) -> !l {
  %0 = mont.scale %a by 3 : !l
  %1 = mont.add %0, %a : !l
  %2 = mont.mul %1, %1 : !l -> !l
  return %2 : !l
}
