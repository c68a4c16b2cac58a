// The commands of examples/experiment, and each stage on the way to IFMA.
// DEFINE: %{opt} = pmns-opt %examples/experiment/sum-of-products.mlir
// RUN: %{opt} --modarith-to-pmns --plan-reductions --verify-bounds=remarks 2>%t | FileCheck %s --check-prefix=FUSED
// RUN: FileCheck %s --check-prefix=REMARKS <%t
// RUN: %{opt} --modarith-to-pmns --plan-reductions=fuse=false --verify-bounds | FileCheck %s --check-prefix=APART
// RUN: %{opt} --modarith-to-pmns=toeplitz=false | FileCheck %s --check-prefix=PLAIN
// RUN: %{opt} --pmns-plan --pmns-to-limb | FileCheck %s --check-prefix=LIMB
// RUN: %{opt} --pmns-plan --pmns-to-limb --count-word-ops | FileCheck %s --check-prefix=COUNT
// RUN: %{opt} --pmns-pipeline='target=avx512-ifma lanes=8' | FileCheck %s --check-prefix=IFMA
// RUN: %{opt} --pmns-pipeline='target=avx512-ifma packed' | FileCheck %s --check-prefix=PACKED
// RUN: %{opt} --pmns-pipeline='target=avx512 lanes=8' | FileCheck %s --check-prefix=NOIFMA
// RUN: not %{opt} --pmns-pipeline='target=x86-64' 2>&1 | FileCheck %s --check-prefix=NOFMA
// RUN: not %{opt} --pmns-pipeline='target=avx2 lanes=16' 2>&1 | FileCheck %s --check-prefix=LANES
// RUN: not %{opt} --pmns-pipeline='target=vax' 2>&1 | FileCheck %s --check-prefix=TARGET
// RUN: not %{opt} --mont-pipeline 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: not %{opt} --pmns-to-limb 2>&1 | FileCheck %s --check-prefix=EARLY

// FUSED-COUNT-2: pmns.toeplitz_mul
// FUSED-NEXT: modarith.add {{.*}} !pmns.wide
// FUSED-NEXT: pmns.internal_reduce
// FUSED-NEXT: return

// REMARKS: remark: pmns.toeplitz_mul: |coefficients| <= 2^
// REMARKS: remark: pmns.internal_reduce: |coefficients| <= 2^{{.*}} = 0.{{[0-9]+}} rho

// APART-COUNT-2: pmns.internal_reduce
// APART: modarith.add {{.*}} !pmns.poly
// APART-NEXT: pmns.exact_reduce {{.*}}modarith.inserted

// PLAIN: pmns.poly_mul
// PLAIN-NEXT: pmns.external_reduce
// PLAIN-NEXT: pmns.internal_reduce

// LIMB: @sum_of_products(%{{.*}}: tensor<3xf64>
// LIMB: limb.mac mod52
// LIMB: limb.mac fma
// LIMB: limb.matvec mod52
// LIMB: limb.round

// Two products of 9, and Q, whose matrix has three zeros.
// COUNT: limb.counts = {{.*}}mod52 = 24

// IFMA: llvm.func @sum_of_products(%{{.*}}: !llvm.ptr, {{.*}}+avx512ifma
// IFMA-COUNT-24: vpmadd52l.uq.512
// IFMA-NOT: vpmadd52
// PACKED-COUNT-9: vpmadd52l.uq.512
// PACKED-NOT: vpmadd52
// NOIFMA-NOT: vpmadd52
// NOIFMA: llvm.mul {{.*}} vector<8xi64>

// NOFMA: works in doubles, but x86-64 has no fused multiply-add
// LANES: avx2 takes a power of two up to 8 as lanes, not 16
// TARGET: unknown target 'vax'
// OTHER: the module needs the attribute modarith.representation = #mont.system<...>
// EARLY: which this pass does not lower
