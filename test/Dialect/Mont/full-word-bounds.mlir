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
