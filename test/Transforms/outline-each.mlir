// RUN: pmns-opt --split-input-file --outline-each %s | FileCheck %s

!f = !mont.limbs<#mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 64, limbs = 4>>

// A sum of a value and itself has one operand, and so another shape.
// CHECK-LABEL: func @on_elements
// CHECK-NEXT: %[[FIRST:.*]] = call @add(%arg0, %arg1)
// CHECK-NEXT: %[[SECOND:.*]] = call @add(%[[FIRST]], %arg1)
// CHECK-NEXT: call @add_0(%[[SECOND]])
// CHECK: func private @add({{.*}} attributes {modarith.outlined}
func.func @on_elements(%a: !f, %b: !f) -> !f {
  %0 = modarith.add %a, %b : !f
  %1 = modarith.add %0, %b : !f
  %2 = modarith.add %1, %1 : !f
  return %2 : !f
}

// -----

// A repeated word goes into the function, and any other constant is read from a table. One word is no array.
// CHECK-LABEL: func @constants
// CHECK: %[[MASKED:.*]] = call @andi(%arg0)
// CHECK-NEXT: %[[TABLE:.*]] = limb.table tensor<2xi64> {values = dense<{{\[\[}}3, 5]]>
// CHECK-NEXT: %[[WORDS:.*]] = modarith.load %[[TABLE]]
// CHECK-NEXT: call @addi(%[[MASKED]], %[[WORDS]])
// CHECK-NEXT: arith.xori
// CHECK: func private @andi({{.*}}modarith.notes = ["arith.andi"], modarith.outlined, modarith.title = "andi_2"
// CHECK-NEXT: arith.constant dense<7>
func.func @constants(%a: tensor<2xi64>, %bit: tensor<1xi64>) -> (tensor<2xi64>, tensor<1xi64>) {
  %sevens = arith.constant dense<7> : tensor<2xi64>
  %others = arith.constant dense<[3, 5]> : tensor<2xi64>
  %0 = arith.andi %a, %sevens : tensor<2xi64>
  %1 = arith.addi %0, %others : tensor<2xi64>
  %2 = arith.xori %bit, %bit : tensor<1xi64>
  return %1, %2 : tensor<2xi64>, tensor<1xi64>
}

// -----

// Nothing is known of the argument, so the first repack stays. The next two ops change nothing, unlike the last.
// CHECK-LABEL: func @idle
// CHECK: %[[CUT:.*]] = call @repack(%arg0)
// CHECK-NEXT: %[[MASKED:.*]] = call @andi(%[[CUT]])
// CHECK-NEXT: return %[[MASKED]]
// CHECK: modarith.notes = ["limb.repack, from = 32, offset = 0, to = 32"]
// CHECK: arith.constant dense<2147483647>
func.func @idle(%a: tensor<2xi64>) -> tensor<2xi64> {
  %whole = arith.constant dense<4294967295> : tensor<2xi64>
  %less = arith.constant dense<2147483647> : tensor<2xi64>
  %0 = limb.repack %a radix 32 to 32 offset 0 : tensor<2xi64> -> tensor<2xi64>
  %1 = limb.repack %0 radix 32 to 32 offset 0 : tensor<2xi64> -> tensor<2xi64>
  %2 = arith.andi %1, %whole : tensor<2xi64>
  %3 = arith.andi %2, %less : tensor<2xi64>
  return %3 : tensor<2xi64>
}

// -----

// A scan must never share the function of a lookup whose address shows its index.
// CHECK-LABEL: func @lookups
// CHECK-NEXT: call @lookup(
// CHECK-NEXT: call @lookup_0(
func.func @lookups(%p: !modarith.ptr, %i: tensor<1xi64>) -> (tensor<2xi64>, tensor<2xi64>) {
  %0 = modarith.lookup %p[%i] among 4 {modarith.direct} : tensor<1xi64> -> tensor<2xi64>
  %1 = modarith.lookup %p[%i] among 4 : tensor<1xi64> -> tensor<2xi64>
  return %0, %1 : tensor<2xi64>, tensor<2xi64>
}
