// RUN: pmns-opt %s --canonicalize | FileCheck %s
!f = !modarith.elem<2305843009213693951>

// CHECK-LABEL: @constants
// CHECK-NEXT: modarith.constant 2305843009213693735
// CHECK-NEXT: return
func.func @constants() -> !f {
  %two = modarith.constant 2 : !f
  %five = modarith.constant 5 : !f
  %0 = modarith.sub %two, %five : !f
  %1 = modarith.add %0, %0 : !f
  %2 = modarith.square %1 : !f
  %3 = modarith.mul %2, %two : !f
  %4 = modarith.scale %3 by 3 : !f
  %5 = modarith.neg %4 : !f
  return %5 : !f
}

// CHECK-LABEL: @identities(
// CHECK-SAME: %[[A:.*]]: !fe)
// CHECK-NEXT: %[[ZERO:.*]] = modarith.constant 0
// CHECK-NEXT: return %[[A]], %[[ZERO]], %[[ZERO]]
func.func @identities(%a: !f) -> (!f, !f, !f) {
  %zero = modarith.constant 0 : !f
  %one = modarith.constant 1 : !f
  %0 = modarith.add %zero, %a : !f
  %1 = modarith.mul %one, %0 : !f
  %2 = modarith.sub %zero, %1 : !f
  %3 = modarith.neg %2 : !f
  %4 = modarith.decode %3 : !f -> !modarith.secret<61>
  %5 = modarith.encode %4 : !modarith.secret<61> -> !f
  %6 = modarith.sub %a, %a : !f
  %7 = modarith.mul %a, %zero : !f
  return %5, %6, %7 : !f, !f, !f
}

// CHECK-LABEL: @cheaper_forms
// CHECK-NEXT: modarith.square %arg0
// CHECK-NEXT: modarith.scale %{{.*}} by -6
// CHECK-NEXT: modarith.sub %{{.*}}, %arg1
// CHECK-NEXT: return
func.func @cheaper_forms(%a: !f, %b: !f) -> !f {
  %minus3 = modarith.constant 2305843009213693948 : !f
  %0 = modarith.mul %a, %a : !f
  %1 = modarith.mul %minus3, %0 : !f
  %2 = modarith.add %1, %1 : !f
  %3 = modarith.neg %b : !f
  %4 = modarith.add %3, %2 : !f
  return %4 : !f
}

// CHECK-LABEL: @a_large_constant_stays_a_product
// CHECK: modarith.mul
func.func @a_large_constant_stays_a_product(%a: !f) -> !f {
  %c = modarith.constant 1099511627776 : !f
  %0 = modarith.mul %a, %c : !f
  return %0 : !f
}

// CHECK-LABEL: @zero_and_one(
// CHECK-NEXT: %[[ZERO:.*]] = modarith.constant 0
// CHECK-NEXT: return %arg0, %arg0, %arg0, %[[ZERO]]
func.func @zero_and_one(%a: !f) -> (!f, !f, !f, !f) {
  %zero = modarith.constant 0 : !f
  %0 = modarith.add %a, %zero : !f
  %1 = modarith.sub %a, %zero : !f
  %2 = modarith.scale %a by 1 : !f
  %3 = modarith.scale %a by 0 : !f
  return %0, %1, %2, %3 : !f, !f, !f, !f
}

// CHECK-LABEL: @signs(
// CHECK-NEXT: %[[RIGHT:.*]] = modarith.sub %arg0, %arg1
// CHECK-NEXT: %[[LEFT:.*]] = modarith.sub %arg0, %arg1
// CHECK-NEXT: %[[SUM:.*]] = modarith.add %arg0, %arg1
// CHECK-NEXT: %[[FROM_ZERO:.*]] = modarith.neg %arg0
// CHECK-NEXT: %[[SCALED:.*]] = modarith.neg %arg0
// CHECK-NEXT: return %[[RIGHT]], %[[LEFT]], %[[SUM]], %[[FROM_ZERO]], %[[SCALED]]
func.func @signs(%a: !f, %b: !f) -> (!f, !f, !f, !f, !f) {
  %zero = modarith.constant 0 : !f
  %minus = modarith.neg %b : !f
  %0 = modarith.add %a, %minus : !f
  %1 = modarith.add %minus, %a : !f
  %2 = modarith.sub %a, %minus : !f
  %3 = modarith.sub %zero, %a : !f
  %4 = modarith.scale %a by -1 : !f
  return %0, %1, %2, %3, %4 : !f, !f, !f, !f, !f
}

// A constant of up to 30 bits, above or below zero, becomes a factor.
// CHECK-LABEL: @largest_factors(
// CHECK: modarith.scale %arg0 by 1073741823
// CHECK-NEXT: modarith.scale %arg0 by -1073741823
// CHECK-NEXT: modarith.mul
func.func @largest_factors(%a: !f) -> (!f, !f, !f) {
  %above = modarith.constant 1073741823 : !f
  %below = modarith.constant 2305843008139952128 : !f
  %past = modarith.constant 1073741824 : !f
  %0 = modarith.mul %a, %above : !f
  %1 = modarith.mul %a, %below : !f
  %2 = modarith.mul %a, %past : !f
  return %0, %1, %2 : !f, !f, !f
}

