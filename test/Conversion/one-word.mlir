// DEFINE: %{plan} = pmns-opt %s --mont-plan --outline-products --mont-to-limb
// RUN: %{plan} | FileCheck %s --check-prefix=LIMB --implicit-check-not=call
// RUN: %{plan} --limb-to-word='target=avx2 lanes=8' --canonicalize | FileCheck %s --check-prefix=EVEN
// RUN: %{plan} --limb-to-word='target=aarch64 lanes=4' --canonicalize | FileCheck %s --check-prefix=NEON

!f = !modarith.elem<2013265921>
module attributes {modarith.representation = #mont.system<p = 2013265921, radix = 32, limbs = 1>} {

// LIMB-LABEL: func @butterfly
// LIMB-NEXT: limb.mont_mul {{.*}} : tensor<1xi32>
// LIMB-NEXT: limb.add_mod
// LIMB-NEXT: limb.sub_mod
// EVEN-LABEL: func @butterfly
// EVEN-COUNT-6: word.mul_wide {{.*}} -> vector<4xi64>
// EVEN-NOT: word.mul_wide
// EVEN-COUNT-3: arith.minui {{.*}} : vector<8xi32>
// EVEN-NEXT: return
// NEON-LABEL: func @butterfly
// NEON-NOT: word.shuffle
// NEON-COUNT-3: arith.minui {{.*}} : vector<4xi32>
// NEON-NEXT: return
func.func @butterfly(%a: !f, %b: !f, %w: !f) -> (!f, !f) {
  %0 = modarith.mul %b, %w : !f
  %1 = modarith.add %a, %0 : !f
  %2 = modarith.sub %a, %0 : !f
  return %1, %2 : !f, !f
}

// Two products share a reduction, and stay in the lanes that they were made in. Their sum is not corrected.
// LIMB-LABEL: func @sum_of_products
// LIMB-NEXT: limb.mul_words
// LIMB-NEXT: limb.mul_words
// LIMB-NEXT: limb.add_words {{.*}} : tensor<2xi32>
// LIMB-NEXT: limb.mont_reduce
// LIMB-NEXT: return
// EVEN-LABEL: func @sum_of_products
// EVEN-COUNT-4: word.mul_wide
// EVEN-NOT: word.shuffle
// EVEN-COUNT-4: word.mul_wide
// EVEN: word.shuffle
// EVEN-NOT: word.shuffle
func.func @sum_of_products(%a: !f, %b: !f, %c: !f) -> !f {
  %0 = modarith.mul %a, %b : !f
  %1 = modarith.mul %b, %c : !f
  %2 = modarith.add %0, %1 : !f
  return %2 : !f
}
}
