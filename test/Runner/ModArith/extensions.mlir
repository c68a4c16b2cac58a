// The ops of an extension field: as they are written, split into coefficients, and held by PAFF.
// RUN: %systems %s | %answers ask - --draws 2 > %t
// RUN: pmns-opt %t --split-input-file --interpret='calls trials=1' | %answers check %t
// RUN: pmns-opt %t --split-input-file --split-extensions --interpret='calls trials=1' | %answers check %t
// RUN: %systems %s 'p = 103,' | %answers ask - > %t
// RUN: pmns-opt %t --mont-plan --encoded-to-limb --interpret='calls trials=1' | %answers check %t
// RUN: %systems %s '#paff' | %answers ask - --draws 2 > %t
// RUN: pmns-opt %t --split-input-file --paff-plan --encoded-to-limb --interpret='calls trials=1' | %answers check %t
// RUN: %if host-x86-64 %{ pmns-opt %t --split-input-file --paff-pipeline | %answers execute %t %}

// SYSTEM: complex numbers
#s = #mont.system<p = 103, radix = 64, limbs = 1>
#karatsuba = 2
!f = !modarith.elem<103, degree = 2, nonresidue = 102>
!base = !modarith.elem<103>
!pair = !modarith.elem<103, degree = 2, nonresidue = 102>

// SYSTEM: a level of three on a level of two, both by Karatsuba's method
#s = #mont.system<p = 2305843009213693951, radix = 64, limbs = 1>
#karatsuba = 2
!f = !modarith.elem<2305843009213693951, degree = 6, nonresidue = 37>
!base = !modarith.elem<2305843009213693951>

// SYSTEM: Karatsuba's method on the top level only
#s = #mont.system<p = 101, radix = 64, limbs = 1>
#karatsuba = 4
!f = !modarith.elem<101, degree = 4, nonresidue = 2>
!base = !modarith.elem<101>

// SYSTEM: the schoolbook method
#s = #mont.system<p = 101, radix = 64, limbs = 1>
#karatsuba = 0
!f = !modarith.elem<101, degree = 5, nonresidue = 2>
!base = !modarith.elem<101>

// SYSTEM: not split
#s = #paff.system<p = 2147483647, degree = 3, nonresidue = 5, word = 32, socle = 3, reduce = end>
#karatsuba = 2
!f = !modarith.elem<2147483647, degree = 3, nonresidue = 5>

// SYSTEM: not split, in full words
#s = #paff.system<p = 2305843009213693951, degree = 2, nonresidue = 3, word = 64, socle = 2, reduce = end>
#karatsuba = 2
!f = !modarith.elem<2305843009213693951, degree = 2, nonresidue = 3>

// FUNCTIONS
!bit = !modarith.secret<1>
module attributes {modarith.representation = #s, modarith.karatsuba = #karatsuba} {

// MEANS: a + b, a - b, -a, -3 * a + 100
func.func private @sums(%a: !f, %b: !f) -> (!f, !f, !f, !f) {
  %constant = modarith.constant 100 : !f
  %0 = modarith.add %a, %b : !f
  %1 = modarith.sub %a, %b : !f
  %2 = modarith.neg %a : !f
  %3 = modarith.scale %a by -3 : !f
  %4 = modarith.add %3, %constant : !f
  return %0, %1, %2, %4 : !f, !f, !f, !f
}

// MEANS: a * b, a * a, a * b[0]
func.func private @products(%a: !f, %b: !f) -> (!f, !f, !f) {
  %0 = modarith.mul %a, %b : !f
  %1 = modarith.square %a : !f
  %2 = modarith.mul_base %a, %b : !f
  return %0, %1, %2 : !f, !f, !f
}

// MEANS: a**a.p, a**a.p**2
func.func private @frobenius(%a: !f) -> (!f, !f) {
  %0 = modarith.frobenius %a power 1 : !f
  %1 = modarith.frobenius %a power 2 : !f
  return %0, %1 : !f, !f
}

// MEANS: a[0], a[1]
func.func private @coefficients(%a: !f) -> (!base, !base) {
  %0 = modarith.coefficient %a[0] : !f -> !base
  %1 = modarith.coefficient %a[1] : !f -> !base
  return %0, %1 : !base, !base
}

// MEANS: [low[0], high[0]]
func.func private @from_coefficients(%low: !base, %high: !base) -> !pair {
  %0 = modarith.from_coefficients %low, %high : (!base, !base) -> !pair
  return %0 : !pair
}

// Each coefficient starts a word of the integer, and may be above p.
// MEANS: [104, 127]
func.func private @constant_integer() -> !pair {
  %integer = modarith.constant 545460846696 : !modarith.secret<39>
  %0 = modarith.encode %integer : !modarith.secret<39> -> !pair
  return %0 : !pair
}

// MEANS: [a, b][bit], [b, a][bit], [5, 7][bit]
func.func private @memory(%a: !f, %b: !f, %bit: !bit) -> (!f, !f, !f) {
  %one = arith.constant 1 : i64
  %array = modarith.alloca 2 of !f
  %next = modarith.advance %array by %one of !f
  modarith.store %a, %array : !f
  modarith.store %b, %next : !f
  %0 = modarith.lookup %array[%bit] among 2 : !bit -> !f
  %loaded = modarith.load %next : !f
  %1 = modarith.select %bit, %a, %loaded : !bit, !f
  %table = modarith.table [5, 7] of !f
  %2 = modarith.lookup %table[%bit] among 2 : !bit -> !f
  return %0, %1, %2 : !f, !f, !f
}
}
