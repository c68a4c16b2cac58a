// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

!l = !mont.limbs<#mont.system<p = 18446744073709551557, radix = 64, limbs = 1>>
func.func @no_spare_bit(%a: !l) {
  // expected-error @below {{the sum may reach 2^65.00, but must stay below 2^64}}
  %0 = mont.add %a, %a : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @modular_sum_of_a_lazy_one(%a: !l) {
  %0 = mont.add %a, %a : !l
  // expected-error @below {{a value may reach 200, but must stay below p = 101}}
  %1 = modarith.sub %a, %0 : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @fold(%a: !l) {
  %0 = mont.scale %a by 3 : !l
  // expected-error @below {{a value may reach 300, but must stay below 2p = 202}}
  %1 = mont.fold %0 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 9223372036854775783, radix = 64, limbs = 1>
func.func @redc(%a: !mont.limbs<#s>) {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  %1 = mont.scale %0 by 3 : !mont.wide<#s>
  // expected-error @below {{but must stay below p R}}
  %2 = mont.redc %1 : !mont.wide<#s> -> !mont.limbs<#s>
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @difference(%a: !l) {
  %0 = mont.add %a, %a : !l
  // expected-error @below {{as low as -200, which an offset of 1 p leaves negative}}
  %1 = mont.sub %a, %0 plus 1 : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 18446744073709551557, radix = 64, limbs = 1>>
func.func @lazy_product(%a: !l) {
  // expected-error @below {{but must stay below R}}
  %0 = mont.mul %a, %a {lazy} : !l -> !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>>
func.func @wrapping(%a: !l) {
  // expected-error @below {{the reduced sum may reach 2^128.00, but must stay below 2^64}}
  %0 = mont.add_wrap %a, %a words 1 : !l
  return
}

// -----
// Modulo 2^62 - 2^28 - 17, a product is folded once more than a multiple is, and so ends smaller.
!l = !mont.limbs<#mont.system<p = 4611686018158952431, radix = 64, limbs = 1, solinas>>
func.func @multiple(%a: !l) {
  %0 = mont.mul %a, %a : !l -> !l
  %1 = mont.scale %0 by 3 : !l
  %2 = modarith.scale %a by 1073741824 : !l
  // expected-error @below {{the sum may reach 2^64.17, but must stay below 2^64}}
  %3 = mont.scale %2 by 3 : !l
  return
}
