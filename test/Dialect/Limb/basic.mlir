// RUN: pmns-opt %s | pmns-opt | FileCheck %s
// RUN: pmns-opt %s --mlir-print-op-generic | pmns-opt | FileCheck %s
// RUN: pmns-opt %s --emit-bytecode | pmns-opt | FileCheck %s

// CHECK-LABEL: func @multipliers
func.func @multipliers(%a: tensor<2xi64>, %wide: tensor<2xi128>, %x: tensor<2xf64>) {
  // CHECK: limb.muladd wrap %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %0 = limb.muladd wrap %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd s32 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %1 = limb.muladd s32 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd u32 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %2 = limb.muladd u32 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd lo52 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %3 = limb.muladd lo52 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd hi52 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %4 = limb.muladd hi52 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd mod52 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi64>, tensor<2xi64>
  %5 = limb.muladd mod52 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.muladd s64 %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xi128>, tensor<2xi64>
  %6 = limb.muladd s64 %wide, %a, %a : tensor<2xi128>, tensor<2xi64>
  // CHECK: limb.muladd fma %{{.+}}, %{{.+}}, %{{.+}} : tensor<2xf64>, tensor<2xf64>
  %7 = limb.muladd fma %x, %x, %x : tensor<2xf64>, tensor<2xf64>
  return
}

// CHECK-LABEL: func @products
func.func @products(%a: tensor<2xi64>, %v: vector<2xi64>, %wide: tensor<2xi128>) {
  // CHECK: limb.mac u32 %{{.+}}, %{{.+}}, %{{.+}} {pattern = dense<{{\[\[}}0, 1], [-1, 0]]> : tensor<2x2xi32>}
  // CHECK-SAME: : vector<2xi64>, tensor<2xi64>, vector<2xi64>
  %0 = limb.mac u32 %v, %a, %v {pattern = dense<[[0, 1], [-1, 0]]> : tensor<2x2xi32>}
      : vector<2xi64>, tensor<2xi64>, vector<2xi64>
  // CHECK: limb.matvec wrap %{{.+}}, %{{.+}} {matrix = dense<{{\[\[}}3, 0], [-1, 5]]> : tensor<2x2xi64>}
  // CHECK-SAME: : tensor<2xi64>, tensor<2xi64>
  %1 = limb.matvec wrap %a, %a {matrix = dense<[[3, 0], [-1, 5]]> : tensor<2x2xi64>}
      : tensor<2xi64>, tensor<2xi64>
  // CHECK: limb.toeplitz %{{.+}}, %{{.+}}, %{{.+}} word 52 run 1 : vector<2xi64>
  %2:2 = limb.toeplitz %v, %v, %v word 52 run 1 : vector<2xi64>
  // CHECK: limb.toeplitz %{{.+}}, %{{.+}}, %{{.+}} word 64 run 2 {symmetric} : tensor<2xi128>
  %3:2 = limb.toeplitz %wide, %wide, %wide word 64 run 2 {symmetric} : tensor<2xi128>
  return
}

// CHECK-LABEL: func @doubles
func.func @doubles(%x: tensor<2xf64>, %y: tensor<1xf64>) {
  // CHECK: limb.split_mac %{{.+}}, %{{.+}}, %{{.+}}, %{{.+}} {pattern = dense<{{\[\[}}1, -1]]> : tensor<1x2xi32>}
  // CHECK-SAME: : tensor<2xf64>, tensor<1xf64>, tensor<2xf64>
  %0:2 = limb.split_mac %x, %x, %y, %x {pattern = dense<[[1, -1]]> : tensor<1x2xi32>}
      : tensor<2xf64>, tensor<1xf64>, tensor<2xf64>
  // CHECK: limb.lost_sum %{{.+}}, %{{.+}}, %{{.+}} {left = dense<5.000000e+15> : tensor<1x2xf64>,
  // CHECK-SAME: right = dense<1.500000e+00> : tensor<1x2xf64>} : tensor<2xf64>, tensor<1xf64>
  %1 = limb.lost_sum %x, %y, %y {left = dense<5.000000e+15> : tensor<1x2xf64>,
      right = dense<1.500000e+00> : tensor<1x2xf64>} : tensor<2xf64>, tensor<1xf64>
  // CHECK: limb.round %{{.+}} : tensor<2xf64>
  %2 = limb.round %x : tensor<2xf64>
  return
}

// CHECK-LABEL: func @moves
func.func @moves(%a: tensor<2xi64>) {
  // CHECK: limb.gather %{{.+}} [1, -1, 0] : tensor<2xi64> -> vector<3xi64>
  %0 = limb.gather %a [1, -1, 0] : tensor<2xi64> -> vector<3xi64>
  // CHECK: limb.table tensor<2xi64> {values = dense<{{\[\[}}1, 0], [7, 9]]> : tensor<2x2xi64>} : !modarith.ptr
  %1 = limb.table tensor<2xi64> {values = dense<[[1, 0], [7, 9]]> : tensor<2x2xi64>} : !modarith.ptr
  return
}

