// RUN: pmns-opt --outline-sums=most=2 --verify-bounds %s | FileCheck %s
// RUN: pmns-opt --outline-sums %s | FileCheck %s --check-prefix=KEPT
// RUN: pmns-opt '--outline-sums=most=2 packed=true' %s | FileCheck %s --check-prefix=KEPT

// KEPT-NOT: call

#mont = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 64, limbs = 4>
!long = !mont.limbs<#mont>
!short = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>

// Two differences in a row share a function, as that shape has many uses.
// CHECK-LABEL: func @same_shape
// CHECK-COUNT-7: call @[[SHARED:sub[_0-9]*]](%{{[a-z0-9]*}}, %arg1, %arg2)
// CHECK-NOT: call
// CHECK: return
func.func @same_shape(%a: !long, %b: !long, %c: !long, %out: !modarith.ptr) {
  %d0 = modarith.sub %a, %b : !long
  %r0 = modarith.sub %d0, %c : !long
  modarith.store %r0, %out : !long
  %d1 = modarith.sub %r0, %b : !long
  %r1 = modarith.sub %d1, %c : !long
  modarith.store %r1, %out : !long
  %d2 = modarith.sub %r1, %b : !long
  %r2 = modarith.sub %d2, %c : !long
  modarith.store %r2, %out : !long
  %d3 = modarith.sub %r2, %b : !long
  %r3 = modarith.sub %d3, %c : !long
  modarith.store %r3, %out : !long
  %d4 = modarith.sub %r3, %b : !long
  %r4 = modarith.sub %d4, %c : !long
  modarith.store %r4, %out : !long
  %d5 = modarith.sub %r4, %b : !long
  %r5 = modarith.sub %d5, %c : !long
  modarith.store %r5, %out : !long
  %d6 = modarith.sub %r5, %b : !long
  %r6 = modarith.sub %d6, %c : !long
  modarith.store %r6, %out : !long
  return
}

// CHECK-LABEL: func @rare_shape
// CHECK-NEXT: call @[[SUM:add[_0-9]*]](
// CHECK-NEXT: call @[[SUM]](
// CHECK-NEXT: return
func.func @rare_shape(%a: !long, %b: !long, %c: !long) -> !long {
  %ab = modarith.add %a, %b : !long
  %abc = modarith.add %ab, %c : !long
  return %abc : !long
}

// CHECK-LABEL: func @short_prime
// CHECK-NEXT: modarith.add
func.func @short_prime(%a: !short, %b: !short) -> !short {
  %r = modarith.add %a, %b : !short
  return %r : !short
}

// CHECK-LABEL: func @hot_and_short
// CHECK: scf.for
// CHECK-NEXT: modarith.add
func.func @hot_and_short(%a: !long, %b: !long) -> !long {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 100 : i64
  %r = scf.for %i = %zero to %count step %one iter_args(%x = %a) -> !long : i64 {
    %next = modarith.add %x, %b : !long
    scf.yield %next : !long
  }
  return %r : !long
}

// CHECK: func private @[[SHARED]]({{.*}} attributes {modarith.outlined, modarith.sum}
