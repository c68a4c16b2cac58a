// RUN: pmns-opt %s --split-input-file --paff-plan | FileCheck %s

// p fills the word: 4 products take 2 steps of Algorithm 4, and Algorithm 3 needs its corrections.
!f = !modarith.elem<4086122041, degree = 4, nonresidue = 19>
module attributes {modarith.representation = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>} {
  // CHECK-LABEL: @full
  // CHECK-NEXT: paff.product
  // CHECK-NEXT: paff.incomplete_reduce %0 plus 0 steps 2
  // CHECK-NEXT: = paff.barrett
  // CHECK-NEXT: paff.correct %2 plus 0 from 2 to 0
  // CHECK-NEXT: {{^ *}}return
  func.func @full(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }

  // CHECK-LABEL: @difference_of_products
  // CHECK-COUNT-2: paff.product
  // CHECK-NEXT: modarith.sub {{.*}} !paff.wide
  // CHECK-NEXT: paff.incomplete_reduce %2 plus 4 steps 3
  // CHECK-NEXT: = paff.barrett
  func.func @difference_of_products(%a: !f, %b: !f, %c: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    %1 = modarith.square %c : !f
    %2 = modarith.sub %0, %1 : !f
    return %2 : !f
  }
}

// -----
// Six products of the paper's small prime are sure to stay below p 2^32, and no more.
!f = !modarith.elem<637116481, degree = 6, nonresidue = 31>
module attributes {modarith.representation = #paff.system<p = 637116481, degree = 6, nonresidue = 31, word = 32, socle = 6, reduce = end>} {
  // CHECK-LABEL: @six
  // CHECK-NEXT: paff.product
  // CHECK-NEXT: = paff.barrett
  func.func @six(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----
!f = !modarith.elem<637116481, degree = 8, nonresidue = 31>
module attributes {modarith.representation = #paff.system<p = 637116481, degree = 8, nonresidue = 31, word = 32, socle = 8, reduce = end>} {
  // CHECK-LABEL: @eight
  // CHECK-NEXT: paff.product
  // CHECK-NEXT: paff.incomplete_reduce %0 plus 0 steps 1
  func.func @eight(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----
// With 20 bits to spare, nothing is corrected, not even a sum before a product.
!f = !modarith.elem<4086122041, degree = 4, nonresidue = 19>
module attributes {modarith.representation = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 52, socle = 4, reduce = end>} {
  // CHECK-LABEL: @roomy
  // CHECK-NEXT: modarith.add
  // CHECK-NEXT: paff.product
  // CHECK-NEXT: = paff.barrett
  // CHECK-NEXT: paff.frobenius %2 power 3
  // CHECK-NEXT: {{^ *}}return
  func.func @roomy(%a: !f, %b: !f) -> !f {
    %0 = modarith.add %a, %b : !f
    %1 = modarith.mul %0, %b : !f
    %2 = modarith.frobenius %1 power 7 : !f
    %3 = modarith.frobenius %2 power 4 : !f
    return %3 : !f
  }

  // CHECK-LABEL: @by_constant
  // CHECK-NOT: paff.product
  // CHECK: paff.scale %arg0 by 1000
  func.func @by_constant(%a: !f) -> !f {
    %0 = modarith.scale %a by 1000 : !f
    return %0 : !f
  }
}
