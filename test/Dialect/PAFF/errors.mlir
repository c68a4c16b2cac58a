// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

// The system.

// expected-error @below {{the word must have 32, 52 or 64 bits, not 16}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 16, socle = 4, reduce = end>

// -----
// expected-error @below {{a word of 52 bits needs an odd prime below 2^50, not 2305843009213693951}}
#s = #paff.system<p = 2305843009213693951, degree = 1, nonresidue = 0, word = 52, socle = 1, reduce = end>

// -----
// expected-error @below {{a word of 32 bits needs an odd prime below 2^32, not 12}}
#s = #paff.system<p = 12, degree = 1, nonresidue = 0, word = 32, socle = 1, reduce = end>

// -----
// expected-error @below {{a word of 32 bits needs an odd prime below 2^32, not 4294967311}}
#s = #paff.system<p = 4294967311, degree = 1, nonresidue = 0, word = 32, socle = 1, reduce = end>

// -----
// expected-error @below {{X^4 - 3 is reducible modulo 13: 3 = x^2 has a solution}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 3, word = 32, socle = 4, reduce = end>

// -----
// expected-error @below {{the socle must be from 1 to 64 and at most the degree, not 5}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 5, reduce = end>

// -----
// expected-error @below {{the socle must be from 1 to 64 and at most the degree, not 0}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 0, reduce = end>

// -----
// expected-error @below {{the socle must be from 1 to 64 and at most the degree, not 65}}
#s = #paff.system<p = 13, degree = 128, nonresidue = 2, word = 32, socle = 65, reduce = end>

// -----
// expected-error @below {{reduce must be end or socle, not never}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = never>

// -----
// expected-error @below {{expected 'nonresidue'}}
#s = #paff.system<p = 13, degree = 4, word = 32, socle = 4, reduce = end>

// -----
// The ops' types and attributes.

#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @only_wide_values_are_reduced(%a: !e) {
  // expected-error @below {{must be m coefficients of double precision}}
  %0 = "paff.barrett"(%a) : (!e) -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!w = !paff.wide<#s>
