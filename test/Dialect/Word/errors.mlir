// RUN: pmns-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i64) {
  // expected-error @below {{gives an i64 or an i128 for each lane of 'i64', not 'i32'}}
  %0 = word.mul_wide %a, %a : i64 -> i32
  return
}

// -----
func.func @f(%a: i64) {
  // expected-error @below {{gives an i64 or an i128 for each lane of 'i64', not 'vector<2xi64>'}}
  %0 = word.mul_wide %a, %a : i64 -> vector<2xi64>
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{needs lanes of 64 or 128 bits, not 'i32'}}
  %0 = word.subtract_once %a, %a : i32
  return
}

// -----
func.func @f(%a: i64, %b: f64) {
  // expected-error @below {{needs registers of one type, with lanes of 32, 64 or 128 bits}}
  %0:2 = word.select %a : i64, [%a, %b], [%a, %b] : i64, f64
  return
}

// -----
func.func @f(%a: vector<4xi32>) {
  // expected-error @below {{needs lanes of i64 on one side, and twice as many of i32 on the other}}
  %0 = word.regroup %a : vector<4xi32> -> vector<4xi64>
  return
}

// -----
func.func @f(%a: i64, %v: vector<2xi64>) {
  // expected-error @below {{cannot choose 'i64' by a mask of 'vector<2xi64>'}}
  %0 = word.select %v : vector<2xi64>, [%a], [%a] : i64
  return
}

// -----
func.func @f(%a: i64) {
  // expected-error @below {{needs at least 2 results, not 1}}
  %0 = word.add_carry [%a], [%a, %a] : i64
  return
}

// -----
func.func @f(%a: i64) {
  // expected-error @below {{needs at least 2 results, not 1}}
  %0 = word.sub_borrow [%a, %a], [] : i64
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{needs at least 3 results, not 2}}
  %0:2 = word.mac_row [%a] + %p length 3 * %a : i64, i64
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{needs one row of at least one word, in registers or in memory}}
  %0:2 = word.mac_row [] + [%a] %p length 1 * %a : i64, i64
  return
}

// -----
func.func @f(%a: i64) {
  // expected-error @below {{needs one row of at least one word, in registers or in memory}}
  %0 = word.mac_row [%a] + * %a : i64
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{cannot reduce 3 words to 1}}
  %0 = word.reduce_once [%a, %a, %a] mod %p : i64
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{needs a table of at least 1 words as its modulus}}
  %0 = word.reduce_once [%a] mod %p : i64
  return
}

// -----
func.func @f(%a: i64) {
  %p = word.table dense<7> : tensor<1xi64>
  // expected-error @below {{needs a table of at least 2 words as its modulus}}
  %0:2 = word.reduce_once [%a, %a] mod %p : i64, i64
  return
}

// -----
func.func @f(%v: vector<2xi64>, %lane: i64) {
  // expected-error @below {{needs a constant lane in [0, 2)}}
  %0 = word.extract %v[%lane] : vector<2xi64>
  return
}

// -----
func.func @f(%v: vector<2xi64>, %a: i64) {
  %lane = arith.constant 2 : i64
  // expected-error @below {{needs a constant lane in [0, 2)}}
  %0 = word.insert %v[%lane], %a : vector<2xi64>
  return
}

// -----
func.func @f(%v: vector<2xi64>) {
  // expected-error @below {{needs 2 indices in [0, 4)}}
  %0 = word.shuffle %v, %v [0, -1] : vector<2xi64>
  return
}

// -----
func.func @f(%count: i64) {
  // expected-error @below {{needs a positive constant as its count}}
  %0 = word.slot %count x i64
  return
}

// -----
func.func @f() {
  %count = arith.constant 1 : i64
  // expected-error @below {{needs a power of two of lanes, not 3}}
  %0 = word.slot %count x vector<3xi64>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs a dense tensor of one dimension, of integers or f64, not 'tensor<2x2xi64>'}}
  %0 = word.table dense<1> : tensor<2x2xi64>
  return
}

// -----
func.func @f(%p: !word.ptr) {
  // expected-error @below {{and a power of two}}
  %0 = word.load %p align 3 : i64
  return
}

// -----
func.func @f(%taken: i1) {
  %count = arith.constant 1 : i64
  scf.if %taken {
    // expected-error @below {{must stand outside all loops and branches}}
    %0 = word.slot %count x i64
  }
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{there are 2n results for 2n - 2 words of `cross`, and n is at least 2}}
  %0:3 = word.finish_square [%a] of %p : i64, i64, i64
  return
}

// -----
func.func @f(%a: i64, %p: !word.ptr) {
  // expected-error @below {{whose value is positive}}
  word.mac_row_in_place %p + %p length 0 * %a
  return
}

// -----
func.func @f(%a: i64, %v: vector<2xi128>) {
  // expected-error @below {{cannot choose 'vector<2xi128>' by a mask of 'i64'}}
  %0 = word.select %a : i64, [%v], [%v] : vector<2xi128>
  return
}

// -----
func.func @f(%v: vector<2xi64>) {
  // expected-error @below {{needs 2 indices in [0, 4)}}
  %0 = word.shuffle %v, %v [0] : vector<2xi64>
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{must be i64 or vector of i64, but got 'i32'}}
  %0 = word.madd52 %a, %a, %a : i32
  return
}

// -----
func.func @f(%a: f32) {
  // expected-error @below {{must be f64 or vector of f64, but got 'f32'}}
  %0 = word.fma %a, %a, %a : f32
  return
}

// -----
func.func @f(%a: i8) {
  // expected-error @below {{but got 'i8'}}
  %0 = word.byte_swap %a : i8
  return
}

// -----
func.func @f(%v: vector<2xf64>) {
  // expected-error @below {{must be vector of i64, but got 'vector<2xf64>'}}
  %0 = word.reduce_or %v : vector<2xf64>
  return
}

// -----
func.func @f(%p: !word.ptr) {
  // expected-error @below {{must be integer, f64 or vector of them, but got 'vector<2x2xi64>'}}
  %0 = word.load %p align 8 : vector<2x2xi64>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs entries of a power of two of bytes, not 24 bits}}
  %0 = word.table dense<1> : tensor<2xi24>
  return
}
