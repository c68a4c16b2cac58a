// RUN: pmns-opt %s --verify-bounds --split-input-file --verify-diagnostics

// expected-error @below {{p has no form that suits limbs of 29 bits}}
#s = #mont.system<p = 1000000000000000000000000000057, radix = 29, limbs = 4, solinas>

// -----
// expected-error @below {{a 127-bit prime leaves the last of 6 limbs empty}}
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 6, solinas>

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
func.func @columns(%a: !mont.limbs<#s>) -> !mont.limbs<#s> {
  %w = mont.product %a, %a : !mont.limbs<#s> -> !mont.wide<#s>
  %x = modarith.scale %w by 65 : !mont.wide<#s>
  // expected-error @below {{a term may reach 2^56.07, but must stay within 2^56.04}}
  %r = mont.redc %x : !mont.wide<#s> -> !mont.limbs<#s>
  return %r : !mont.limbs<#s>
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
func.func @doubled(%a: !mont.limbs<#s>) {
  %x = modarith.scale %a by 32 : !mont.limbs<#s>
  %v = mont.product %x, %a : !mont.limbs<#s> -> !mont.wide<#s>
  // expected-error @below {{a limb of a square's operand may reach 2^30.02, but must stay below 2^30}}
  %w = mont.square %x : !mont.limbs<#s> -> !mont.wide<#s>
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
func.func @limbs(%a: !mont.limbs<#s>) {
  %x = modarith.scale %a by 524288 : !mont.limbs<#s>
  // expected-error @below {{a limb may reach 2^44.02, but must stay within 2^44}}
  %r = mont.carry %x plus 0 : !mont.limbs<#s> -> !mont.limbs<#s>
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
func.func @offset(%a: !mont.limbs<#s>) {
  // expected-error @below {{the offset must be 0 where the form of p reduces, not 2}}
  %r = mont.carry %a plus 2 : !mont.limbs<#s> -> !mont.limbs<#s>
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3, solinas>
func.func @unsigned(%a: !mont.limbs<#s>) {
  %x = modarith.neg %a : !mont.limbs<#s>
  // expected-error @below {{but the multiplier is unsigned}}
  %w = mont.product %x, %a : !mont.limbs<#s> -> !mont.wide<#s>
  return
}
