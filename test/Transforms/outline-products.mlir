// RUN: pmns-opt %s --split-input-file --outline-products --verify-bounds | FileCheck %s --check-prefixes=CHECK,CALLED,APART
// RUN: pmns-opt %s --split-input-file --outline-products=copies=1 --verify-bounds | FileCheck %s --check-prefixes=CHECK,COPIED,APART
// RUN: pmns-opt %s --split-input-file --outline-products=packed --verify-bounds | FileCheck %s --check-prefixes=CHECK,CALLED,PACKED

!l = !mont.limbs<#mont.system<p = 618970019642690137449562111, radix = 64, limbs = 2>>

// A product of up to four words may stay in its loop. One that runs once is called.
// CHECK-LABEL: func @power
// CHECK: scf.for
// CALLED-NEXT: call @mul(
// COPIED-NEXT: mont.mul
// CHECK: }
// CHECK-NEXT: call @mul(
func.func @power(%a: !l) -> !l {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 100 : i64
  %0 = scf.for %i = %zero to %count step %one iter_args(%x = %a) -> !l : i64 {
    %1 = mont.mul %x, %a : !l -> !l
    scf.yield %1 : !l
  }
  %2 = mont.mul %0, %a : !l -> !l
  return %2 : !l
}

// So is one in a loop that runs at most once.
// CHECK-LABEL: func @branch
// CHECK: scf.for
// CHECK-NEXT: call @mul(
func.func @branch(%a: !l, %condition: i64) -> !l {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.minui %condition, %one : i64
  %0 = scf.for %i = %zero to %count step %one iter_args(%x = %a) -> !l : i64 {
    %1 = mont.mul %x, %a : !l -> !l
    scf.yield %1 : !l
  }
  return %0 : !l
}

// CHECK-LABEL: func @marked_inline
// CHECK-NEXT: mont.mul
func.func @marked_inline(%a: !l, %b: !l) -> !l attributes {modarith.inline} {
  %0 = mont.mul %a, %b : !l -> !l
  return %0 : !l
}

// CHECK: func private @mul({{.*}} attributes {modarith.outlined}
// CHECK-NEXT: mont.mul %arg0, %arg1

// -----
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>

// A packed product of residues is a few instructions, so only its reduction is called.
// CHECK-LABEL: func @residues
// APART-NEXT: call
// PACKED-NEXT: rns.mul
// PACKED-NEXT: call @reduce(
// CHECK-NEXT: return
func.func @residues(%a: !rns.value<#s>, %b: !rns.value<#s>) -> !rns.value<#s> {
  %0 = rns.mul %a, %b : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  %1 = rns.reduce %0 : (!rns.wide<#s>) -> !rns.value<#s>
  return %1 : !rns.value<#s>
}

// -----

// The steps of an RNS reduction may not be parted. Two that share a step stay where they are.
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!value = !rns.value<#s>
!wide = !rns.wide<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// CHECK-LABEL: func @shared_step
// CHECK: rns.divide
// CHECK-COUNT-2: rns.join
// CHECK-NEXT: call @refresh(
func.func @shared_step(%a: !value) -> (!value, !value) {
  %s = rns.mul %a, %a : (!value, !value) -> !wide
  %t1 = rns.quotient %s : (!wide) -> !base1
  %t2 = rns.extend bajard_imbert %t1 : (!base1) -> !base2
  %w = rns.divide %s, %t2 : (!wide, !base2) -> !base2
  %u = rns.extend kawamura %w : (!base2) -> !base1
  %v = rns.extend mixed_radix %w : (!base2) -> !base1
  %0 = rns.join %u, %w : (!base1, !base2) -> !value
  %1 = rns.join %v, %w : (!base1, !base2) -> !value
  %2 = rns.refresh %1 : (!value) -> !value
  return %0, %2 : !value, !value
}
