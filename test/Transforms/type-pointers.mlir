// RUN: pmns-opt %s --split-input-file --type-pointers --verify-diagnostics | FileCheck %s
!f = !modarith.elem<101>
!s = !modarith.secret<8>

// One function passes on pointers of two types, so it is copied.
// CHECK: private @same(%arg0: !modarith.ptr<!fe>) -> !modarith.ptr<!fe>
func.func private @same(%p: !modarith.ptr) -> !modarith.ptr {
  return %p : !modarith.ptr
}

// CHECK: @two(%arg0: !modarith.ptr<!fe>, %arg1: !modarith.ptr<!modarith.secret<8>>, %arg2: !modarith.ptr, %arg3: i64)
// CHECK: private @same_0(%arg0: !modarith.ptr<!modarith.secret<8>>)
func.func @two(%p: !modarith.ptr, %q: !modarith.ptr, %bytes: !modarith.ptr, %n: i64) -> (!f, !s, !s) {
  %0 = call @same(%p) : (!modarith.ptr) -> !modarith.ptr
  %1 = call @same(%q) : (!modarith.ptr) -> !modarith.ptr
  %a = modarith.load %0 : !f
  %x = modarith.load %1 : !s
  %y = modarith.read 1 at %bytes, %n, %n : !s
  return %a, %x, %y : !f, !s, !s
}

// -----
func.func @pun(%p: !modarith.ptr, %x: !modarith.secret<8>) -> !modarith.elem<101> {
  modarith.store %x, %p : !modarith.secret<8>
  // expected-error @below {{the array holds secrets of 8 bits, not elements}}
  %a = modarith.load %p : !modarith.elem<101>
  return %a : !modarith.elem<101>
}

// -----
// What is carved gets a type of its own. What it is carved from stays bytes.
// CHECK-LABEL: func @carved(%arg0: !modarith.ptr,
// CHECK: modarith.carve %arg0 at %arg1 in !modarith.ptr<!modarith.secret<8>>
func.func @carved(%p: !modarith.ptr, %n: i64) -> (!modarith.elem<101>, !modarith.secret<8>) {
  %part = modarith.carve %p at %n
  %0 = modarith.load %p : !modarith.elem<101>
  %1 = modarith.load_rows %part[%n] : !modarith.secret<8>
  return %0, %1 : !modarith.elem<101>, !modarith.secret<8>
}
