// RUN: pmns-opt %s --split-input-file --verify-kernel='publics arrays' --verify-diagnostics
// RUN: echo 'func.func @f(%n: i64) { return }' | not pmns-opt --verify-kernel=arrays 2>&1 | FileCheck %s
// RUN: echo 'func.func @f(%a: !modarith.ptr) { return }' | not pmns-opt --verify-kernel=publics 2>&1 | FileCheck %s
// CHECK: error: a kernel takes only elements and secret integers
// RUN: not pmns-opt %s --split-input-file --verify-kernel=publics 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: error: modarith.carve is not allowed in a formula

// A caller's memory is not followed, and a loop of any length is not run.
!f = !modarith.elem<101>
func.func @unchecked(%p: !modarith.ptr, %n: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %part = modarith.carve %p at %n
  scf.for %i = %c0 to %n step %c1 : i64 {
    %a = modarith.load_rows %part[%i] : !f
    %place = modarith.advance %p by %i of !f
    modarith.store %a, %place : !f
  }
  return
}

// -----
// The kernel's own arrays still are, for every value of an argument.
!f = !modarith.elem<101>
func.func @public_index(%n: i64) -> !f {
  %c3 = arith.constant 3 : i64
  %table = modarith.table #modarith<ints [1, 2, 3, 4]> of !f
  %low = arith.andi %n, %c3 : i64
  %inside = modarith.advance %table by %low of !f
  %0 = modarith.load %inside : !f
  %anywhere = modarith.advance %table by %n of !f
  // expected-error @below {{the index is not known to stay inside an array of 4}}
  %1 = modarith.load %anywhere : !f
  return %1 : !f
}

// -----
!f = !modarith.elem<101>
func.func @loaded_index(%p: !modarith.ptr) -> !f {
  %table = modarith.table #modarith<ints [1, 2, 3, 4]> of !f
  %n = modarith.load_public 1 at %p
  %place = modarith.advance %table by %n of !f
  // expected-error @below {{the index is not known to stay inside an array of 4}}
  %0 = modarith.load %place : !f
  return %0 : !f
}

// -----
// A mask has a bit for each lane.
!f = !modarith.elem<101>
func.func @mask_as_index(%p: !modarith.ptr, %bit: !modarith.secret<1>) -> !f {
  %table = modarith.table #modarith<ints [1, 2]> of !f
  %n = modarith.to_mask %bit : !modarith.secret<1>
  %place = modarith.advance %table by %n of !f
  // expected-error @below {{the index is not known to stay inside an array of 2}}
  %0 = modarith.load %place : !f
  return %0 : !f
}

// -----
!f = !modarith.elem<101>
func.func @loop_may_not_run(%a: !f, %n: i64) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %own = modarith.alloca 1 of !f
  scf.for %i = %c0 to %n step %c1 : i64 {
    modarith.store %a, %own : !f
  }
  // expected-error @below {{may be read before it is written}}
  %0 = modarith.load %own : !f
  return %0 : !f
}

// -----
!f = !modarith.elem<101>
func.func @store_may_go_elsewhere(%a: !f, %p: !modarith.ptr, %which: i1) -> !f {
  %own = modarith.alloca 1 of !f
  %either = arith.select %which, %own, %p : !modarith.ptr
  modarith.store %a, %either : !f
  // expected-error @below {{may be read before it is written}}
  %0 = modarith.load %own : !f
  return %0 : !f
}

// -----
!f = !modarith.elem<101>
func.func @rows_of_its_own(%a: !f, %n: i64) {
  %own = modarith.alloca 1 of !f
  // expected-error @below {{modarith.store_rows cannot be checked on the kernel's own array}}
  modarith.store_rows %a, %own[%n] : !f
  return
}

// -----
func.func @carved_constants(%n: i64) {
  %table = modarith.table #modarith<ints [1, 2]> of !modarith.elem<101>
  // expected-error @below {{an array of constants cannot be carved}}
  %part = modarith.carve %table at %n
  return
}

// -----
func.func private @part(%p: !modarith.ptr, %n: i64) -> !modarith.ptr {
  %0 = modarith.carve %p at %n
  return %0 : !modarith.ptr
}
func.func private @spare(%n: i64) -> !modarith.ptr {
  %own = modarith.alloca 4 of !modarith.secret<32>
  %0 = call @part(%own, %n) : (!modarith.ptr, i64) -> !modarith.ptr
  %1 = modarith.advance %0 by %n of i8
  return %1 : !modarith.ptr
}
func.func @outlives_its_stack(%n: i64) {
  // expected-error @below {{this function returns an array that lies on its own stack}}
  %0 = call @spare(%n) : (i64) -> !modarith.ptr
  return
}
