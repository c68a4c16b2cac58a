// RUN: pmns-opt %s --split-input-file | pmns-opt --split-input-file | FileCheck %s
// RUN: pmns-opt %s --split-input-file --mlir-print-op-generic | pmns-opt --split-input-file | FileCheck %s

// The budget is printed even if it was not given.
// CHECK: #pmns = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = {{\[}}[-2, 3], [-3, -5]], phi_bits = 64,
// CHECK-SAME: delta = 65535, random_bits = 2>
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, random_bits = 2>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
!long = !pmns.long<#s>

// CHECK-LABEL: @products(%arg0: !pmns.poly<#pmns>, %arg1: !pmns.poly<#pmns>)
func.func @products(%a: !poly, %b: !poly) {
  // CHECK-NEXT: %0 = pmns.poly_mul %arg0, %arg1 : !pmns.poly<#pmns> -> !pmns.long<#pmns>
  %0 = pmns.poly_mul %a, %b : !poly -> !long
  // CHECK-NEXT: %1 = pmns.poly_square %arg1 : !pmns.poly<#pmns> -> !pmns.long<#pmns>
  %1 = pmns.poly_square %b : !poly -> !long
  // CHECK-NEXT: %2 = pmns.external_reduce %0 : !pmns.long<#pmns> -> !pmns.wide<#pmns>
  %2 = pmns.external_reduce %0 : !long -> !wide
  // CHECK-NEXT: %3 = pmns.toeplitz_mul %arg0, %arg1 : !pmns.poly<#pmns> -> !pmns.wide<#pmns>
  %3 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  // CHECK-NEXT: %4 = pmns.internal_reduce %3 : !pmns.wide<#pmns> -> !pmns.poly<#pmns>
  %4 = pmns.internal_reduce %3 : !wide -> !poly
  // CHECK-NEXT: %5 = pmns.exact_reduce %4 : !pmns.poly<#pmns> -> !pmns.poly<#pmns>
  %5 = pmns.exact_reduce %4 : !poly -> !poly
  return
}

// CHECK-LABEL: @integers
func.func @integers(%a: !poly, %z: !modarith.secret<16>) {
  // CHECK-NEXT: %0 = pmns.randomize %arg0, %arg1 : !pmns.poly<#pmns>, !modarith.secret<16>
  %0 = pmns.randomize %a, %z : !poly, !modarith.secret<16>
  // CHECK-NEXT: %1 = pmns.to_integer %0 : !pmns.poly<#pmns> -> !modarith.secret<5>
  %1 = pmns.to_integer %0 : !poly -> !modarith.secret<5>
  // CHECK-NEXT: %2 = pmns.from_integer %1 : !modarith.secret<5> -> !pmns.wide<#pmns>
  %2 = pmns.from_integer %1 : !modarith.secret<5> -> !wide
  return
}

// -----

// CHECK: #pmns = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1],
// CHECK-SAME: phi_bits = 0, split_bits = 31, wrap = table, delta = 1>
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1],
                  G = [[-2147483648, 1], [-1, 1073741824]], phi_bits = 0, delta = 1, wrap = table, split_bits = 31>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
!digits = !pmns.digits<#s>

// CHECK-LABEL: @split_doubles
func.func @split_doubles(%a: !poly, %b: !poly) {
  // CHECK-NEXT: %0 = pmns.table_mul %arg0, %arg1 : !pmns.poly<#pmns> -> !pmns.poly<#pmns>
  %0 = pmns.table_mul %a, %b : !poly -> !poly
  // CHECK-NEXT: %1 = pmns.digit_mul %arg0, %arg1 : !pmns.poly<#pmns> -> !pmns.digits<#pmns>
  %1 = pmns.digit_mul %a, %b : !poly -> !digits
  // CHECK-NEXT: %2 = pmns.table_reduce %1 : !pmns.digits<#pmns> -> !pmns.poly<#pmns>
  %2 = pmns.table_reduce %1 : !digits -> !poly
  // CHECK-NEXT: %3 = pmns.toeplitz_mul %arg0, %arg1 {splits = 1 : i32} : !pmns.poly<#pmns> -> !pmns.wide<#pmns>
  %3 = pmns.toeplitz_mul %a, %b {splits = 1 : i32} : !poly -> !wide
  // CHECK-NEXT: %4 = pmns.carry %3 : !pmns.wide<#pmns> -> !pmns.wide<#pmns>
  %4 = pmns.carry %3 : !wide -> !wide
  return
}

// -----

// CHECK-DAG: E = [1, 1, 1], {{.*}} phi_bits = 52, delta = 3>
// CHECK-DAG: E = [1, 1, 1], {{.*}} phi_bits = 32, delta = 3>
// CHECK-DAG: E = [1, 1, 1], {{.*}} phi_bits = 0, delta = 3>
// CHECK-DAG: E = [1, 1, 1], {{.*}} phi_bits = 50, split_bits = 50, delta = 3>
// CHECK-DAG: E = [-1, 0, 2], {{.*}} phi_bits = 0, split_bits = 40, delta = 3>
// CHECK-DAG: E = [-2, 0, 1], {{.*}} phi_bits = 0, split_bits = 40, wrap = down, delta = 3>
// CHECK-DAG: E = [-2, 0, 1], {{.*}} phi_bits = 0, split_bits = 40, wrap = up, delta = 3>
module attributes {modarith.representation = [
  #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52, delta = 3>,
  #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32, delta = 3>,
  #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 0, delta = 3>,
  #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50, delta = 3>,
  #pmns.system<p = 2305843009213693951, gamma = 1073741824, E = [-1, 0, 2], G = [[-1073741824, 1], [-1, 2147483648]],
               phi_bits = 0, split_bits = 40, delta = 3>,
  #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
               phi_bits = 0, split_bits = 40, wrap = down, delta = 3>,
  #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
               phi_bits = 0, split_bits = 40, wrap = up, delta = 3>]} {
}
