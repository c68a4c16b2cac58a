// RUN: pmns-opt --pmns-plan --split-input-file %s | FileCheck %s

// With a table, products stay whole only where they are added.
#pmns = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1],
                     G = [[-2147483648, 1], [-1, 1073741824]], phi_bits = 0, split_bits = 31, wrap = table>
!f = !modarith.elem<2305843009213693951>
module attributes {modarith.representation = #pmns} {
  // CHECK-LABEL: func @alone
  // CHECK-NEXT: pmns.table_mul
  // CHECK-NEXT: return
  func.func @alone(%a: !f, %b: !f) -> !f {
    %r = modarith.mul %a, %b : !f
    return %r : !f
  }

  // CHECK-LABEL: func @added
  // CHECK-COUNT-2: pmns.digit_mul
  // CHECK-NEXT: modarith.sub {{.*}} !pmns.digits
  // CHECK-NEXT: pmns.table_reduce
  // CHECK-NEXT: return
  func.func @added(%a: !f, %b: !f, %c: !f) -> !f {
    %ab = modarith.mul %a, %b : !f
    %bc = modarith.mul %b, %c : !f
    %r = modarith.sub %ab, %bc : !f
    return %r : !f
  }
}

// -----

// Products that are added need their carries, and one that is only reduced does not.
// CHECK-LABEL: @f
// CHECK:      %[[AB:.*]] = pmns.toeplitz_mul %arg0, %arg1
// CHECK-NEXT: %[[X:.*]] = pmns.carry %[[AB]]
// CHECK-NEXT: %[[AA:.*]] = pmns.toeplitz_mul %arg0, %arg0
// CHECK-NEXT: %[[Y:.*]] = pmns.carry %[[AA]]
// CHECK-NEXT: %[[SUM:.*]] = modarith.add %[[X]], %[[Y]]
// CHECK-NEXT: pmns.internal_reduce %[[SUM]]
// CHECK-NEXT: %[[BB:.*]] = pmns.toeplitz_mul %arg1, %arg1
// CHECK-NEXT: pmns.internal_reduce %[[BB]]
!f = !modarith.elem<19>
module attributes {modarith.representation =
    #pmns.system<p = 19, gamma = 7, E = [-1, 0, 0, 1], G = [[1, 1, 1], [-2, 3, 0], [0, -2, 3]],
                 phi_bits = 50, split_bits = 50>} {
  func.func @f(%a: !f, %b: !f) -> (!f, !f) {
    %ab = modarith.mul %a, %b : !f
    %aa = modarith.mul %a, %a : !f
    %sum = modarith.add %ab, %aa : !f
    %bb = modarith.mul %b, %b : !f
    return %sum, %bb : !f, !f
  }
}
