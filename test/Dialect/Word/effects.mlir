// RUN: pmns-opt %s --cse | pmns-opt | FileCheck %s

// A row in registers is shared. One in memory is read again after a write.
// CHECK-LABEL: func @effects
// CHECK-SAME: (%[[A:.*]]: i64, %[[P:[a-z0-9]*]]: !word.ptr, %{{.*}}: !word.ptr)
// CHECK-NEXT: word.mac_row [] + [%[[A]]] * %[[A]] : i64, i64
// CHECK-NEXT: word.mac_row [%[[A]]] + %[[P]] length 1 * %[[A]] clears : i64, i64
// CHECK-NEXT: word.mac_row_in_place %[[P]] + %{{.*}} length 1 * %[[A]]
// CHECK-NEXT: word.mac_row [%[[A]]] + %[[P]] length 1 * %[[A]] clears : i64, i64
// CHECK-NEXT: return
func.func @effects(%a: i64, %p: !word.ptr, %row: !word.ptr) -> (i64, i64, i64, i64) {
  %0:2 = word.mac_row [] + [%a] * %a : i64, i64
  %1:2 = word.mac_row [%a] + %p length 1 * %a clears : i64, i64
  word.mac_row_in_place %p + %row length 1 * %a
  %2:2 = word.mac_row [] + [%a] * %a : i64, i64
  %3:2 = word.mac_row [%a] + %p length 1 * %a clears : i64, i64
  return %0#1, %1#1, %2#1, %3#1 : i64, i64, i64, i64
}

// CHECK-LABEL: func @slots_are_distinct
// CHECK-COUNT-2: word.slot %{{.*}} x vector<4xf64>
func.func @slots_are_distinct() -> (!word.ptr, !word.ptr) {
  %count = arith.constant 3 : i64
  %0 = word.slot %count x vector<4xf64>
  %1 = word.slot %count x vector<4xf64>
  return %0, %1 : !word.ptr, !word.ptr
}
