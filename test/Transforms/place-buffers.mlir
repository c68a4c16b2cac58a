// RUN: pmns-opt --place-buffers %s | FileCheck %s
// RUN: echo "func.func private @declared()" | not pmns-opt --place-buffers 2>&1 | FileCheck %s --check-prefix=DECLARED
// DECLARED: error: 'func.func' op must have a body of one block

!a = tensor<2xi64>

func.func private @step(%x: !a) -> !a {
  return %x : !a
}

// The call's result is made in the caller's buffer.
// CHECK-LABEL: func @in_place
// CHECK-SAME: (%[[OUT:.*]]: !modarith.ptr, %[[X:.*]]: !modarith.ptr)
// CHECK-NEXT: call @step(%[[OUT]], %[[X]])
// CHECK-NOT: modarith.store
func.func @in_place(%x: !a) -> !a {
  %0 = call @step(%x) : (!a) -> !a
  return %0 : !a
}

// Here that buffer may be the argument's, which is still needed.
// CHECK-LABEL: func @argument_outlives_result
// CHECK: %[[SLOT:.*]] = modarith.alloca
// CHECK: call @step(%[[SLOT]],
func.func @argument_outlives_result(%x: !a) -> (!a, !a) {
  %0 = call @step(%x) : (!a) -> !a
  return %0, %x : !a, !a
}

// CHECK-LABEL: func @loop
// CHECK: %[[STATE:.*]] = modarith.alloca
// CHECK: scf.for
// CHECK-NEXT: call @step(%[[STATE]], %[[STATE]])
// CHECK-NOT: modarith.store
// CHECK: scf.yield
func.func @loop(%x: !a, %from: i64, %to: i64, %step: i64) -> !a {
  %0 = scf.for %i = %from to %to step %step iter_args(%v = %x) -> !a : i64 {
    %1 = func.call @step(%v) : (!a) -> !a
    scf.yield %1 : !a
  }
  return %0 : !a
}

func.func private @fill(%at: !modarith.ptr, %x: !a) {
  modarith.store %x, %at : !a
  return
}

// One entry is read where it lies. The result is made in the next, which cannot be the same.
// CHECK-LABEL: func @neighbours
// CHECK-SAME: (%[[ARRAY:.*]]: !modarith.ptr)
// CHECK: %[[NEXT:.*]] = modarith.advance %[[ARRAY]]
// CHECK-NEXT: call @step(%[[NEXT]], %[[ARRAY]])
// CHECK-NEXT: call @step(%[[ARRAY]], %[[ARRAY]])
// CHECK-NEXT: return
func.func @neighbours(%array: !modarith.ptr) {
  %one = arith.constant 1 : i64
  %x = modarith.load %array : !a
  %0 = call @step(%x) : (!a) -> !a
  %1 = call @step(%x) : (!a) -> !a
  %next = modarith.advance %array by %one of !a
  modarith.store %0, %next : !a
  modarith.store %1, %array : !a
  return
}

// The two pointers may be equal, so the first result would overwrite what the second call reads.
// CHECK-LABEL: func @maybe_the_same
// CHECK-SAME: (%[[IN:.*]]: !modarith.ptr, %[[OUT:.*]]: !modarith.ptr)
// CHECK: modarith.store %{{.*}}, %[[COPY:[0-9]+]]
// CHECK-NEXT: call @step(%[[OUT]], %[[COPY]])
// CHECK-NEXT: call @step(%{{.*}}, %[[COPY]])
func.func @maybe_the_same(%in: !modarith.ptr, %out: !modarith.ptr) {
  %x = modarith.load %in : !a
  %0 = call @step(%x) : (!a) -> !a
  modarith.store %0, %out : !a
  %1 = call @step(%x) : (!a) -> !a
  return
}

// The load must see the old entry, so the result waits in a slot.
// CHECK-LABEL: func @read_before_the_store
// CHECK: %[[SLOT:.*]] = modarith.alloca
// CHECK-NEXT: call @step(%[[SLOT]],
func.func @read_before_the_store(%x: !a, %in: !modarith.ptr, %out: !modarith.ptr) -> !a {
  %0 = call @step(%x) : (!a) -> !a
  %old = modarith.load %in : !a
  modarith.store %0, %out : !a
  return %old : !a
}

// A callee may write to an array that it is given, even in a later turn of a loop.
// CHECK-LABEL: func @callee_writes
// CHECK: modarith.store %{{.*}}, %[[COPY:[0-9]+]]
// CHECK: call @fill(%{{.*}}, %[[COPY]])
func.func @callee_writes(%array: !modarith.ptr, %from: i64, %to: i64, %step: i64) {
  %x = modarith.load %array : !a
  scf.for %i = %from to %to step %step : i64 {
    %at = modarith.advance %array by %i of !a
    func.call @fill(%at, %x) : (!modarith.ptr, !a) -> ()
  }
  return
}

// A value whose memory is overwritten through a carved pointer needs a copy.
// CHECK-LABEL: func @overwritten_by_rows
// CHECK: %[[COPY:.*]] = modarith.alloca 1
// CHECK: modarith.store {{.*}}, %[[COPY]]
// CHECK: modarith.store_rows
// CHECK: call @step(%{{.*}}, %[[COPY]])
func.func @overwritten_by_rows(%x: !a, %i: i64) -> !a {
  %own = modarith.alloca 2 of !a
  %part = modarith.carve %own at %i
  %old = modarith.load %own : !a
  modarith.store_rows %x, %part[%i] : !a
  %0 = call @step(%old) : (!a) -> !a
  return %0 : !a
}
