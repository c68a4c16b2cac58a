// RUN: pmns-opt %s --place-incomplete-reductions --verify-bounds | FileCheck %s
// RUN: not pmns-opt %s --outline-products --place-incomplete-reductions 2>&1 | FileCheck %s --check-prefix=LATE
// LATE: 'paff.reduce' op is in an outlined function, whose calls have bounds of their own: run

// p 2^32 is 55834574848, and only what may leave [0, p 2^32) gets a step.
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
!w = !paff.wide<#s>

// CHECK-LABEL: @by_hand
func.func private @by_hand(%within: !w {modarith.bound = #modarith<ints [55834574847, 0, 1]>},
                           %above: !w {modarith.bound = #modarith<ints [55834574848, 0, 1]>},
                           %below: !w {modarith.bound = #modarith<ints [0, 1, 1]>}) {
  // CHECK-NEXT: %0 = paff.barrett %arg0
  %0 = paff.reduce %within : !w -> !e
  // CHECK-NEXT: %1 = paff.incomplete_reduce %arg1 plus 0 steps 1 {modarith.inserted, {{.*}}takes only [0, p 2^w)
  // CHECK-NEXT: %2 = paff.barrett %1
  %1 = paff.reduce %above : !w -> !e
  // CHECK-NEXT: %3 = paff.incomplete_reduce %arg2 plus 1 steps 1
  // CHECK-NEXT: %4 = paff.barrett %3
  %2 = paff.reduce %below : !w -> !e
  return
}
