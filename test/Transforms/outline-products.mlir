// RUN: pmns-opt %s --mont-plan --outline-products=copies=1 | FileCheck %s

// A product of up to four words stays in its loop. One that runs once is called.
// CHECK-LABEL: func @power
// CHECK: scf.for
// CHECK-NEXT: mont.mul
// CHECK: }
// CHECK-NEXT: call @mul
!f = !modarith.elem<101>
module attributes {modarith.representation = #mont.system<p = 101, radix = 64, limbs = 1>} {
  func.func @power(%a: !f) -> !f {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %count = arith.constant 100 : i64
    %0 = scf.for %i = %zero to %count step %one iter_args(%x = %a) -> !f : i64 {
      %1 = modarith.mul %x, %a : !f
      scf.yield %1 : !f
    }
    %2 = modarith.mul %0, %a : !f
    return %2 : !f
  }
}