// Factors merge up to 16, unless the inner multiple is needed anyway.
// CHECK-LABEL: @merged_factors(
// CHECK-NEXT: modarith.scale %arg0 by -16
// CHECK-NEXT: %[[THREE:.*]] = modarith.scale %arg0 by 3
// CHECK-NEXT: modarith.scale %[[THREE]] by 6
// CHECK-NEXT: %[[TWO:.*]] = modarith.scale %arg0 by 2
// CHECK-NEXT: modarith.scale %[[TWO]] by 2
func.func @merged_factors(%a: !f) -> (!f, !f, !f, !f) {
  %0 = modarith.scale %a by 4 : !f
  %1 = modarith.scale %0 by -4 : !f
  %2 = modarith.scale %a by 3 : !f
  %3 = modarith.scale %2 by 6 : !f
  %4 = modarith.scale %a by 2 : !f
  %5 = modarith.scale %4 by 2 : !f
  return %1, %3, %4, %5 : !f, !f, !f, !f
}

!small = !modarith.elem<101>
!other = !modarith.elem<103>
!g = !modarith.elem<101, degree = 2, nonresidue = 2>
!seven = !modarith.secret<7>
!bit = !modarith.secret<1>

// CHECK-LABEL: @constant_conversions(
// CHECK-NEXT: %[[R:.*]] = modarith.constant 26 : !modarith.secret<7>
// CHECK-NEXT: return %[[R]]
func.func @constant_conversions() -> !seven {
  %x = modarith.constant 127 : !seven
  %0 = modarith.encode %x : !seven -> !small
  %1 = modarith.decode %0 : !small -> !seven
  return %1 : !seven
}

// An integer may be above p, another field reads it otherwise, and 2^32 is X in an extension.
// CHECK-LABEL: @conversions_that_stay(
// CHECK: modarith.encode %arg0
// CHECK-NEXT: modarith.decode
// CHECK-NEXT: modarith.encode
// CHECK-NEXT: modarith.encode
func.func @conversions_that_stay(%x: !seven) -> (!other, !g) {
  %0 = modarith.encode %x : !seven -> !small
  %1 = modarith.decode %0 : !small -> !seven
  %2 = modarith.encode %1 : !seven -> !other
  %generator = modarith.constant 4294967296 : !modarith.secret<39>
  %3 = modarith.encode %generator : !modarith.secret<39> -> !g
  return %2, %3 : !other, !g
}

// CHECK-LABEL: @select(
// CHECK-NEXT: return %arg1, %arg2, %arg1
func.func @select(%bit: !bit, %a: !f, %b: !f) -> (!f, !f, !f) {
  %set = modarith.constant 1 : !bit
  %clear = modarith.constant 0 : !bit
  %0 = modarith.select %set, %a, %b : !bit, !f
  %1 = modarith.select %clear, %a, %b : !bit, !f
  %2 = modarith.select %bit, %a, %a : !bit, !f
  return %0, %1, %2 : !f, !f, !f
}

// CHECK-LABEL: @frobenius(
// CHECK-NEXT: %[[FIVE:.*]] = modarith.constant 5
// CHECK-NEXT: %[[ODD:.*]] = modarith.frobenius %arg0 power 3
// CHECK-NEXT: return %[[FIVE]], %arg0, %[[ODD]], %arg1
func.func @frobenius(%a: !g, %b: !small) -> (!g, !g, !g, !small) {
  %five = modarith.constant 5 : !g
  %0 = modarith.frobenius %five power 1 : !g
  %1 = modarith.frobenius %a power 4 : !g
  %2 = modarith.frobenius %a power 3 : !g
  %3 = modarith.frobenius %b power 1 : !small
  return %0, %1, %2, %3 : !g, !g, !g, !small
}

// A rewrite that keeps the residue could still change a proved bound.
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
// CHECK-LABEL: @encoded_values_stay(
// CHECK-NEXT: modarith.constant 0
// CHECK-COUNT-2: modarith.add
// CHECK-COUNT-2: modarith.neg
// CHECK-COUNT-2: modarith.scale
// CHECK-COUNT-2: modarith.sub
// CHECK-NEXT: return
func.func @encoded_values_stay(%a: !l) -> !l {
  %zero = modarith.constant 0 : !l
  %0 = modarith.add %a, %zero : !l
  %1 = modarith.add %0, %0 : !l
  %2 = modarith.neg %1 : !l
  %3 = modarith.neg %2 : !l
  %4 = modarith.scale %3 by 1 : !l
  %5 = modarith.scale %4 by -1 : !l
  %6 = modarith.sub %zero, %5 : !l
  %7 = modarith.sub %6, %6 : !l
  return %7 : !l
}
