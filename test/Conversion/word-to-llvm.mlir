// DEFINE: %{check} = FileCheck %s --implicit-check-not=word. --implicit-check-not=arith.
// RUN: pmns-opt %s --word-to-llvm=target=avx512-ifma | %{check} --check-prefixes=CHECK,X86,ADX,IFMA
// RUN: pmns-opt %s --word-to-llvm=target=avx2 | %{check} --check-prefixes=CHECK,X86,ADX,AVX2,NOIFMA
// RUN: pmns-opt %s --word-to-llvm=target=aarch64 | %{check} --check-prefixes=CHECK,ARM,NOIFMA
// RUN: not pmns-opt %s --word-to-llvm=target=x86-64 2>&1 | FileCheck %s --check-prefix=NOFMA
// RUN: not pmns-opt %s --word-to-llvm=target=vax 2>&1 | FileCheck %s --check-prefix=TARGET
// RUN: not pmns-opt %s --word-to-llvm=target=c64 2>&1 | FileCheck %s --check-prefix=SOURCE

// TARGET: unknown target 'vax': use x86-64, avx2, avx512, avx512-ifma, aarch64, c32 or c64
// SOURCE: c64 writes C, and has no instructions to choose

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

// CHECK-LABEL: func @sum
// X86-COUNT-2: llvm.x86.addcarry.64
// X86-NOT: llvm.x86.addcarry.64
// ARM: llvm.add %{{.*}} : i192
func.func @sum(%a: i64, %b: i64) -> i64 {
  %0:3 = word.add_carry [%a, %a], [%b] : i64, i64, i64
  return %0#2 : i64
}

// CHECK-LABEL: func @row_in_place
// ADX: llvm.inline_asm {{.*}}mulxq{{.*}}adoxq{{.*}}~{memory}
// ARM-COUNT-4: llvm.store
func.func @row_in_place(%sum: !word.ptr, %row: !word.ptr, %q: i64) {
  word.mac_row_in_place %sum + %row length 2 * %q
  return
}

// CHECK-LABEL: func @finish_square
// ADX: llvm.inline_asm {{.*}}mulxq %rdx{{.*}}adcxq{{.*}}adoxq
// ARM-COUNT-2: llvm.mul %{{.*}} : i128
func.func @finish_square(%a: i64, %p: !word.ptr) {
  %0:4 = word.finish_square [%a, %a] of %p : i64, i64, i64, i64
  return
}

// CHECK-LABEL: func @reduce_once
// X86: llvm.inline_asm {{.*}}subq{{.*}}sbbq{{.*}}cmovbq
// ARM: llvm.sub %{{.*}} : i192
// ARM: llvm.inline_asm "", "=r,0"
func.func @reduce_once(%a: i64) {
  %p = word.table dense<[3, 5]> : tensor<2xi64>
  %0:2 = word.reduce_once [%a, %a] mod %p : i64, i64
  return
}

// A factor is extended once for all its products.
// CHECK-LABEL: func @mul_wide
// CHECK-COUNT-2: llvm.sext
// CHECK-NEXT: llvm.mul %{{.*}} : i128
// CHECK-NEXT: llvm.mul %{{.*}} : i128
// ARM: llvm.trunc %{{.*}} to vector<2xi32>
// X86: llvm.and
// CHECK: llvm.mul %{{.*}} : vector<2xi64>
func.func @mul_wide(%a: i64, %b: i64, %v: vector<2xi64>) {
  %0 = word.mul_wide signed %a, %b : i64 -> i128
  %1 = word.mul_wide signed %b, %b : i64 -> i128
  %2 = word.mul_wide %v, %v : vector<2xi64> -> vector<2xi64>
  return
}

// CHECK-LABEL: func @registers
// CHECK: llvm.intr.roundeven
// CHECK: llvm.intr.bswap
// CHECK: llvm.inline_asm "", "=r,0"
func.func @registers(%x: f64, %a: i64) {
  %0 = word.round %x : f64
  %1 = word.byte_swap %a : i64
  %2 = word.opaque %a : i64
  return
}

// CHECK-LABEL: func @lanes
// CHECK: llvm.shufflevector %{{.*}} [0, 0]
// CHECK: llvm.insertelement
// CHECK: llvm.shufflevector %{{.*}} [3, 0]
// CHECK: llvm.extractelement
// CHECK: llvm.intr.vector.reduce.or
func.func @lanes(%a: i64, %v: vector<2xi64>) {
  %one = arith.constant 1 : i64
  %0 = word.broadcast %a : vector<2xi64>
  %1 = word.insert %v[%one], %a : vector<2xi64>
  %2 = word.shuffle %0, %1 [3, 0] : vector<2xi64>
  %3 = word.extract %2[%one] : vector<2xi64>
  %4 = word.reduce_or %2 : vector<2xi64>
  return
}

// CHECK-LABEL: func @memory
// CHECK: llvm.alloca %{{.*}} x vector<2xi64> {alignment = 16
// CHECK: llvm.getelementptr %{{.*}} -> !llvm.ptr, i8
// CHECK: llvm.store %{{.*}} {alignment = 1
func.func @memory(%a: i64) {
  %count = arith.constant 3 : i64
  %slot = word.slot %count x vector<2xi64>
  %place = word.offset %slot, %count
  word.store %a, %place align 1 : i64
  return
}

// The table gives way to a function of its name.
// CHECK-LABEL: func @table.1
func.func @table.1() {
  return
}

// CHECK-LABEL: func @prefetch
// CHECK: llvm.intr.prefetch{{.*}}cache = 1 : i32, hint = 3 : i32, rw = 0 : i32
func.func @prefetch(%p: !word.ptr) {
  word.prefetch %p
  return
}
