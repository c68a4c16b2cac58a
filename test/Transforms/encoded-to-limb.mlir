// RUN: pmns-opt %s --split-input-file --verify-diagnostics --encoded-to-limb | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: pmns-opt %s --split-input-file --verify-diagnostics --encoded-to-limb=packed | FileCheck %s --check-prefixes=CHECK,PACKED

// A secret has 32 bits in each word, and a mask takes off what a sum carries past its width.
// CHECK-LABEL: func @secret(%arg0: tensor<2xi64>) -> tensor<2xi64>
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %arg0
// CHECK-NEXT: %[[CARRIED:.*]] = limb.carry %[[SUM]] radix 32
// CHECK-NEXT: %[[MASK:.*]] = arith.constant dense<[4294967295, 1]>
// CHECK-NEXT: arith.andi %[[CARRIED]], %[[MASK]]
func.func @secret(%x: !modarith.secret<33>) -> !modarith.secret<33> {
  %0 = modarith.int_add %x, %x : !modarith.secret<33>
  return %0 : !modarith.secret<33>
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52, delta = 0>
!w = !pmns.wide<#s>
!p = !modarith.ptr<!w>

// Contracts and the types of pointers go.
// PLAIN-LABEL: func private @element(%arg0: tensor<2xf64>, %arg1: !modarith.ptr) {
// PACKED-LABEL: func private @element(%arg0: vector<2xf64>, %arg1: !modarith.ptr) {
func.func private @element(%a: !pmns.poly<#s> {modarith.bound = #modarith<ints [9, 9, 0]>}, %p: !modarith.ptr<!pmns.poly<#s>>) {
  return
}

// This wide value is two arrays, which lie in a row.
// CHECK-LABEL: func @two_arrays
// CHECK-NEXT: modarith.alloca 6 of
// CHECK: %[[TWO:.*]] = arith.constant 2
// CHECK-NEXT: arith.muli %arg{{.}}, %[[TWO]]
// CHECK: modarith.store %arg0, {{.*}}xi64>
// CHECK: modarith.store %arg1, {{.*}}xf64>
func.func @two_arrays(%w: !w, %i: i64) {
  %array = modarith.alloca 3 of !w in !p
  %at = modarith.advance %array by %i of !w in !p
  modarith.store %w, %at : !w in !p
  return
}

// -----
!w = !pmns.wide<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52, delta = 0>>
func.func @scan(%p: !modarith.ptr, %i: !modarith.secret<1>) {
  // expected-error @below {{cannot scan these wide values: reduce them first}}
  %0 = modarith.lookup %p[%i] among 2 : !modarith.secret<1> -> !w
  return
}

// -----
func.func @not_converted(%a: !modarith.elem<101>) {
  // expected-error @below {{has the type '!modarith.elem<101>', which this pass does not lower}}
  %0 = modarith.neg %a : !modarith.elem<101>
  return
}

// -----
// expected-error @below {{must have a body of one block}}
func.func private @declared()
