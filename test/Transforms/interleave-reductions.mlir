// RUN: pmns-opt %s --rns-plan --outline-products=packed --interleave-reductions --verify-bounds | FileCheck %s
// RUN: pmns-opt %s --rns-pipeline='target=avx512-ifma packed' | FileCheck %s --check-prefix=LLVM

!f = !modarith.elem<101>
module attributes {modarith.representation = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>} {
  // Five independent reductions go as three and two. The last waits for them all.
  // CHECK-LABEL: func.func @rounds
  // CHECK-COUNT-3: rns.mul
  // CHECK-NEXT: call @reduce.x3
  // CHECK-COUNT-2: rns.mul
  // CHECK-NEXT: call @reduce.x2
  // CHECK: call @reduce(
  // CHECK-NEXT: return {modarith.rounds = 2 : i64}
  func.func @rounds(%a: !f, %b: !f, %c: !f) -> !f {
    %0 = modarith.mul %a, %b : !f
    %1 = modarith.mul %a, %c : !f
    %2 = modarith.mul %b, %c : !f
    %3 = modarith.square %a : !f
    %4 = modarith.square %b : !f
    %5 = modarith.mul %0, %1 : !f
    %6 = modarith.mul %2, %3 : !f
    %7 = modarith.square %4 : !f
    %8 = modarith.add %5, %6 : !f
    %9 = modarith.add %8, %7 : !f
    return %9 : !f
  }

  // The second load may read what the store wrote.
  // CHECK-LABEL: func.func @through_memory
  // CHECK: call @reduce(
  // CHECK-NEXT: modarith.store
  // CHECK-NEXT: modarith.load
  // CHECK: call @reduce(
  func.func @through_memory(%a: !f, %p: !modarith.ptr, %q: !modarith.ptr) -> !f {
    %0 = modarith.square %a : !f
    modarith.store %0, %p : !f
    %1 = modarith.load %q : !f
    %2 = modarith.square %1 : !f
    return %2 : !f
  }

  // A short loop that runs often keeps its reductions.
  // CHECK-LABEL: func.func @hot
  // CHECK: scf.for
  // CHECK-NOT: call
  // CHECK-COUNT-2: rns.reduce {{.*}}modarith.interleaved
  // CHECK-NEXT: scf.yield
  func.func @hot(%a: !f, %b: !f) -> (!f, !f) {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %count = arith.constant 100 : i64
    %r:2 = scf.for %i = %zero to %count step %one iter_args(%x = %a, %y = %b) -> (!f, !f) : i64 {
      %0 = modarith.mul %x, %y : !f
      %1 = modarith.square %x : !f
      scf.yield %0, %1 : !f, !f
    }
    return %r#0, %r#1 : !f, !f
  }

  // Both reductions start before either goes on, and no result is stored before the last load.
  // LLVM-LABEL: llvm.func @reduce.x2
  // LLVM-NOT: llvm.store
  // LLVM: vpmadd52l
  // LLVM-NOT: vpmadd52h
  // LLVM: vpmadd52l
  // LLVM: vpmadd52h
  // LLVM: llvm.store
  // LLVM-NOT: llvm.load
  // LLVM: llvm.return
}
