// RUN: pmns-opt --outline-sums=most=2 --verify-bounds %s | FileCheck %s
// RUN: pmns-opt --outline-sums %s | FileCheck %s --check-prefix=KEPT
// RUN: pmns-opt '--outline-sums=most=2 packed=true' %s | FileCheck %s --check-prefix=KEPT

// KEPT-NOT: call

#mont = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 64, limbs = 4>
!long = !mont.limbs<#mont>
!short = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>

// CHECK-LABEL: func @same_shape
// CHECK-NEXT: call @[[SHARED:sub[_0-9]*]](
// CHECK-NEXT: call @[[SHARED]](
// CHECK-NEXT: return
func.func @same_shape(%a: !long, %b: !long, %c: !long) -> (!long, !long) {
  %ab = modarith.sub %a, %b : !long
  %abc = modarith.sub %ab, %c : !long
  %cb = modarith.sub %c, %b : !long
  %cba = modarith.sub %cb, %a : !long
  return %abc, %cba : !long, !long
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
