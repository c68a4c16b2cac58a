// RUN: pmns-opt %s --split-input-file --verify-diagnostics --verify-bounds

// expected-error @below {{the word must have 32, 52 or 64 bits, not 16}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 16, socle = 4, reduce = end>

// -----
// expected-error @below {{a word of 52 bits needs an odd prime below 2^50, not 2305843009213693951}}
#s = #paff.system<p = 2305843009213693951, degree = 1, nonresidue = 0, word = 52, socle = 1, reduce = end>

// -----
// expected-error @below {{X^4 - 3 is reducible modulo 13: 3 = x^2 has a solution}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 3, word = 32, socle = 4, reduce = end>

// -----
// expected-error @below {{the socle must be from 1 to 64 and at most the degree, not 5}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 5, reduce = end>

// -----
// expected-error @below {{reduce must be end or socle, not never}}
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = never>

// -----
// expected-error @below {{X^4 - 3 is reducible modulo 7: 4 divides the degree, but not p - 1}}
!f = !modarith.elem<7, degree = 4, nonresidue = 3>

// -----
// expected-error @below {{an extension of GF(13) needs a degree from 2 to 128 and a nonresidue in [1, p), not 256 and 2}}
!f = !modarith.elem<13, degree = 256, nonresidue = 2>

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @four_products_need_algorithm_4(%a: !paff.poly<#s>) {
  %0 = paff.product %a, %a : !paff.poly<#s> -> !paff.wide<#s>
  // expected-error @below {{the input must be in [0, p 2^32), but has coefficients in [0, 2^65.86]}}
  %1 = paff.barrett %0 : !paff.wide<#s> -> !paff.poly<#s>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @one_step_is_too_few(%a: !paff.poly<#s>) {
  %0 = paff.product %a, %a : !paff.poly<#s> -> !paff.wide<#s>
  // expected-error @below {{need an offset of 0 and 2 steps, not 0 and 1}}
  %1 = paff.incomplete_reduce %0 plus 0 steps 1 : !paff.wide<#s> -> !paff.wide<#s>
  return
}

// -----
#s = #paff.system<p = 4086122041, degree = 4, nonresidue = 19, word = 32, socle = 4, reduce = end>
func.func @a_sum_overflows_the_multiplier(%a: !paff.poly<#s>) {
  %0 = modarith.add %a, %a : !paff.poly<#s>
  // expected-error @below {{an operand must have coefficients in [0, 2^31.93], but has only coefficients in [0, 2^32.93]}}
  %1 = paff.product %0, %a : !paff.poly<#s> -> !paff.wide<#s>
  return
}

// -----
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
func.func @a_difference_needs_an_offset(%a: !paff.poly<#s>, %b: !paff.poly<#s>) {
  %0 = modarith.sub %a, %b : !paff.poly<#s>
  // expected-error @below {{coefficients in [-51, 51], plus 3 p, may leave [0, 2^3 p)}}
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
func.func @toeplitz(%a: tensor<2xi64>) {
  // expected-error @below {{has no multiplier for 64 bits of 'i64'}}
  %0:2 = limb.toeplitz %a, %a, %a word 64 run 1 : tensor<2xi64>
  return
}

// -----
func.func @toeplitz(%a: vector<2xi64>) {
  // expected-error @below {{cannot be symmetric when packed}}
  %0:2 = limb.toeplitz %a, %a, %a word 32 run 1 {symmetric} : vector<2xi64>
  return
}

// -----
func.func @subtract(%a: tensor<2xf64>) {
  // expected-error @below {{needs integers}}
  %0 = limb.subtract_once %a, %a : tensor<2xf64>
  return
}