// CHECK-LABEL: func @limbs
func.func @limbs(%a: tensor<2xi64>, %wide: tensor<4xi64>) {
  // CHECK: limb.subtract_once %{{.+}}, %{{.+}} : tensor<2xi64>
  %0 = limb.subtract_once %a, %a : tensor<2xi64>
  // CHECK: limb.carry %{{.+}} radix 52 : tensor<2xi64>
  %1 = limb.carry %a radix 52 : tensor<2xi64>
  // CHECK: limb.repack %{{.+}} radix 64 to 29 offset -3 : tensor<2xi64> -> tensor<4xi64>
  %2 = limb.repack %a radix 64 to 29 offset -3 : tensor<2xi64> -> tensor<4xi64>
  // CHECK: limb.redc %{{.+}} radix 52 mod [-1, 512] : tensor<4xi64> -> tensor<2xi64>
  %3 = limb.redc %wide radix 52 mod [-1, 512] : tensor<4xi64> -> tensor<2xi64>
  // CHECK: limb.inverse %{{.+}} mod [1073741823, 1] : tensor<2xi64>
  %4 = limb.inverse %a mod [1073741823, 1] : tensor<2xi64>
  // CHECK: limb.inverse uniform %{{.+}} mod [1073741823, 1] : tensor<2xi64>
  %5 = limb.inverse uniform %a mod [1073741823, 1] : tensor<2xi64>
  // CHECK: limb.steps %{{.+}} [add(0, 0, -9223372036854775808), carry(2, 1, 29), signed_carry(1, 0, 63),
  // CHECK-SAME: shift(0, 2, -8), s32(0, 2, -27), lo52(3, 2, 19), hi52(1, 3, -19)] : tensor<2xi64> -> tensor<4xi64>
  %6 = limb.steps %a [add(0, 0, -9223372036854775808), carry(2, 1, 29), signed_carry(1, 0, 63),
      shift(0, 2, -8), s32(0, 2, -27), lo52(3, 2, 19), hi52(1, 3, -19)] : tensor<2xi64> -> tensor<4xi64>
  return
}

// CHECK-LABEL: func @full_words
func.func @full_words(%a: tensor<2xi64>, %wide: tensor<4xi64>) {
  // CHECK: limb.add_mod %{{.+}}, %{{.+}} mod [-1, 9223372036854775807] : tensor<2xi64>
  %0 = limb.add_mod %a, %a mod [-1, 9223372036854775807] : tensor<2xi64>
  // CHECK: limb.sub_mod %{{.+}}, %{{.+}} mod [-1, 9223372036854775807] : tensor<4xi64>
  %1 = limb.sub_mod %wide, %wide mod [-1, 9223372036854775807] : tensor<4xi64>
  // CHECK: limb.add_words %{{.+}}, %{{.+}} : tensor<2xi64>
  %2 = limb.add_words %a, %a : tensor<2xi64>
  // CHECK: limb.sub_words %{{.+}}, %{{.+}} : tensor<2xi64>
  %3 = limb.sub_words %a, %a : tensor<2xi64>
  // CHECK: limb.add_wrap %{{.+}}, %{{.+}} worth [38] : tensor<2xi64>
  %4 = limb.add_wrap %a, %a worth [38] : tensor<2xi64>
  // CHECK: limb.scale_words %{{.+}} by 121665 : tensor<2xi64> -> tensor<3xi64>
  %5 = limb.scale_words %a by 121665 : tensor<2xi64> -> tensor<3xi64>
  // CHECK: limb.mul_words %{{.+}}, %{{.+}} : tensor<2xi64> -> tensor<4xi64>
  %6 = limb.mul_words %a, %a : tensor<2xi64> -> tensor<4xi64>
  // CHECK: limb.square_words %{{.+}} : tensor<2xi64> -> tensor<4xi64>
  %7 = limb.square_words %a : tensor<2xi64> -> tensor<4xi64>
  // CHECK: limb.mont_mul %{{.+}}, %{{.+}} mod [-1, 9223372036854775807] : tensor<2xi64>
  %8 = limb.mont_mul %a, %a mod [-1, 9223372036854775807] : tensor<2xi64>
  // CHECK: limb.mont_mul %{{.+}}, %{{.+}} mod [-1, 9223372036854775807] {lazy} : tensor<2xi64>
  %9 = limb.mont_mul %a, %a mod [-1, 9223372036854775807] {lazy} : tensor<2xi64>
  // CHECK: limb.mont_square %{{.+}} mod [-1, 9223372036854775807] {lazy} : tensor<2xi64>
  %10 = limb.mont_square %a mod [-1, 9223372036854775807] {lazy} : tensor<2xi64>
  // CHECK: limb.mont_reduce %{{.+}} mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>
  %11 = limb.mont_reduce %wide mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>
  // CHECK: limb.solinas_reduce %{{.+}} bits 256 mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>
  %12 = limb.solinas_reduce %wide bits 256 mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>
  // A word with its top bit set is printed as a negative number, which must parse again.
  // CHECK: mod [-5044313057631688021, 7]
  %13 = limb.add_mod %a, %a mod [13402431016077863595, 7] : tensor<2xi64>
  return
}
