// RUN: pmns-opt --place-buffers %s | FileCheck %s

!a = tensor<6xi64>

// Only a module that shares its sums shares its copies.
func.func private @add(%x: !a) -> !a attributes {modarith.outlined, modarith.sum} {
  return %x : !a
}

// CHECK-LABEL: func @spread
// CHECK-SAME: (%[[FROM:.*]]: !modarith.ptr, %[[TO:.*]]: !modarith.ptr)
// CHECK: %[[OWN:.*]] = modarith.alloca
// CHECK-NEXT: call @copy_{{[0-9]+}}(%[[OWN]], %[[FROM]])
// CHECK-NEXT: call @copy_{{[0-9]+}}(%[[TO]], %[[FROM]])
// CHECK-NEXT: call @constant(%[[OWN]])
// CHECK-NEXT: call @constant(%[[FROM]])
func.func @spread(%from: !modarith.ptr, %to: !modarith.ptr) {
  %one = arith.constant dense<1> : !a
  %own = modarith.alloca 1 of !a
  %x = modarith.load %from : !a
  modarith.store %x, %own : !a
  modarith.store %x, %to : !a
  modarith.store %one, %own : !a
  modarith.store %one, %from : !a
  return
}

// The first store overwrites what the second must copy.
// CHECK-LABEL: func @exchange
// CHECK-SAME: (%[[P:.*]]: !modarith.ptr, %[[Q:.*]]: !modarith.ptr)
// CHECK-NEXT: %[[X:.*]] = modarith.load %[[P]]
// CHECK-NEXT: call @copy_{{[0-9]+}}(%[[P]], %[[Q]])
// CHECK-NEXT: modarith.store %[[X]], %[[Q]]
func.func @exchange(%p: !modarith.ptr, %q: !modarith.ptr) {
  %x = modarith.load %p : !a
  %y = modarith.load %q : !a
  modarith.store %y, %p : !a
  modarith.store %x, %q : !a
  return
}
