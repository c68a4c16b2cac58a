// RUN: pmns-opt %s --mont-plan | FileCheck %s
// RUN: pmns-opt %s --mont-pipeline='target=aarch64 lanes=2' | FileCheck %s --check-prefix=NEON

!e = !modarith.elem<57896044618658097711785492504343953926634992332820282019728792003956564819949>
module attributes {modarith.representation = #mont.system<
    p = 57896044618658097711785492504343953926634992332820282019728792003956564819949,
    radix = 29, limbs = 9, solinas>} {
  // Sums and differences need no carry, and nor does the result of a reduction.
  // CHECK-LABEL: @sums
  // CHECK-NEXT: modarith.add
  // CHECK-NEXT: modarith.sub
  // CHECK-NEXT: mont.product
  // CHECK-NEXT: mont.redc
  // CHECK-NEXT: return

  // NEON multiplies halves that have been packed.
  // NEON: llvm.trunc {{.*}} : vector<2xi64> to vector<2xi32>
  // NEON-NEXT: llvm.inline_asm
  // NEON-NEXT: llvm.sext
  func.func @sums(%a: !e, %b: !e) -> !e {
    %s = modarith.add %a, %b : !e
    %d = modarith.sub %a, %b : !e
    %r = modarith.mul %s, %d : !e
    return %r : !e
  }

  // CHECK-LABEL: @multiple
  // CHECK-NEXT: modarith.scale %{{.*}} by 121665
  // CHECK-NEXT: mont.carry {{.*}}
  // CHECK-NEXT: return
  func.func @multiple(%a: !e) -> !e {
    %r = modarith.scale %a by 121665 : !e
    return %r : !e
  }
}
