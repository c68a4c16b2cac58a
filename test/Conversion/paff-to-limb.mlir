// RUN: pmns-opt %s --paff-plan --paff-to-limb=packed | FileCheck %s --check-prefix=END
// RUN: sed 's/reduce = end/reduce = socle/' %s | pmns-opt --paff-plan --paff-to-limb=packed | FileCheck %s --check-prefix=SOCLE
// RUN: pmns-opt %s --paff-pipeline='target=avx512-ifma packed=true' | FileCheck %s --check-prefix=LLVM --implicit-check-not=llvm.cond_br
// RUN: not pmns-opt %s --modarith-to-paff --paff-to-limb 2>&1 | FileCheck %s --check-prefix=EARLY

// Two levels of Karatsuba leave nine products in the socle. Only the first variant passes double words up.
// END-LABEL: func.func @product
// END: call @toeplitz64({{.*}} -> (vector<64xi64>, vector<64xi64>)
// END: limb.muladd hi52
// END-LABEL: func.func private @toeplitz64
// END-COUNT-9: limb.toeplitz {{.*}} word 52 run 16 : vector<16xi64>
// END-NOT: limb.toeplitz

// SOCLE-LABEL: func.func @product
// SOCLE: call @toeplitz64({{.*}} -> vector<64xi64>
// SOCLE-NOT: limb.muladd
// SOCLE-LABEL: func.func private @toeplitz64
// SOCLE: limb.toeplitz
// SOCLE: limb.muladd hi52
// SOCLE: limb.toeplitz

// LLVM: vpmadd52h.uq.512
// EARLY: run place-incomplete-reductions first
!f = !modarith.elem<4086122041, degree = 64, nonresidue = 19>
module attributes {modarith.representation = #paff.system<p = 4086122041, degree = 64, nonresidue = 19, word = 52, socle = 16, reduce = end>} {
  func.func @product(%a: !f, %b: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    return %0 : !f
  }
}
