// DEFINE: %{check} = FileCheck %s --implicit-check-not=word. --implicit-check-not=arith.
// RUN: pmns-opt %s --word-to-llvm=target=avx512-ifma | %{check} --check-prefixes=CHECK,X86,ADX,IFMA
// RUN: pmns-opt %s --word-to-llvm=target=avx2 | %{check} --check-prefixes=CHECK,X86,ADX,AVX2,NOIFMA
// RUN: pmns-opt %s --word-to-llvm=target=aarch64 | %{check} --check-prefixes=CHECK,ARM,NOIFMA
// RUN: not pmns-opt %s --word-to-llvm=target=x86-64 2>&1 | FileCheck %s --check-prefix=NOFMA
// RUN: not pmns-opt %s --word-to-llvm=target=vax 2>&1 | FileCheck %s --check-prefix=TARGET

// TARGET: unknown target 'vax': use x86-64, avx2, avx512, avx512-ifma or aarch64

// Equal tables are one.
// CHECK: llvm.mlir.global private unnamed_addr constant @[[TABLE:.*]](dense<[3, 5]>
// CHECK-NOT: llvm.mlir.global

// CHECK-LABEL: func @row
// CHECK-SAME: !llvm.ptr
// AVX2-SAME: "+avx2", "+fma", "+bmi2", "+adx"]
// ADX: llvm.inline_asm {{.*}}mulxq{{.*}}adoxq{{.*}}adcxq
// ARM-COUNT-2: llvm.load
// ARM-COUNT-2: llvm.mul %{{.*}} : i128
func.func @row(%a: i64, %p: !word.ptr) -> i64 {
  %0:3 = word.mac_row [%a, %a] + %p length 2 * %a : i64, i64, i64
  return %0#2 : i64
}

// CHECK-LABEL: func @chain
// X86-COUNT-2: llvm.x86.subborrow.64
// ARM: llvm.sub %{{.*}} : i128
func.func @chain(%a: i64, %b: i64) -> i64 {
  %0:2 = word.sub_borrow [%a, %a], [%b] : i64, i64
  return %0#1 : i64
}

// CHECK-LABEL: func @choices
// X86: llvm.inline_asm {{.*}}cmovneq
// X86: llvm.inline_asm "", "=v,0"
// ARM: llvm.inline_asm "", "=r,0"
// ARM: llvm.inline_asm "", "=w,0"
// CHECK-NOT: llvm.select
func.func @choices(%m: i64, %a: i64, %b: i64, %masks: vector<2xi64>, %u: vector<2xf64>, %v: vector<2xf64>) {
  %0 = word.select %m : i64, [%a], [%b] : i64
  %1 = word.select %masks : vector<2xi64>, [%u], [%v] : vector<2xf64>
  return
}

// CHECK-LABEL: func @subtract_once
// IFMA: llvm.intr.umin
// AVX2: llvm.select
// ARM: llvm.ashr
func.func @subtract_once(%a: vector<2xi64>, %p: vector<2xi64>) {
  %0 = word.subtract_once %a, %p : vector<2xi64>
  return
}

// CHECK-LABEL: func @madd52
// IFMA: llvm.x86.avx512.vpmadd52h.uq.128
// NOIFMA: llvm.mul %{{.*}} : vector<2xi128>
func.func @madd52(%a: vector<2xi64>) {
  %0 = word.madd52 high %a, %a, %a : vector<2xi64>
  return
}

// CHECK-LABEL: func @loop
// CHECK-COUNT-2: llvm.mlir.addressof @[[TABLE]]
// CHECK: scf.for {{.*}} -> (!llvm.ptr)
// CHECK: llvm.load volatile
// CHECK: llvm.intr.fma
// NOFMA: 'word.fma' op works in doubles, but x86-64 has no fused multiply-add
func.func @loop(%n: i64) -> (!word.ptr, !word.ptr) {
  %first = word.table dense<[3, 5]> : tensor<2xi64>
  %second = word.table dense<[3, 5]> : tensor<2xi64>
  %step = arith.constant 8 : i64
  %last = scf.for %i = %step to %n step %step iter_args(%p = %first) -> !word.ptr : i64 {
    %a = word.load again %p align 8 : f64
    %0 = word.fma %a, %a, %a : f64
    %next = word.offset %p, %step
    scf.yield %next : !word.ptr
  }
  return %last, %second : !word.ptr, !word.ptr
}
