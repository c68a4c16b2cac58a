// An integer that reaches only an offset is drawn small, and one that reaches another `word` op from its whole range.
// RUN: pmns-opt %s -o /dev/null --interpret='calls trials=1' | FileCheck %s

// CHECK: @f(5, 9223372036854775807) = -1, 4611686018427387909{{$}}
func.func @f(%index: i64, %data: i64) -> (i8, i64) {
  %one = arith.constant 1 : i64
  %table = word.table dense<[0, 1, 2, 3, 4, 5, -1]> : tensor<7xi8>
  %bytes = arith.addi %index, %one : i64
  %place = word.offset %table, %bytes
  %entry = word.load %place align 1 : i8
  %half = arith.shrui %data, %one : i64
  %0 = word.opaque %half : i64
  %1 = arith.addi %0, %bytes : i64
  return %entry, %1 : i8, i64
}
