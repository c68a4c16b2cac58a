// RUN: pmns-opt %s --split-input-file | pmns-opt --split-input-file | FileCheck %s
// RUN: pmns-opt %s --split-input-file --mlir-print-op-generic | pmns-opt --split-input-file | FileCheck %s

// CHECK: #paff = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>
#s = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>
!e = !paff.poly<#s>
!w = !paff.wide<#s>

// CHECK-LABEL: @ops(%arg0: !paff.poly<#paff>, %arg1: !paff.poly<#paff>, %arg2: !paff.wide<#paff>,
func.func @ops(%a: !e, %b: !e, %w: !w, %x: !modarith.secret<67>) {
  // CHECK-NEXT: paff.product %arg0, %arg1 : !paff.poly<#paff> -> !paff.wide<#paff>
  %0 = paff.product %a, %b : !e -> !w
  // CHECK-NEXT: paff.mul %arg0, %arg1 : !paff.poly<#paff> -> !paff.poly<#paff>
  %1 = paff.mul %a, %b : !e -> !e
  // CHECK-NEXT: paff.base_product %arg0, %arg1 : !paff.poly<#paff> -> !paff.wide<#paff>
  %2 = paff.base_product %a, %b : !e -> !w
  // CHECK-NEXT: paff.reduce %arg2 : !paff.wide<#paff> -> !paff.poly<#paff>
  %3 = paff.reduce %w : !w -> !e
  // CHECK-NEXT: paff.incomplete_reduce %arg2 plus 4294967296 steps 128 : !paff.wide<#paff> -> !paff.wide<#paff>
  %4 = paff.incomplete_reduce %w plus 4294967296 steps 128 : !w -> !w
  // CHECK-NEXT: paff.barrett %arg2 : !paff.wide<#paff> -> !paff.poly<#paff>
  %5 = paff.barrett %w : !w -> !e
  // CHECK-NEXT: paff.correct %arg0 plus 4 from 3 to 1 : !paff.poly<#paff> -> !paff.poly<#paff>
  %6 = paff.correct %a plus 4 from 3 to 1 : !e -> !e
  // CHECK-NEXT: paff.frobenius %arg0 power 2 : !paff.poly<#paff> -> !paff.poly<#paff>
  %7 = paff.frobenius %a power 2 : !e -> !e
  // CHECK-NEXT: paff.scale %arg0 by -18446744073709551617 : !paff.poly<#paff> -> !paff.poly<#paff>
  %8 = paff.scale %a by -18446744073709551617 : !e -> !e
  // CHECK-NEXT: paff.from_integer %arg3 : !modarith.secret<67> -> !paff.poly<#paff>
  %9 = paff.from_integer %x : !modarith.secret<67> -> !e
  // CHECK-NEXT: paff.to_integer %arg0 : !paff.poly<#paff> -> !modarith.secret<67>
  %10 = paff.to_integer %a : !e -> !modarith.secret<67>
  return
}

// -----
// Each system has an alias of its own.
// CHECK-DAG: #[[SOCLE:paff.?]] = #paff.system<p = 4086122041, degree = 64, nonresidue = 19, word = 52, socle = 16, reduce = socle>
// CHECK-DAG: #[[PRIME:paff.?]] = #paff.system<p = 18446744069414584321, degree = 1, nonresidue = 0, word = 64, socle = 1, reduce = end>
// CHECK: @systems(!paff.wide<#[[SOCLE]]>, !paff.poly<#[[PRIME]]>)
func.func private @systems(
    !paff.wide<#paff.system<p = 4086122041, degree = 64, nonresidue = 19, word = 52, socle = 16, reduce = socle>>,
    !paff.poly<#paff.system<p = 0xffffffff00000001, degree = 1, nonresidue = 0, word = 64, socle = 1, reduce = end>>)
