// What each op gives, in the interpreter and as machine code. The expected values come from Python's integers.
// RUN: pmns-opt %s -o /dev/null --interpret > %t
// RUN: FileCheck %s < %t
// RUN: %if host-avx2 %{ %replay %s %t avx2 %}
// RUN: %if host-aarch64 %{ %replay %s %t aarch64 %}

!v = vector<2xi64>

// CHECK: @mul_wide() = [-8589934591, 9223372034707292160], [1, 2147483648],
// CHECK-SAME: [-36893488147419103231, 85070591750041656485186364217325780992],
// CHECK-SAME: [1, -85070591710427575228054195424848773120]{{$}}
func.func @mul_wide() -> (!v, !v, vector<2xi128>, vector<2xi128>) {
  %a = arith.constant dense<[-1, 0x8000000080000000]> : !v
  %b = arith.constant dense<[-1, 0x7fffffffffffffff]> : !v
  %0 = word.mul_wide %a, %b : !v -> !v
  %1 = word.mul_wide signed %a, %b : !v -> !v
  %2 = word.mul_wide %a, %b : !v -> vector<2xi128>
  %3 = word.mul_wide signed %a, %b : !v -> vector<2xi128>
  return %0, %1, %2, %3 : !v, !v, vector<2xi128>, vector<2xi128>
}

// (2^52 - 1)^2 is 1 + (2^52 - 2) 2^52, and the sums wrap.
// CHECK: @madd52() = 0, 4503599627370493{{$}}
func.func @madd52() -> (i64, i64) {
  %ones = arith.constant -1 : i64
  %0 = word.madd52 %ones, %ones, %ones : i64
  %1 = word.madd52 high %ones, %ones, %ones : i64
  return %0, %1 : i64, i64
}

// (2^53 - 1)^2 = 2^106 - 2^54 + 1, and ties go to the even integer.
// CHECK: @doubles() = 1, [2, -4]{{$}}
func.func @doubles() -> (f64, vector<2xf64>) {
  %a = arith.constant 9007199254740991.0 : f64
  %acc = arith.constant -8.112963841460666e+31 : f64
  %ties = arith.constant dense<[2.5, -3.5]> : vector<2xf64>
  %0 = word.fma %a, %a, %acc : f64
  %1 = word.round %ties : vector<2xf64>
  return %0, %1 : f64, vector<2xf64>
}

// A packed array's spare lanes may hold anything, and lose nothing.
// CHECK: @subtract_nothing() = [1, -5]{{$}}
func.func @subtract_nothing() -> !v {
  %a = arith.constant dense<[8, -5]> : !v
  %b = arith.constant dense<[7, 0]> : !v
  %0 = word.subtract_once %a, %b : !v
  return %0 : !v
}

// CHECK: @subtract_once() = [6, 0], 18446744073709551615{{$}}
func.func @subtract_once() -> (!v, i128) {
  %a = arith.constant dense<[6, 0x7fffffffffffffff]> : !v
  %b = arith.constant dense<[7, 0x7fffffffffffffff]> : !v
  %c = arith.constant 0x10000000000000000 : i128
  %d = arith.constant 1 : i128
  %0 = word.subtract_once %a, %b : !v
  %1 = word.subtract_once %c, %d : i128
  return %0, %1 : !v, i128
}

// CHECK: @byte_swap() = 1, 2, 259{{$}}
func.func @byte_swap() -> (i16, i32, i64) {
  %a = arith.constant 256 : i16
  %b = arith.constant 0x2000000 : i32
  %c = arith.constant 0x301000000000000 : i64
  %0 = word.byte_swap %a : i16
  %1 = word.byte_swap %b : i32
  %2 = word.byte_swap %c : i64
  return %0, %1, %2 : i16, i32, i64
}

// CHECK: @select() = [1, 4], [3, 2], [1, 2]{{$}}
func.func @select() -> (!v, !v, !v) {
  %a = arith.constant dense<[1, 2]> : !v
  %b = arith.constant dense<[3, 4]> : !v
  %masks = arith.constant dense<[-1, 0]> : !v
  %set = arith.constant -1 : i64
  %mask = word.opaque %set : i64
  %0:2 = word.select %masks : !v, [%a, %b], [%b, %a] : !v, !v
  %1 = word.select %mask : i64, [%a], [%b] : !v
  return %0#0, %0#1, %1 : !v, !v, !v
}

