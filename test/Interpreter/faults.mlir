// What stops a run: misused memory, undefined ops, and the interpreter's limits.
// RUN: not pmns-opt %s --split-input-file -o /dev/null --interpret=steps=1000 2>&1 | FileCheck %s

!f = !modarith.elem<101>
func.func private @get(%address: !modarith.ptr) -> !f {
  // CHECK: :[[@LINE+1]]:8: error: 'modarith.load' op reads 8 bytes at offset 16 of a block of 16
  %0 = modarith.load %address : !f
  return %0 : !f
}
func.func @past_the_end() {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %table = modarith.table [1, 2] of !f
  // CHECK: :[[@LINE+4]]:10: note: called from here
  // CHECK: :[[@LINE+1]]:3: note: in the iteration 2 of this loop
  scf.for %i = %zero to %three step %one : i64 {
    %address = modarith.advance %table by %i of !f
    %0 = func.call @get(%address) : (!modarith.ptr) -> !f
  }
  // CHECK: note: in the call @past_the_end()
  return
}

// -----
// CHECK: error: 'modarith.load' op reads 8 bytes at offset 0, but byte 0 was never written
func.func @unwritten() {
  %space = modarith.alloca 1 of !modarith.elem<101>
  %0 = modarith.load %space : !modarith.elem<101>
  return
}

// -----
// CHECK: error: 'modarith.store' op writes 8 bytes at offset 0 of a table
func.func @table(%a: !modarith.elem<101>) {
  %table = modarith.table [1] of !modarith.elem<101>
  modarith.store %a, %table : !modarith.elem<101>
  return
}

// -----
// CHECK: error: 'word.store' op writes memory of a function that has returned
func.func private @slot() -> !word.ptr {
  %one = arith.constant 1 : i64
  %0 = word.slot %one x i64
  return %0 : !word.ptr
}
func.func @stale(%a: i64) {
  %0 = call @slot() : () -> !word.ptr
  word.store %a, %0 align 8 : i64
  return
}

// -----
// CHECK: error: 'modarith.alloca' op needs 8000000000 bytes, but the interpreter has 268435456 in all
func.func @huge() {
  %space = modarith.alloca 1000000000 of !modarith.elem<101>
  return
}

// -----
// A drawn buffer does not grow for ever.
// CHECK: error: 'word.load' op reads 8 bytes at offset 1000000 of a block of 1
func.func @far(%address: !word.ptr) {
  %far = arith.constant 1000000 : i64
  %0 = word.offset %address, %far
  %1 = word.load %0 align 8 : i64
  return
}

// -----
// CHECK: error: 'arith.divui' op divides {{.*}} by zero
// CHECK: note: its operands are {{.*}}, 0
// CHECK: note: no drawn operands were allowed
func.func @never_defined(%a: i64) {
  %zero = arith.constant 0 : i64
  %0 = arith.divui %a, %zero : i64
  return
}

// -----
// CHECK: error: the call takes more than 1000 steps
func.func @long() {
  %one = arith.constant 1 : i64
  %many = arith.constant 1000000000000 : i64
  scf.for %i = %one to %many step %one : i64 {}
  return
}

// -----
// CHECK: error: 'scf.for' op needs a positive step, but has 0
func.func @standstill() {
  %one = arith.constant 1 : i64
  %zero = arith.subi %one, %one : i64
  scf.for %i = %zero to %one step %zero : i64 {}
  return
}

// -----
// CHECK: error: 'scf.for' op overflows its counter: 100 + 100 does not fit 8 bits
func.func @wraps() {
  %step = arith.constant 100 : i8
  %end = arith.constant 127 : i8
  scf.for %i = %step to %end step %step : i8 {}
  return
}

// -----
// CHECK: error: 'scf.for' op counts in more than 64 bits
func.func @wide_counter(%n: i65) {
  scf.for %i = %n to %n step %n : i65 {}
  return
}

// -----
// CHECK: error: 'func.func' op calls itself, which the interpreter cannot follow
func.func @recursive() {
  call @recursive() : () -> ()
  return
}

// -----
// CHECK: error: 'func.func' op must have a body of one block
func.func private @declared(!modarith.ptr)
func.func @calls_out(%address: !modarith.ptr) {
  call @declared(%address) : (!modarith.ptr) -> ()
  return
}

// -----
// CHECK: error: 'llvm.add' op cannot be interpreted
func.func @too_low(%a: i64) {
  %0 = llvm.add %a, %a : i64
  return
}

// -----
// CHECK: error: 'func.func' op has the type tensor<?xi64>, which the interpreter cannot hold
func.func @unsized(%a: tensor<?xi64>) {
  return
}

// -----
// CHECK: error: 'arith.constant' op has the type tensor<4000000000xi64>, which the interpreter cannot hold
func.func @vast() {
  %0 = arith.constant dense<0> : tensor<4000000000xi64>
  return
}

// -----
func.func @two_of_one_lane(%a: !modarith.elem<101>) {
  // CHECK: error: 'modarith.shuffle' op has 2 indices, but there are 1 lanes
  %0 = modarith.shuffle %a, %a [0, 1] : !modarith.elem<101>
  return
}

// -----
func.func @row_past_the_end(%a: !modarith.elem<101>) {
  %c2 = arith.constant 2 : i64
  %space = modarith.alloca 2 of !modarith.elem<101>
  // CHECK: error: 'modarith.store_rows' op writes 8 bytes at offset 16 of a block of 16
  modarith.store_rows %a, %space[%c2] : !modarith.elem<101>
  return
}
