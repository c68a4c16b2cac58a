// RUN: pmns-opt %s --pmns-plan | FileCheck %s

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
