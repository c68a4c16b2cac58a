// RUN: pmns-opt %s --split-input-file --verify-diagnostics --modarith-to-rns | FileCheck %s

!f = !modarith.elem<101>
module attributes {modarith.representation =
    #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>} {
  // CHECK-LABEL: @montgomery(%arg0: !rns.value<#rns>, %arg1: !modarith.secret<7>)
  // CHECK-NEXT: %0 = rns.from_integer %arg1
  // CHECK-NEXT: %1 = rns.reduce %0
  // CHECK-NEXT: %2 = rns.mul %arg0, %1
  // CHECK-NEXT: %3 = rns.reduce %2
  // CHECK-NEXT: %4 = rns.mul %3, %3
  // CHECK-NEXT: %5 = rns.reduce %4
  // CHECK-NEXT: %6 = modarith.sub %5, %arg0 : !rns.value<#rns>
  // CHECK-NEXT: %7 = rns.to_integer %6
  func.func @montgomery(%a: !f, %x: !modarith.secret<7>) -> !modarith.secret<7> {
    %0 = modarith.encode %x : !modarith.secret<7> -> !f
    %1 = modarith.mul %a, %0 : !f
    %2 = modarith.square %1 : !f
    %3 = modarith.sub %2, %a : !f
    %4 = modarith.decode %3 : !f -> !modarith.secret<7>
    return %4 : !modarith.secret<7>
  }
}

// -----

!f = !modarith.elem<4294574087>
module attributes {modarith.representation = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>} {
  // CHECK-LABEL: @pairs
  // CHECK-NEXT: %0 = rns.from_integer %arg1
  // CHECK-NEXT: %1 = rns.split %0
  // CHECK-NEXT: %2 = rns.mul %arg0, %1
  // CHECK-NEXT: %3 = rns.split %2
  func.func @pairs(%a: !f, %x: !modarith.secret<32>) -> !f {
    %0 = modarith.encode %x : !modarith.secret<32> -> !f
    %1 = modarith.mul %a, %0 : !f
    return %1 : !f
  }
}

// -----

!f = !modarith.elem<101>
module attributes {modarith.representation = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>} {
  func.func @randomized(%a: !f, %z: !modarith.secret<16>) -> !f {
    // expected-error @below {{needs --repr pmns}}
    %0 = modarith.randomize %a, %z : !f, !modarith.secret<16>
    return %0 : !f
  }
}