// CHECK: @lanes() = [9, 9], 8, [1, 9], [4, 2], 9{{$}}
func.func @lanes() -> (!v, i64, !v, !v, i64) {
  %a = arith.constant dense<[1, 2]> : !v
  %b = arith.constant dense<[4, 8]> : !v
  %one = arith.constant 1 : i64
  %nine = arith.constant 9 : i64
  %0 = word.broadcast %nine : !v
  %1 = word.extract %b[%one] : !v
  %2 = word.insert %a[%one], %nine : !v
  %3 = word.shuffle %a, %b [2, 1] : !v
  %4 = word.reduce_or %2 : !v
  return %0, %1, %2, %3, %4 : !v, i64, !v, !v, i64
}

// A carry and a borrow run through every word.
// CHECK: @carries() = 0, 0, 1, -1, -1, -1{{$}}
func.func @carries() -> (i64, i64, i64, i64, i64, i64) {
  %ones = arith.constant -1 : i64
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i64
  %0:3 = word.add_carry [%ones, %ones], [%one] : i64, i64, i64
  %1:3 = word.sub_borrow [%zero, %zero], [%one] : i64, i64, i64
  return %0#0, %0#1, %0#2, %1#0, %1#1, %1#2 : i64, i64, i64, i64, i64, i64
}

// The largest exact row, and one that wraps.
// CHECK: @mac_row() = 0, -1, -1, 2, -1, 0, 0, -1{{$}}
func.func @mac_row() -> (i64, i64, i64, i64, i64, i64, i64, i64) {
  %ones = arith.constant -1 : i64
  %one = arith.constant 1 : i64
  %row = word.table dense<-1> : tensor<2xi64>
  %0:3 = word.mac_row [%ones, %ones] + [%ones, %ones] * %ones : i64, i64, i64
  %1:2 = word.mac_row [%one] + %row length 2 * %ones : i64, i64
  %2:3 = word.mac_row [%ones] + %row length 2 * %ones clears : i64, i64, i64
  return %0#0, %0#1, %0#2, %1#0, %1#1, %2#0, %2#1, %2#2 : i64, i64, i64, i64, i64, i64, i64, i64
}

// The carry reaches the second word past the row.
// CHECK: @mac_row_in_place() = [0, -2, 6]{{$}}
func.func @mac_row_in_place() -> vector<3xi64> {
  %start = arith.constant dense<[-1, -1, 5]> : vector<3xi64>
  %ones = arith.constant -1 : i64
  %three = arith.constant 3 : i64
  %row = word.table dense<-1> : tensor<1xi64>
  %sum = word.slot %three x i64
  word.store %start, %sum align 8 : vector<3xi64>
  word.mac_row_in_place %sum + %row length 1 * %ones
  %0 = word.load %sum align 8 : vector<3xi64>
  return %0 : vector<3xi64>
}

// (2^128 - 1)^2, from its one cross product.
// CHECK: @finish_square() = 1, 0, -2, -1{{$}}
func.func @finish_square() -> (i64, i64, i64, i64) {
  %low = arith.constant 1 : i64
  %high = arith.constant -2 : i64
  %a = word.table dense<-1> : tensor<2xi64>
  %0:4 = word.finish_square [%low, %high] of %a : i64, i64, i64, i64
  return %0#0, %0#1, %0#2, %0#3 : i64, i64, i64, i64
}

// The values are p - 1, p and 2p - 1, for p = 2^64 - 59.
// CHECK: @reduce_once() = -60, 0, -60{{$}}
func.func @reduce_once() -> (i64, i64, i64) {
  %below = arith.constant -60 : i64
  %p = arith.constant -59 : i64
  %low = arith.constant -119 : i64
  %high = arith.constant 1 : i64
  %modulus = word.table dense<-59> : tensor<1xi64>
  %0 = word.reduce_once [%below] mod %modulus : i64
  %1 = word.reduce_once [%p] mod %modulus : i64
  %2 = word.reduce_once [%low, %high] mod %modulus : i64
  return %0, %1, %2 : i64, i64, i64
}

// Memory is little-endian, and an address may leave its block and come back.
// CHECK: @memory() = 261{{$}}
func.func @memory() -> i16 {
  %a = arith.constant dense<[0x500000000000000, 1]> : !v
  %one = arith.constant 1 : i64
  %far = arith.constant 1000 : i64
  %back = arith.constant -993 : i64
  %slot = word.slot %one x !v
  word.store %a, %slot align 16 : !v
  %outside = word.offset %slot, %far
  %seventh = word.offset %outside, %back
  %0 = word.load again %seventh align 1 : i16
  return %0 : i16
}
