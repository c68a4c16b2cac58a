// RUN: pmns-opt %s | pmns-opt | FileCheck %s
// RUN: pmns-opt %s --mlir-print-op-generic | pmns-opt | FileCheck %s
// RUN: pmns-opt %s --emit-bytecode | pmns-opt | FileCheck %s

// CHECK-LABEL: func @arithmetic
func.func @arithmetic(%a: i64, %v: vector<2xi64>, %x: vector<2xf64>, %half: i32, %p: !word.ptr) {
  // CHECK: word.mul_wide signed %{{.+}}, %{{.+}} : i64 -> i128
  %0 = word.mul_wide signed %a, %a : i64 -> i128
  // CHECK: word.mul_wide %{{.+}}, %{{.+}} : vector<2xi64> -> vector<2xi64>
  %1 = word.mul_wide %v, %v : vector<2xi64> -> vector<2xi64>
  // CHECK: word.madd52 %{{.+}}, %{{.+}}, %{{.+}} : i64
  %2 = word.madd52 %a, %a, %a : i64
  // CHECK: word.madd52 high %{{.+}}, %{{.+}}, %{{.+}} : vector<2xi64>
  %3 = word.madd52 high %v, %v, %v : vector<2xi64>
  // CHECK: word.fma %{{.+}}, %{{.+}}, %{{.+}} : vector<2xf64>
  %4 = word.fma %x, %x, %x : vector<2xf64>
  // CHECK: word.round %{{.+}} : vector<2xf64>
  %5 = word.round %x : vector<2xf64>
  // CHECK: word.subtract_once %{{.+}}, %{{.+}} : i64
  %6 = word.subtract_once %a, %a : i64
  // CHECK: word.byte_swap %{{.+}} : i32
  %7 = word.byte_swap %half : i32
  // CHECK: word.opaque %{{.+}} : !word.ptr
  %8 = word.opaque %p : !word.ptr
  // CHECK: word.select %{{.+}} : i64, [%{{.+}}, %{{.+}}], [%{{.+}}, %{{.+}}] : vector<2xf64>, vector<2xf64>
  %9:2 = word.select %a : i64, [%x, %x], [%x, %x] : vector<2xf64>, vector<2xf64>
  return
}

// CHECK-LABEL: func @chains
func.func @chains(%a: i64, %p: !word.ptr) {
  // CHECK: word.add_carry [%{{.+}}, %{{.+}}], [%{{.+}}] : i64, i64, i64
  %0:3 = word.add_carry [%a, %a], [%a] : i64, i64, i64
  // CHECK: word.sub_borrow [], [%{{.+}}] : i64, i64
  %1:2 = word.sub_borrow [], [%a] : i64, i64
  // CHECK: word.mac_row [] + [%{{.+}}] * %{{.+}} : i64, i64
  %2:2 = word.mac_row [] + [%a] * %a : i64, i64
  // CHECK: word.mac_row [%{{.+}}, %{{.+}}] + %{{.+}} length 2 * %{{.+}} clears : i64, i64, i64
  %3:3 = word.mac_row [%a, %a] + %p length 2 * %a clears : i64, i64, i64
  // CHECK: word.mac_row_in_place %{{.+}} + %{{.+}} length 12 * %{{.+}}
  word.mac_row_in_place %p + %p length 12 * %a
  // CHECK: word.finish_square [%{{.+}}, %{{.+}}] of %{{.+}} : i64, i64, i64, i64
  %4:4 = word.finish_square [%a, %a] of %p : i64, i64, i64, i64
  // CHECK: word.table dense<[-1, 7]> : tensor<2xi64>
  %modulus = word.table dense<[-1, 7]> : tensor<2xi64>
  // CHECK: word.reduce_once [%{{.+}}, %{{.+}}, %{{.+}}] mod %{{.+}} : i64, i64
  %5:2 = word.reduce_once [%a, %a, %a] mod %modulus : i64, i64
  return
}

// CHECK-LABEL: func @lanes
func.func @lanes(%a: i64, %v: vector<2xi64>) {
  %one = arith.constant 1 : i64
  // CHECK: word.broadcast %{{.+}} : vector<2xi64>
  %0 = word.broadcast %a : vector<2xi64>
  // CHECK: word.extract %{{.+}}[%{{.+}}] : vector<2xi64>
  %1 = word.extract %v[%one] : vector<2xi64>
  // CHECK: word.insert %{{.+}}[%{{.+}}], %{{.+}} : vector<2xi64>
  %2 = word.insert %v[%one], %a : vector<2xi64>
  // CHECK: word.shuffle %{{.+}}, %{{.+}} [3, 0] : vector<2xi64>
  %3 = word.shuffle %v, %v [3, 0] : vector<2xi64>
  // CHECK: word.reduce_or %{{.+}} : vector<2xi64>
  %4 = word.reduce_or %v : vector<2xi64>
  // CHECK: word.regroup %{{.+}} : vector<2xi64> -> vector<4xi32>
  %5 = word.regroup %v : vector<2xi64> -> vector<4xi32>
  return
}

// CHECK-LABEL: func @memory
func.func @memory(%a: i64) {
  %count = arith.constant 5 : i64
  // CHECK: word.slot %{{.+}} x vector<4xf64>
  %slot = word.slot %count x vector<4xf64>
  // CHECK: word.offset %{{.+}}, %{{.+}}
  %p = word.offset %slot, %a
  // CHECK: word.store %{{.+}}, %{{.+}} align 1 : i64
  word.store %a, %p align 1 : i64
  word.prefetch %p
  // CHECK: word.load %{{.+}} align 4 : i32
  %0 = word.load %p align 4 : i32
  // CHECK: word.load again %{{.+}} align 8 : vector<2xi64>
  %1 = word.load again %p align 8 : vector<2xi64>
  return
}
