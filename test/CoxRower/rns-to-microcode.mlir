// RUN: pmns-opt %s --split-input-file --rns-plan --rns-to-microcode=listing -o /dev/null | FileCheck %s
// RUN: pmns-opt %s --split-input-file --rns-plan --rns-to-microcode=top=mine | FileCheck %s --check-prefix=FACTS

// FACTS: cox_rower.circuit = {{.*}}cycles = 25 {{.*}}rowers = 1 {{.*}}module mine (
!f = !modarith.elem<101>
module attributes {modarith.representation =
    #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>} {
  // A step reads a row six cycles after the one that stores it. The division is folded into the extension.
  // CHECK:      repeat 1
  // CHECK-NEXT:  0 base 1: r0 * r2 -> [[S1:r[0-9]]]
  // CHECK-NEXT:  1 base 2: r1 * r3 -> [[S2:r[0-9]]]
  // CHECK:       6 base 1: [[S1]] * c0 -> [[DIGITS:r[0-9]]]
  // CHECK:      11 base 2: [[S2]] * c1 +
  // CHECK-NEXT: 12 base 2: [[DIGITS]][0] * c2 -> [[W:r[0-9]]]
  // CHECK:      18 base 1: [[W]][0] * c3 +
  // CHECK-NEXT: 19 base 1: count * c4 ->
  // CHECK-COUNT-5: wait
  // CHECK-NEXT: 25 cycles, 4 registers
  func.func @product(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----

!f = !modarith.elem<4294574087>
module attributes {modarith.representation =
    #rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm(extra_bits = 6)>} {
  // Two Splits have four extensions, and the extra channel gives a digit. No Compress comes before the return.
  // CHECK:      repeat 1
  // CHECK-COUNT-2: base 2: count
  // CHECK:      base 1: {{r[0-9]}}[1] *
  // CHECK-COUNT-2: base 1: count
  // CHECK-NOT:  count
  // CHECK:      36 cycles
  func.func @pair(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}

// -----

!f = !modarith.elem<101>
module attributes {modarith.representation =
    #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>} {
  // A second product fits in the gaps of the first.
  // CHECK: 27 cycles
  func.func @two(%a: !f, %b: !f) -> (!f, !f) {
    %0 = modarith.mul %a, %a : !f
    %1 = modarith.mul %b, %b : !f
    return %0, %1 : !f, !f
  }
}

// -----

!f = !modarith.elem<101>
!byte = !modarith.secret<8>
module attributes {modarith.representation =
    #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>} {
  // A swap multiplies both sides, by the bit and by its complement.
  // CHECK:      repeat 8
  // CHECK-NEXT: base 2: bit * c0 -> [[SET:r[0-9]]]
  // CHECK:      base 2: [[SET]] * c1 -> [[CLEAR:r[0-9]]]
  // CHECK:      base 1: [[SET]] * r2 +
  // CHECK-NEXT: base 1: [[CLEAR]] * r0 ->
  // CHECK:      249 cycles
  func.func @loop(%k: !byte, %a: !f, %b: !f) -> !f {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %c8 = arith.constant 8 : i64
    %r:3 = scf.for %i = %c0 to %c8 step %c1 iter_args(%rest = %k, %x = %a, %y = %b) -> (!byte, !f, !f) : i64 {
      %bit = modarith.bits %rest from 0 : !byte -> !modarith.secret<1>
      %s:2 = modarith.swap %bit, %x, %y : !modarith.secret<1>, !f
      %next = modarith.bits %rest from 1 : !byte -> !byte
      scf.yield %next, %s#0, %s#1 : !byte, !f, !f
    }
    return %r#1 : !f
  }
}