func.func @wide_values_are_no_factors(%a: !w) {
  // expected-error @below {{must be m coefficients of single precision}}
  %0 = "paff.product"(%a, %a) : (!w, !w) -> !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @negative_offset(%a: !e) {
  // expected-error @below {{attribute 'offset' failed to satisfy constraint}}
  %0 = paff.correct %a plus -1 from 2 to 0 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!w = !paff.wide<#s>
func.func @many_steps(%a: !w) {
  // expected-error @below {{whose maximum value is 128}}
  %0 = paff.incomplete_reduce %a plus 0 steps 129 : !w -> !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @negative_power(%a: !e) {
  // expected-error @below {{attribute 'power' failed to satisfy constraint}}
  %0 = paff.frobenius %a power -1 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @two_systems(%a: !e) {
  // expected-error @below {{mixes two systems}}
  %0 = paff.scale %a by 2 : !e -> !paff.poly<#paff.system<p = 13, degree = 4, nonresidue = 2, word = 64, socle = 4, reduce = end>>
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @long_integer(%x: !modarith.secret<128>) {
  // expected-error @below {{needs a secret integer of 100 bits}}
  %0 = paff.from_integer %x : !modarith.secret<128> -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @short_integer(%a: !e) {
  // expected-error @below {{needs a secret integer of 100 bits}}
  %0 = paff.to_integer %a : !e -> !modarith.secret<4>
  return
}

// -----
// Bounds.

#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @four_products_need_algorithm_4(%a: !paff.poly<#s>) {
  %0 = paff.product %a, %a : !paff.poly<#s> -> !paff.wide<#s>
  // expected-error @below {{a coefficient may reach 2^65.86, but must stay below p 2^32 = 2^63.93}}
  %1 = paff.barrett %0 : !paff.wide<#s> -> !paff.poly<#s>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @one_step_is_too_few(%a: !paff.poly<#s>) {
  %0 = paff.product %a, %a : !paff.poly<#s> -> !paff.wide<#s>
  // expected-error @below {{with the offset, a coefficient may reach 2^65.86, but must stay below 2^1 p 2^32 = 2^64.93}}
  %1 = paff.incomplete_reduce %0 plus 0 steps 1 : !paff.wide<#s> -> !paff.wide<#s>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @a_sum_overflows_the_multiplier(%a: !paff.poly<#s>) {
  %0 = modarith.add %a, %a : !paff.poly<#s>
  // expected-error @below {{a coefficient may reach 2^32.93, but must stay below p = 2^31.93}}
  %1 = paff.product %0, %a : !paff.poly<#s> -> !paff.wide<#s>
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
func.func @a_difference_needs_an_offset(%a: !paff.poly<#s>, %b: !paff.poly<#s>) {
  %0 = modarith.sub %a, %b : !paff.poly<#s>
  // expected-error @below {{a coefficient may be as low as -51, which an offset of 3 p leaves negative: it needs 4 p}}
  %1 = paff.correct %0 plus 3 from 3 to 2 : !paff.poly<#s> -> !paff.poly<#s>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @a_word_overflows(%a: !paff.poly<#s>) {
  %0 = modarith.scale %a by 65536 : !paff.poly<#s>
  // expected-error @below {{a word may reach 2^63.93, but must stay below 2^63}}
  %1 = modarith.scale %0 by 65536 : !paff.poly<#s>
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @a_negative_factor(%a: !e, %b: !e {modarith.bound = #modarith<ints [0, 1]>}) {
  // expected-error @below {{a coefficient may be -1, but the multiplier is unsigned}}
  %0 = paff.mul %a, %b : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
!w = !paff.wide<#s>
func.func private @a_large_factor(%a: !e, %b: !e {modarith.bound = #modarith<ints [208, 0]>}) {
  // expected-error @below {{a coefficient may reach 208, but must stay below 2^4 p = 208}}
  %0 = paff.base_product %a, %b : !e -> !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @a_large_multiple(%a: !e {modarith.bound = #modarith<ints [4294967295, 0]>}) {
  // expected-error @below {{a coefficient may reach 2^32.00, but must stay below 2^28 p = 2^31.70}}
  %0 = paff.scale %a by 2 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @a_negative_conjugate(%a: !e {modarith.bound = #modarith<ints [0, 1]>}) {
  // expected-error @below {{a coefficient may be -1, but the multiplier is unsigned}}
  %0 = paff.frobenius %a power 1 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
!w = !paff.wide<#s>
func.func private @barrett_is_unsigned(%a: !w {modarith.bound = #modarith<ints [9, 1, 1]>}) {
  // expected-error @below {{a coefficient may be -1, but the multiplier is unsigned}}
  %0 = paff.barrett %a : !w -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!w = !paff.wide<#s>
func.func private @a_wide_difference_needs_an_offset(%a: !w {modarith.bound = #modarith<ints [9, 1, 1]>}) {
  // expected-error @below {{a coefficient may be as low as -1, which an offset of 0 p 2^32 leaves negative: it needs 1 p 2^32}}
  %0 = paff.incomplete_reduce %a plus 0 steps 1 : !w -> !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!w = !paff.wide<#s>
func.func private @the_steps_overflow(%a: !w {modarith.bound = #modarith<ints [9, 0, 1]>}) {
  // expected-error @below {{the high word may reach 2^63.70, but must stay below 2^63}}
  %0 = paff.incomplete_reduce %a plus 0 steps 60 : !w -> !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
!w = !paff.wide<#s>
func.func private @the_steps_of_a_reduction_overflow(%a: !w {modarith.bound = #modarith<ints [39614081257132168796771975167, 0, 1]>}) {
  // expected-error @below {{the high word may reach 2^63.70, but must stay below 2^63}}
  %0 = paff.reduce %a : !w -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @too_few_corrections(%a: !e) {
  // expected-error @below {{with the offset, a coefficient may reach 51, but must stay below 2^1 p = 26}}
  %0 = paff.correct %a plus 0 from 1 to 0 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @the_corrections_overflow(%a: !e) {
  // expected-error @below {{a coefficient may reach 2^63.70, but must stay below 2^63}}
  %0 = paff.correct %a plus 0 from 60 to 0 : !e -> !e
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!w = !paff.wide<#s>
func.func private @the_low_word_overflows(%a: !w {modarith.bound = #modarith<ints [9, 0, 1610612736]>}) {
  // expected-error @below {{a word may reach 2^63.58, but must stay below 2^63}}
  %0 = modarith.add %a, %a : !w
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @to_integer(%a: !e {modarith.bound = #modarith<ints [52, 0]>}) {
  // expected-error @below {{the input must be reduced (coefficients in [0, 51]), but has only coefficients in [0, 52]}}
  %0 = paff.to_integer %a : !e -> !modarith.secret<100>
  return
}

// -----
// An offset has 63 bits, and these words have 128.
#s = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 64, socle = 3, reduce = end>
!w = !paff.wide<#s>
func.func private @the_offset_overflows(%a: !w {modarith.bound = #modarith<ints [0, 0x700000000000000000000000000000000, 1]>}) {
  // expected-error @below {{the offset of paff.incomplete_reduce may reach 2^64.00, but must stay below 2^63}}
  %0 = paff.reduce %a : !w -> !paff.poly<#s>
  return
}

// -----
// Where the rounded numbers are equal, the refusal says what is over.
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @barely_unreduced(%a: !e {modarith.bound = #modarith<ints [4086122042, 0]>}) {
  // expected-error @below {{has only coefficients in [0, 2^31.93], where entry 0 of the bound is too large by 2}}
  %0 = paff.to_integer %a : !e -> !modarith.secret<128>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func private @barely_past_a_contract(%a: !e {modarith.bound = #modarith<ints [4086122041, 0]>}) -> !e {
  // expected-error @below {{has only coefficients in [0, 2^31.93], where entry 0 of the bound is too large by 1}}
  return %a : !e
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
!e = !paff.poly<#s>
func.func @barely_past_an_invariant(%a: !e, %n: i64) {
  %one = modarith.constant 1 : !e
  // expected-error @below {{it has only coefficients in [0, 2^31.93], where entry 0 of the bound is too large by 1}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !e : i64 {
    %next = modarith.add %x, %one : !e
    scf.yield %next : !e
  }
  return
}

// -----
// What `modarith` has for extension fields.

// expected-error @below {{X^4 - 3 is reducible modulo 7: 4 divides the degree, but not p - 1}}
!f = !modarith.elem<7, degree = 4, nonresidue = 3>

// -----
// expected-error @below {{an extension of GF(13) needs a degree from 2 to 128 and a nonresidue in [1, p), not 256 and 2}}
!f = !modarith.elem<13, degree = 256, nonresidue = 2>

// -----
func.func @digits(%e: !modarith.ptr, %n: i64) {
  // expected-error @below {{needs an extension field}}
  %0 = modarith.read_digits %n at %e, %n, %n for !modarith.elem<13> : !modarith.secret<4>
  return
}

// -----
func.func @digits(%e: !modarith.ptr, %n: i64) {
  // expected-error @below {{needs a secret integer of 36 bits}}
  %0 = modarith.read_digits %n at %e, %n, %n for !modarith.elem<13, degree = 2, nonresidue = 2> : !modarith.secret<8>
  return
}

// -----
!w = !paff.wide<#paff.system<p = 13, degree = 2, nonresidue = 2, word = 32, socle = 2, reduce = end>>
func.func @digits(%e: !modarith.ptr, %n: i64) {
  // expected-error @below {{cannot be for the wide type}}
  %0 = modarith.read_digits %n at %e, %n, %n for !w : !modarith.secret<36>
  return
}
