// RUN: pmns-opt %s --split-input-file --encoded-to-limb | FileCheck %s

// The prime is 2^130 - 5.
#s = #mont.system<p = 0x3fffffffffffffffffffffffffffffffb, radix = 64, limbs = 3>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @products(%arg0: tensor<3xi64>, %arg1: tensor<3xi64>, %arg2: tensor<6xi64>)
func.func @products(%a: !l, %b: !l, %w: !w) {
  // CHECK-NEXT: limb.mont_mul %arg0, %arg1 mod [-5, -1, 3] :
  %0 = mont.mul %a, %b : !l -> !l
  // CHECK-NEXT: limb.mont_square %arg0 mod [-5, -1, 3] {lazy}
  %1 = mont.mul %a, %a {lazy} : !l -> !l
  // CHECK-NEXT: limb.mul_words %arg0, %arg1
  %2 = mont.product %a, %b : !l -> !w
  // CHECK-NEXT: limb.square_words %arg0
  %3 = mont.square %a : !l -> !w
  // CHECK-NEXT: limb.mont_reduce %arg2 mod [-5, -1, 3]
  %4 = mont.redc %w : !w -> !l
  return
}

// CHECK-LABEL: @sums
func.func @sums(%a: !l, %b: !l) {
  // CHECK-NEXT: limb.add_mod %arg0, %arg1 mod [-5, -1, 3]
  %0 = modarith.add %a, %b : !l
  // CHECK-NEXT: limb.add_words %arg0, %arg1
  %1 = mont.add %a, %b : !l
  // CHECK-NEXT: %[[OFFSET:.*]] = arith.constant dense<[-10, -1, 7]>
  // CHECK-NEXT: %[[LIFTED:.*]] = limb.add_words %arg0, %[[OFFSET]]
  // CHECK-NEXT: limb.sub_words %[[LIFTED]], %arg1
  %2 = mont.sub %a, %b plus 2 : !l
  // CHECK-NEXT: %[[TWICE:.*]] = limb.add_words %arg0, %arg0
  // CHECK-NEXT: limb.add_words %[[TWICE]], %[[TWICE]]
  %3 = mont.scale %a by 4 : !l
  // CHECK-NEXT: limb.scale_words %arg0 by 5
  %4 = mont.scale %a by 5 : !l
  return
}

// -----
// Modulo 2^127 - 1, sums work modulo 2p = R - 2.
!l = !mont.limbs<#mont.system<p = 0x7fffffffffffffffffffffffffffffff, radix = 64, limbs = 2, solinas>>

// CHECK-LABEL: @solinas_words
func.func @solinas_words(%a: !l, %b: !l) {
  // CHECK-NEXT: limb.sub_mod %arg0, %arg1 mod [-2, -1]
  %0 = modarith.sub %a, %b : !l
  // CHECK-NEXT: limb.add_wrap %arg0, %arg1 worth [2]
  %1 = mont.add_wrap %a, %b words 1 : !l
  // A square of two words is no quicker than a product.
  // CHECK-NEXT: %[[WIDE:.*]] = limb.mul_words %arg0, %arg0
  // CHECK-NEXT: limb.solinas_reduce %[[WIDE]] bits 256 mod [-1, 9223372036854775807]
  %2 = mont.mul %a, %a : !l -> !l
  // CHECK-NEXT: %[[MULTIPLE:.*]] = limb.scale_words %arg0 by 3
  // CHECK-NEXT: limb.solinas_reduce %[[MULTIPLE]] bits 130
  %3 = modarith.scale %a by 3 : !l
  return
}

// -----
#s = #mont.system<p = 0x1fffffffffffffff, radix = 52, limbs = 2>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @radix_52(%arg0: tensor<2xi64>, %arg1: tensor<2xi64>)
func.func @radix_52(%a: !l, %b: !l) {
  // CHECK-NEXT: arith.addi %arg0, %arg1
  %0 = modarith.add %a, %b : !l
  // CHECK: limb.mac lo52 {{.*}}[0, 1, -1, -1], [-1, 0, 1, -1]
  // CHECK-NEXT: %[[WIDE:.*]] = limb.mac hi52 {{.*}}[-1, 0, 1, -1], [-1, -1, 0, 1]
  %1 = mont.product %a, %b : !l -> !w
  // CHECK-NEXT: %[[LOOSE:.*]] = limb.redc %[[WIDE]] radix 52 mod [4503599627370495, 511]
  %2 = mont.redc %1 : !w -> !l
  // CHECK-NEXT: limb.carry %[[LOOSE]] radix 52
  %3 = mont.carry %2 plus 0 : !l -> !l
  return
}

// -----
// The prime is 2^336 - 3.
#s = #mont.system<
    p = 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffd, radix = 28, limbs = 13>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @karatsuba
func.func @karatsuba(%a: !l, %b: !l) {
  // CHECK: limb.mac u32 {{.*}} : tensor<26xi64>, tensor<7xi64>, tensor<13xi64>
  // CHECK: limb.mac u32 {{.*}} : tensor<26xi64>, tensor<6xi64>, tensor<13xi64>
  // CHECK: limb.mac s32 {{.*}} : tensor<26xi64>, tensor<7xi64>, tensor<7xi64>
  %0 = mont.product %a, %b : !l -> !w
  // Signed digits make all but two of the prime's zero.
  // CHECK-NEXT: limb.redc {{.*}} radix 28 mod [-3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
  %1 = mont.redc %0 : !w -> !l
  return
}

// -----
// The prime is 2^255 - 19.
#s = #mont.system<p = 0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed, radix = 29, limbs = 9, solinas>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @solinas_limbs
func.func @solinas_limbs(%a: !l, %b: !l) {
  // CHECK: limb.mac s32
  %0 = mont.product %a, %b : !l -> !w
  // A high column is carried, and then folded by 19 * 2^6.
  // CHECK: limb.steps {{.*}}carry(10, 9, 29), s32(0, 9, 1216)
  %1 = mont.redc %0 : !w -> !l
  return
}
