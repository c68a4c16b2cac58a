// RUN: pmns-opt --outline-each --verify-bounds --state-bounds %s | FileCheck %s

!f = !mont.limbs<#mont.system<p = 1000003, radix = 28, limbs = 2>>

// CHECK-LABEL: func private @sums
// CHECK-SAME: modarith.notes = ["operands: value in [0, 2.00 p], limbs in [0, 2^28.00]"]
func.func private @sums(%a: !f, %b: !f) {
  %0 = modarith.add %a, %b : !f
  %1 = modarith.add %0, %b : !f
  return
}

// The two calls differ in their first operand, and the function gets the wider bound.
// CHECK-LABEL: func private @add
// CHECK-SAME: "modarith.add, modulo the 20-bit p that ends in 0xf4243"
// CHECK-SAME: "operand 1: value in [0, 4.00 p], limbs in [0, 2^29.00]"
// CHECK-SAME: "operand 2: value in [0, 2.00 p], limbs in [0, 2^28.00]"
// CHECK-SAME: "result: value in [0, 6.00 p], limbs in [0, 2^29.58]"
// CHECK-SAME: modarith.on_elements
