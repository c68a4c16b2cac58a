// What each op on full words gives, directly and after limb-to-word.
// The expected values come from Python's integers.
// RUN: pmns-opt %s -o /dev/null --interpret | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=x86-64' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx2' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=aarch64' | FileCheck %s

!w2 = tensor<2xi64>
!w3 = tensor<3xi64>
!w4 = tensor<4xi64>

// The modulus is p = 2^128 - 159, so a sum may carry out of its words. Here they are 2p - 2, p and p - 1.
// CHECK: @add_mod() = [-161, -1], [0, 0], [-160, -1]{{$}}
func.func @add_mod() -> (!w2, !w2, !w2) {
  %last = arith.constant dense<[-160, -1]> : !w2
  %one = arith.constant dense<[1, 0]> : !w2
  %zero = arith.constant dense<[0, 0]> : !w2
  %0 = limb.add_mod %last, %last mod [-159, -1] : !w2
  %1 = limb.add_mod %last, %one mod [-159, -1] : !w2
  %2 = limb.add_mod %last, %zero mod [-159, -1] : !w2
  return %0, %1, %2 : !w2, !w2, !w2
}

// CHECK: @sub_mod() = [1, 0], [0, 0], [159, 0]{{$}}
func.func @sub_mod() -> (!w2, !w2, !w2) {
  %last = arith.constant dense<[-160, -1]> : !w2
  %zero = arith.constant dense<[0, 0]> : !w2
  %ones = arith.constant dense<[-1, -1]> : !w2
  %0 = limb.sub_mod %zero, %last mod [-159, -1] : !w2
  %1 = limb.sub_mod %last, %last mod [-159, -1] : !w2
  %2 = limb.sub_mod %ones, %last mod [-159, -1] : !w2
  return %0, %1, %2 : !w2, !w2, !w2
}

// These are modulo p 2^128.
// CHECK: @wide_sums() = [-2, -1, -160, -1], [2, 0, 0, 0]{{$}}
func.func @wide_sums() -> (!w4, !w4) {
  %last = arith.constant dense<[-1, -1, -160, -1]> : !w4
  %one = arith.constant dense<[1, 0, 0, 0]> : !w4
  %0 = limb.add_mod %last, %last mod [-159, -1] : !w4
  %1 = limb.sub_mod %one, %last mod [-159, -1] : !w4
  return %0, %1 : !w4, !w4
}

// CHECK: @exact() = [0, 0], [2, 0], [-9223372036854775807, -1, 9223372036854775806], [-2, -1, 1, 0],
// CHECK-SAME: [1, 0, -2, -1]{{$}}
func.func @exact() -> (!w2, !w2, !w3, !w4, !w4) {
  %ones = arith.constant dense<[-1, -1]> : !w2
  %one = arith.constant dense<[1, 0]> : !w2
  %0 = limb.add_words %ones, %one : !w2
  %1 = limb.sub_words %one, %ones : !w2
  %2 = limb.scale_words %ones by 9223372036854775807 : !w2 -> !w3
  %3 = limb.mul_words %ones, %1 : !w2 -> !w4
  %4 = limb.square_words %ones : !w2 -> !w4
  return %0, %1, %2, %3, %4 : !w2, !w2, !w3, !w4, !w4
}

// The first sum carries, and then just fits one word.
// CHECK: @add_wrap() = [-1, 0], [-159, 0]{{$}}
func.func @add_wrap() -> (!w2, !w2) {
  %ones = arith.constant dense<[-1, -1]> : !w2
  %a = arith.constant dense<[-159, 0]> : !w2
  %zero = arith.constant dense<[0, 0]> : !w2
  %0 = limb.add_wrap %ones, %a worth [159] : !w2
  %1 = limb.add_wrap %a, %zero worth [159] : !w2
  return %0, %1 : !w2, !w2
}

// The operands are p - 1, p - 2 and p 2^128 - 1.
// CHECK: @montgomery() = [7773156307789559425, 7077052757838255651], [-5336793882959996175, -5684845657935647983],
// CHECK-SAME: [5336793882959996016, 5684845657935647982]{{$}}
func.func @montgomery() -> (!w2, !w2, !w2) {
  %a = arith.constant dense<[-160, -1]> : !w2
  %b = arith.constant dense<[-161, -1]> : !w2
  %t = arith.constant dense<[-1, -1, -160, -1]> : !w4
  %0 = limb.mont_mul %a, %b mod [-159, -1] : !w2
  %1 = limb.mont_square %a mod [-159, -1] : !w2
  %2 = limb.mont_reduce %t mod [-159, -1] : !w4 -> !w2
  return %0, %1, %2 : !w2, !w2, !w2
}

// Modulo p = 2^126 - 137, the lazy square of 2p - 1 is p more than the other.
// CHECK: @lazy() = [-538591067845534406, 1758836455933073123], [-538591067845534543, 6370522474360461027],
// CHECK-SAME: [-538591067845534543, 6370522474360461027]{{$}}
func.func @lazy() -> (!w2, !w2, !w2) {
  %a = arith.constant dense<[-275, 0x7fffffffffffffff]> : !w2
  %0 = limb.mont_mul %a, %a mod [-137, 4611686018427387903] : !w2
  %1 = limb.mont_mul %a, %a mod [-137, 4611686018427387903] {lazy} : !w2
  %2 = limb.mont_square %a mod [-137, 4611686018427387903] {lazy} : !w2
  return %0, %1, %2 : !w2, !w2, !w2
}

// Modulo 2^128 - 159 the result is below p. Modulo 2^126 - 137 it is below 2p, and a sum with zero ends the work.
// CHECK: @solinas_reduce() = [25280, 0], [0, 0], [300303, 0]{{$}}
func.func @solinas_reduce() -> (!w2, !w2, !w2) {
  %ones = arith.constant dense<[-1, -1, -1, -1]> : !w4
  %p = arith.constant dense<[-159, -1, 0, 0]> : !w4
  %zero = arith.constant dense<[0, 0]> : !w2
  %0 = limb.solinas_reduce %ones bits 256 mod [-159, -1] : !w4 -> !w2
  %1 = limb.solinas_reduce %p bits 256 mod [-159, -1] : !w4 -> !w2
  %2 = limb.solinas_reduce %ones bits 256 mod [-137, 4611686018427387903] : !w4 -> !w2
  %3 = limb.add_mod %2, %zero mod [-137, 4611686018427387903] : !w2
  return %0, %1, %3 : !w2, !w2, !w2
}
