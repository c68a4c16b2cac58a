// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

!p = !pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, delta = 0>>
func.func @unreduced_result(%a: !p) -> !p {
  %0 = modarith.add %a, %a : !p
  // expected-error @below {{operand 0 must be reduced (|coefficients| <= 6 = 1.00 rho), but has only |coefficients| <= 12}}
  return %0 : !p
}

// -----
!p = !pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32, delta = 0>>
func.func @overflow(%a: !p) {
  // expected-error @below {{may overflow: a coefficient may reach 2^32.58, but must stay below 2^31}}
  %0 = modarith.scale %a by 1073741824 : !p
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52, delta = 0>
func.func @rounding_error(%a: !pmns.poly<#s>) {
  %0 = modarith.scale %a by 1073741824 : !pmns.poly<#s>
  %1 = modarith.scale %0 by 262144 : !pmns.poly<#s>
  %2 = pmns.toeplitz_mul %1, %1 : !pmns.poly<#s> -> !pmns.wide<#s>
  // expected-error @below {{in doubles, but must be within 0.5}}
  %3 = pmns.internal_reduce %2 : !pmns.wide<#s> -> !pmns.poly<#s>
  return
}

// -----
!p = !pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, delta = 0>>
func.func @a_stated_invariant_is_not_trusted(%a: !p, %n: index) {
  // expected-error @below {{carries value 0 with |coefficients| <= 1000 = 166.67 rho, but after an iteration it has only |coefficients| <= 1006}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !p {
    %1 = modarith.add %x, %a : !p
    scf.yield %1 : !p
  } {modarith.invariant = [#modarith<ints [1000, 1000, 0]>]}
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @negative_limb(%a: !mont.limbs<#s>, %b: !mont.limbs<#s>) {
  %0 = modarith.sub %a, %b : !mont.limbs<#s>
  // expected-error @below {{but the multiplier is unsigned}}
  %1 = mont.square %0 : !mont.limbs<#s> -> !mont.wide<#s>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @small_offset(%a: !mont.limbs<#s>, %b: !mont.limbs<#s>) {
  %0 = modarith.sub %a, %b : !mont.limbs<#s>
  // expected-error @below {{the value may be as low as -201, which an offset of 1 p leaves negative}}
  %1 = mont.carry %0 plus 1 : !mont.limbs<#s> -> !mont.limbs<#s>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @wide_result(%a: !mont.limbs<#s>) -> !mont.wide<#s> {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  // expected-error @below {{operand 0 is wide: reduce it first}}
  return %0 : !mont.wide<#s>
}

// -----
!m = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
func.func @unknown_op(%c: i1, %a: !m) {
  // expected-error @below {{has no rule for bounds}}
  %0 = arith.select %c, %a, %a : !m
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50, delta = 0>
func.func @low(%a: !pmns.poly<#s>) {
  %0 = pmns.toeplitz_mul %a, %a : !pmns.poly<#s> -> !pmns.wide<#s>
  %1 = modarith.scale %0 by 4 : !pmns.wide<#s>
  // expected-error @below {{a low part may reach 2^53.32, but must stay within 2^53}}
  %2 = modarith.add %0, %1 : !pmns.wide<#s>
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 4, E = [3, 0, 1], G = [[-4, 1], [3, 4]], phi_bits = 0, split_bits = 16,
                  wrap = down, delta = 0>
func.func @wrapped(%a: !pmns.poly<#s>) {
  %0 = pmns.poly_square %a : !pmns.poly<#s> -> !pmns.long<#s>
  // expected-error @below {{a system with `wrap` multiplies only by toeplitz_mul}}
  %1 = pmns.external_reduce %0 : !pmns.long<#s> -> !pmns.wide<#s>
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
func.func @short_invariant(%a: !l, %n: index) {
  // expected-error @below {{needs a bound of 4 integers in modarith.invariant for each element that it carries}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !l {
    scf.yield %x : !l
  } {modarith.invariant = [#modarith<ints [100]>]}
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
func.func @invariant_on_entry(%a: !l, %n: index) {
  %twice = modarith.add %a, %a : !l
  // expected-error @below {{but on entry it has only}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %twice) -> !l {
    scf.yield %x : !l
  } {modarith.invariant = [#modarith<ints [100, 0, 100, 0]>]}
  return
}

// -----
// expected-error @below {{must have a body of one block}}
func.func private @declared()
