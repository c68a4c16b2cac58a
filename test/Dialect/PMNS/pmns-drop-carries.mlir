// RUN: pmns-opt %s --split-input-file --pmns-drop-carries --verify-bounds | FileCheck %s

#s = #pmns.system<p = 19, gamma = 7, E = [-1, 0, 0, 1], G = [[1, 1, 1], [-2, 3, 0], [0, -2, 3]],
                  phi_bits = 50, split_bits = 50>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>

// CHECK-LABEL: @only_reduced
// CHECK-NEXT: %0 = pmns.toeplitz_mul
// CHECK-NEXT: pmns.internal_reduce %0
func.func @only_reduced(%a: !poly, %b: !poly) -> !poly {
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  %1 = pmns.carry %0 : !wide -> !wide
  %2 = pmns.internal_reduce %1 : !wide -> !poly
  return %2 : !poly
}

// The sum keeps the carry, and the reduction beside it does not wait for it.
// CHECK-LABEL: @also_added
// CHECK-NEXT: %0 = pmns.toeplitz_mul
// CHECK-NEXT: %1 = pmns.carry %0
// CHECK-NEXT: %2 = modarith.add %1, %1
// CHECK-NEXT: pmns.internal_reduce %2
// CHECK-NEXT: pmns.internal_reduce %0
func.func @also_added(%a: !poly, %b: !poly) -> (!poly, !poly) {
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  %1 = pmns.carry %0 : !wide -> !wide
  %2 = modarith.add %1, %1 : !wide
  %3 = pmns.internal_reduce %2 : !wide -> !poly
  %4 = pmns.internal_reduce %1 : !wide -> !poly
  return %3, %4 : !poly, !poly
}

// -----

// A fold has more room after a carry, so the carry stays.
#s = #pmns.system<p = 2305843009213693951, gamma = 1073741824, E = [-1, 0, 2], G = [[-1073741824, 1], [-1, 2147483648]],
                  phi_bits = 0, split_bits = 40>
// CHECK-LABEL: @folded
// CHECK-NEXT: %0 = pmns.toeplitz_mul
// CHECK-NEXT: %1 = pmns.carry %0
// CHECK-NEXT: pmns.internal_reduce %1
func.func @folded(%a: !pmns.poly<#s>) -> !pmns.poly<#s> {
  %0 = pmns.toeplitz_mul %a, %a : !pmns.poly<#s> -> !pmns.wide<#s>
  %1 = pmns.carry %0 : !pmns.wide<#s> -> !pmns.wide<#s>
  %2 = pmns.internal_reduce %1 : !pmns.wide<#s> -> !pmns.poly<#s>
  return %2 : !pmns.poly<#s>
}
