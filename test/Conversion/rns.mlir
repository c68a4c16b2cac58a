// RUN: pmns-opt %s --split-input-file --rns-plan | FileCheck %s
// RUN: pmns-opt %s --split-input-file --rns-pipeline='target=avx2 packed' | FileCheck %s --check-prefix=LLVM
// LLVM: llvm.mul {{.*}} vector<8xi64>

// CHECK-LABEL: @sum_of_products
// CHECK-COUNT-2: rns.mul
// CHECK-NEXT: modarith.add {{.*}} !rns.wide
// CHECK-NEXT: rns.quotient
// CHECK-NEXT: rns.extend bajard_imbert
// CHECK-NEXT: rns.divide
// CHECK-NEXT: rns.extend kawamura
// CHECK-NEXT: rns.join
// CHECK-NEXT: {{^ *}}return
!f = !modarith.elem<65537>
module attributes {modarith.representation = #rns.system<p = 65537, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>} {
  func.func @sum_of_products(%a: !f, %b: !f, %c: !f, %d: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    %1 = modarith.mul %c, %d : !f
    %2 = modarith.add %0, %1 : !f
    return %2 : !f
  }
}

// -----
// Two products in a row need one Compress.
// CHECK-LABEL: @fourth_power
// CHECK-NEXT: rns.mul
// CHECK-NEXT: rns.split
// CHECK-NEXT: rns.mul
// CHECK-NEXT: rns.split
// CHECK-NEXT: rns.compress {{.*}}modarith.inserted
// CHECK-NEXT: {{^ *}}return
!f = !modarith.elem<6167614488002202330876095152263159725703798152164404915919>
module attributes {modarith.representation = #rns.system<p = 6167614488002202330876095152263159725703798152164404915919, width = 16, first = [29, 33, 67, 99, 153, 195], second = [9, 11, 15, 17, 27, 35, 39], sbmm>} {
  func.func @fourth_power(%a: !f) -> !f {
    %0 = modarith.square %a : !f
    %1 = modarith.square %0 : !f
    return %1 : !f
  }
}
