// RUN: pmns-opt %s --split-input-file --modarith-to-mont --plan-reductions --place-lazy-sums --verify-bounds | FileCheck %s

// R is just over 8p, so the factors of a product may be as large as 2p and 4p, but not 3p and 3p.
!f = !modarith.elem<2305843009213693951>
module attributes {modarith.representation = #mont.system<p = 2305843009213693951, radix = 64, limbs = 1>} {
  // CHECK-LABEL: @room
  // CHECK-NEXT: mont.add
  // CHECK-NEXT: mont.scale %{{.*}} by 4
  // CHECK-NEXT: mont.mul
  func.func @room(%a: !f, %b: !f) -> !f {
    %0 = modarith.add %a, %b : !f
    %1 = modarith.scale %b by 4 : !f
    %2 = modarith.mul %0, %1 : !f
    return %2 : !f
  }

  // CHECK-LABEL: @room_for_one
  // CHECK-NEXT: modarith.scale
  // CHECK-NEXT: mont.scale
  func.func @room_for_one(%a: !f, %b: !f) -> !f {
    %0 = modarith.scale %a by 3 : !f
    %1 = modarith.scale %b by 3 : !f
    %2 = modarith.mul %0, %1 : !f
    return %2 : !f
  }

  // CHECK-LABEL: @also_returned
  // CHECK-NEXT: modarith.add
  func.func @also_returned(%a: !f, %b: !f) -> (!f, !f) {
    %0 = modarith.add %a, %b : !f
    %1 = modarith.mul %0, %b : !f
    return %0, %1 : !f, !f
  }
}

// -----
// With one spare bit a product of 2p and p is small enough, but a row's sum would not fit its words.
// CHECK-LABEL: @one_spare_bit
// CHECK-NEXT: modarith.add
!f = !modarith.elem<170141183460469231731687303715884105727>
module attributes {
    modarith.representation = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2>} {
  func.func @one_spare_bit(%a: !f, %b: !f) -> !f {
    %0 = modarith.add %a, %b : !f
    %1 = modarith.mul %0, %b : !f
    return %1 : !f
  }
}

// -----
// A difference is lifted by p, and a product that only feeds another keeps its last p.
// CHECK-LABEL: @difference
// CHECK-NEXT: mont.sub %{{.*}} plus 1
// CHECK-NEXT: mont.mul %{{.*}} {lazy}
// CHECK-NEXT: mont.mul %{{[^{]*}} :
!f = !modarith.elem<2305843009213693951>
module attributes {modarith.representation = #mont.system<p = 2305843009213693951, radix = 64, limbs = 1>} {
  func.func @difference(%a: !f, %b: !f) -> !f {
    %0 = modarith.sub %a, %b : !f
    %1 = modarith.mul %0, %b : !f
    %2 = modarith.mul %1, %a : !f
    return %2 : !f
  }
}

// -----
// Modulo 2^127 - 1, two products sum to just over R at most, so a carry touches one word. Arguments may be
// nearly R themselves.
// CHECK-LABEL: @wrapping
// CHECK: mont.add_wrap %{{.*}} words 1
// CHECK-NEXT: mont.add_wrap %{{.*}} words 2
// CHECK-NEXT: mont.mul
// CHECK-NEXT: modarith.add
!f = !modarith.elem<170141183460469231731687303715884105727>
module attributes {
    modarith.representation = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>} {
  func.func @wrapping(%a: !f, %b: !f) -> !f {
    %ab = modarith.mul %a, %b : !f
    %bb = modarith.mul %b, %b : !f
    %0 = modarith.add %ab, %bb : !f
    %1 = modarith.add %a, %b : !f
    %2 = modarith.mul %0, %1 : !f
    %3 = modarith.add %2, %a : !f
    return %3 : !f
  }
}
