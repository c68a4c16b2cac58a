// Each op's operands are just outside what its documentation allows.
// RUN: not pmns-opt %s --split-input-file -o /dev/null --interpret 2>&1 | FileCheck %s

// CHECK: error: 'word.select' op needs a mask of 0 or -1, but lane 0 is 1
func.func @f() {
  %a = arith.constant 1 : i64
  %0 = word.select %a : i64, [%a], [%a] : i64
  return
}

// -----
// CHECK: error: 'word.subtract_once' op needs operands that are not negative, but entry 0 has 1 and -1
func.func @f() {
  %a = arith.constant 1 : i64
  %b = arith.constant -1 : i64
  %0 = word.subtract_once %a, %b : i64
  return
}

// -----
// CHECK: error: 'word.mac_row' op promises to clear the lowest word, but leaves 9
func.func @f() {
  %a = arith.constant 3 : i64
  %0 = word.mac_row [] + [%a] * %a clears : i64
  return
}

// -----
// CHECK: error: 'word.reduce_once' op needs a value below 2p = 14, but it is 14
func.func @f() {
  %a = arith.constant 14 : i64
  %p = word.table dense<7> : tensor<1xi64>
  %0 = word.reduce_once [%a] mod %p : i64
  return
}

// -----
// CHECK: error: 'word.mac_row_in_place' op needs the sum and the row apart, but they start at bytes 0 and 16 of one block
func.func @f() {
  %one = arith.constant 1 : i64
  %bytes = arith.constant 16 : i64
  %zeros = arith.constant dense<0> : vector<4xi64>
  %p = word.slot %one x vector<4xi64>
  word.store %zeros, %p align 8 : vector<4xi64>
  %row = word.offset %p, %bytes
  word.mac_row_in_place %p + %row length 1 * %one
  return
}

// -----
// CHECK: error: 'word.mac_row_in_place' op reads 16 bytes at offset 0 of a block of 8
func.func @f() {
  %a = arith.constant 1 : i64
  %p = word.table dense<7> : tensor<1xi64>
  word.mac_row_in_place %p + %p length 2 * %a
  return
}

// -----
// CHECK: error: 'word.mac_row' op reads 16 bytes at offset 0 of a block of 8
func.func @f() {
  %a = arith.constant 1 : i64
  %p = word.table dense<7> : tensor<1xi64>
  %0:2 = word.mac_row [] + %p length 2 * %a : i64, i64
  return
}

// -----
// CHECK: error: 'word.finish_square' op reads 16 bytes at offset 0 of a block of 8
func.func @f() {
  %a = arith.constant 1 : i64
  %p = word.table dense<7> : tensor<1xi64>
  %0:4 = word.finish_square [%a, %a] of %p : i64, i64, i64, i64
  return
}

// -----
// CHECK: error: 'word.load' op reads 8 bytes at offset 0, but byte 4 was never written
func.func @f() {
  %one = arith.constant 1 : i64
  %half = arith.constant 1 : i32
  %p = word.slot %one x i64
  word.store %half, %p align 4 : i32
  %0 = word.load %p align 8 : i64
  return
}

// -----
// CHECK: error: 'word.load' op reads 4 bytes at offset 1 of a block aligned to 8, but needs an alignment of 4
func.func @f() {
  %one = arith.constant 1 : i64
  %p = word.table dense<7> : tensor<1xi64>
  %odd = word.offset %p, %one
  %0 = word.load %odd align 4 : i32
  return
}

// -----
// CHECK: error: 'word.store' op writes 8 bytes at offset 0 of a table
func.func @f() {
  %a = arith.constant 1 : i64
  %p = word.table dense<7> : tensor<1xi64>
  word.store %a, %p align 8 : i64
  return
}

// -----
// CHECK: error: 'word.slot' op needs {{[0-9]+}} bytes
func.func @f() {
  %count = arith.constant 4611686018427387904 : i64
  %p = word.slot %count x i64
  return
}

// -----
// CHECK: error: 'arith.shli' op needs an amount in [0, 64), but it is 64
func.func @f() {
  %a = arith.constant 64 : i64
  %0 = arith.shli %a, %a : i64
  return
}

// -----
// CHECK: error: 'arith.remui' op divides 5 by zero
func.func @f() {
  %a = arith.constant 5 : i64
  %b = arith.constant 0 : i64
  %0 = arith.remui %a, %b : i64
  return
}

// -----
// CHECK: error: 'arith.divsi' op overflows: it divides -128 by -1
func.func @f() {
  %a = arith.constant -128 : i8
  %b = arith.constant -1 : i8
  %0 = arith.divsi %a, %b : i8
  return
}

// -----
// CHECK: error: 'arith.fptosi' op needs a double that fits 64 bits, but it is 9.223372e+18
func.func @f() {
  %a = arith.constant 9223372036854775808.0 : f64
  %0 = arith.fptosi %a : f64 to i64
  return
}
