// RUN: %systems %s | %answers ask - --draws 3 > %t
// DEFINE: %{plan} = pmns-opt %t --split-input-file --modarith-to-paff --canonicalize \
// DEFINE:   --plan-reductions='fuse=false contracts=false' --place-incomplete-reductions --verify-bounds
// RUN: %{plan} --encoded-to-limb --interpret='calls trials=1' | %answers check %t
// RUN: %{plan} --encoded-to-limb=packed --interpret='calls trials=1' | %answers check %t

// On this CPU.
// RUN: %systems %s 'lazy elements' | %answers ask - > %t
// RUN: %if host-avx2 %{ %{plan} --encoded-to-limb=packed --limb-to-llvm=target=avx2 | %answers execute %t %}

// ops.mlir trusts what the compiler says that each op means. This file asks Python's integers. The casts vanish
// once the field is converted, and the planner only brings results back to the reduced bound.

// SYSTEM: a tiny prime, with lazy elements
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!f = !modarith.elem<13, degree = 4, nonresidue = 2>
!pointer = !modarith.ptr<!paff.wide<#s>, bound = [2601, 0, 1]>

// SYSTEM: a prime that fills the word, and Karatsuba's method on a padded degree
#s = #paff.system<p = 4086122041, degree = 6, nonresidue = 37, word = 32, socle = 2, reduce = socle>
!f = !modarith.elem<4086122041, degree = 6, nonresidue = 37>

// SYSTEM: the 52-bit multiplier, and a large nonresidue
#s = #paff.system<p = 1125899906842597, degree = 3, nonresidue = 1125899906842594, word = 52, socle = 3,
    reduce = end>
!f = !modarith.elem<1125899906842597, degree = 3, nonresidue = 1125899906842594>

// SYSTEM: full words
#s = #paff.system<p = 2305843009213693951, degree = 3, nonresidue = 5, word = 64, socle = 2, reduce = end>
!f = !modarith.elem<2305843009213693951, degree = 3, nonresidue = 5>
!pointer = !modarith.ptr<!paff.wide<#s>, bound = [0x4000000000000000000000000000000, 0, 1]>

// FUNCTIONS
!e = !paff.poly<#s>
!w = !paff.wide<#s>
module attributes {modarith.representation = #s} {

// MEANS: a * b, a * a, a * b[0], a * b[0] - a * b
func.func private @products(%a: !f, %b: !f) -> (!f, !f, !f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %product = paff.product %x, %y : !e -> !w
  %0 = paff.reduce %product : !w -> !e
  %1 = paff.mul %x, %x : !e -> !e
  %base = paff.base_product %x, %y : !e -> !w
  %2 = paff.barrett %base : !w -> !e
  %difference = modarith.sub %base, %product : !w
  %lifted = paff.incomplete_reduce %difference plus 9 steps 4 : !w -> !w
  %3 = paff.barrett %lifted : !w -> !e
  %r:4 = builtin.unrealized_conversion_cast %0, %1, %2, %3 : !e, !e, !e, !e to !f, !f, !f, !f
  return %r#0, %r#1, %r#2, %r#3 : !f, !f, !f, !f
}

// MEANS: a - b, a**a.p, a**a.p**2, a * -36472996377170786403
func.func private @maps(%a: !f, %b: !f) -> (!f, !f, !f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %difference = modarith.sub %x, %y : !e
  %0 = paff.correct %difference plus 4 from 3 to 0 : !e -> !e
  %1 = paff.frobenius %x power 1 : !e -> !e
  %2 = paff.frobenius %x power 2 : !e -> !e
  %3 = paff.scale %x by -36472996377170786403 : !e -> !e
  %r:4 = builtin.unrealized_conversion_cast %0, %1, %2, %3 : !e, !e, !e, !e to !f, !f, !f, !f
  return %r#0, %r#1, %r#2, %r#3 : !f, !f, !f, !f
}

// A wide value is two arrays, which lie in a row.
// MEANS: a * b[0], b * a[0]
func.func private @memory(%a: !f, %b: !f) -> (!f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %one = arith.constant 1 : i64
  %first = modarith.alloca 2 of !w in !pointer
  %second = modarith.advance %first by %one of !w in !pointer
  %xy = paff.base_product %x, %y : !e -> !w
  %yx = paff.base_product %y, %x : !e -> !w
  modarith.store %xy, %first : !w in !pointer
  modarith.store %yx, %second : !w in !pointer
  %u = modarith.load %first : !w in !pointer
  %v = modarith.load %second : !w in !pointer
  %0 = paff.barrett %u : !w -> !e
  %1 = paff.barrett %v : !w -> !e
  %r:2 = builtin.unrealized_conversion_cast %0, %1 : !e, !e to !f, !f
  return %r#0, %r#1 : !f, !f
}
}
