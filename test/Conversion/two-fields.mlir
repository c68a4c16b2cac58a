// RUN: pmns-opt %s --mont-plan=with=pmns | FileCheck %s
// RUN: pmns-opt %s --mont-pipeline=with=pmns | FileCheck %s --check-prefix=LLVM
// RUN: not pmns-opt %s --mont-pipeline 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: not pmns-opt %s --mont-plan=with=abacus 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: sed 's/p = 23,/p = 29,/' %s | not pmns-opt --mont-plan=with=pmns 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: sed 's/p = 23,/p = 19,/' %s | not pmns-opt --mont-plan=with=pmns 2>&1 | FileCheck %s --check-prefix=TWICE
!f = !modarith.elem<19>
!g = !modarith.elem<23>
!s = !modarith.secret<5>

// CHECK: pmns.toeplitz_mul
// CHECK: pmns.to_integer
// CHECK: mont.from_integer
// CHECK: mont.mul
// LLVM: llvm.func @both(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr)
// LEFT: has the type '!modarith.elem<19>', which this pass does not lower
// UNKNOWN: there is no representation 'abacus'
// MISSING: works in '!modarith.elem<23>', but none of the module's representations is for it
// TWICE: modarith.representation has two systems for '!modarith.elem<19>'
module attributes {modarith.representation = [
    #mont.system<p = 23, radix = 64, limbs = 1>,
    #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>]} {
  func.func @both(%a: !f, %b: !f, %c: !g) -> !g {
    %0 = modarith.mul %a, %b : !f
    %1 = modarith.decode %0 : !f -> !s
    %2 = modarith.encode %1 : !s -> !g
    %3 = modarith.mul %2, %c : !g
    return %3 : !g
  }
}
