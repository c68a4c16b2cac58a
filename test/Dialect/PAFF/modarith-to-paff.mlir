// RUN: pmns-opt %s --split-input-file --modarith-to-paff --verify-diagnostics | FileCheck %s

!f = !modarith.elem<13, degree = 4, nonresidue = 2>
module attributes {modarith.representation =
    #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 2, reduce = end>} {
  // CHECK-LABEL: @products(%arg0: !paff.poly<#paff>, %arg1: !paff.poly<#paff>) -> !paff.poly<#paff>
  // CHECK-NEXT: %0 = paff.product %arg0, %arg1
  // CHECK-NEXT: %1 = paff.reduce %0
  // CHECK-NEXT: %2 = paff.product %1, %1
  // CHECK-NEXT: %3 = paff.reduce %2
  // CHECK-NEXT: %4 = paff.base_product %3, %arg1
  // CHECK-NEXT: %5 = paff.reduce %4
  // CHECK-NEXT: return %5
  func.func @products(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    %1 = modarith.square %0 : !f
    %2 = modarith.mul_base %1, %b : !f
    return %2 : !f
  }

  // Past 8, the corrections of a plain multiple cost more than `paff.scale`.
  // CHECK-LABEL: @constants
  // CHECK: %[[A:.*]] = paff.scale %arg0 by 5
  // CHECK: %[[B:.*]] = modarith.scale %[[A]] by -8
  // CHECK: paff.scale %[[B]] by 4
  func.func @constants(%a: !f) -> !f {
    %five = modarith.constant 5 : !f
    %0 = modarith.mul %a, %five : !f
    %1 = modarith.scale %0 by -8 : !f
    %2 = modarith.scale %1 by -9 : !f
    return %2 : !f
  }

  // The map has the order of the degree.
  // CHECK-LABEL: @integers
  // CHECK-NEXT: %0 = paff.from_integer %arg0
  // CHECK-NEXT: %1 = paff.frobenius %0 power 3
  // CHECK-NEXT: %2 = paff.to_integer %1
  func.func @integers(%x: !modarith.secret<100>) -> !modarith.secret<100> {
    %0 = modarith.encode %x : !modarith.secret<100> -> !f
    %1 = modarith.frobenius %0 power 1003 : !f
    %2 = modarith.decode %1 : !f -> !modarith.secret<100>
    return %2 : !modarith.secret<100>
  }
}

// -----
// CHECK-LABEL: @in_the_socle
// CHECK-NEXT: %0 = paff.mul %arg0, %arg1
// CHECK-NEXT: return %0
!f = !modarith.elem<13, degree = 4, nonresidue = 2>
module attributes {modarith.representation =
    #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 2, reduce = socle>} {
  func.func @in_the_socle(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----
// With no level of Karatsuba the socle is the end, so the reduction may still be delayed.
// CHECK-LABEL: @all_socle
// CHECK-NEXT: %0 = paff.product %arg0, %arg1
// CHECK-NEXT: paff.reduce %0
!f = !modarith.elem<13, degree = 4, nonresidue = 2>
module attributes {modarith.representation =
    #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = socle>} {
  func.func @all_socle(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----
!f = !modarith.elem<13, degree = 4, nonresidue = 6>
module attributes {modarith.representation =
    #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>} {
  func.func @another_nonresidue(%a: !f) {
    // expected-error @below {{but the module's representation has degree 4 and nonresidue 2}}
    %0 = modarith.square %a : !f
    return
  }
}
