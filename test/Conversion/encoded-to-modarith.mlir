// RUN: pmns-opt %s --split-input-file --encoded-to-modarith --verify-diagnostics | FileCheck %s --implicit-check-not='{{pmns|mont|rns|paff}}.' --implicit-check-not='modarith.{{bound|inserted|invariant}}'

#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, random_bits = 2>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
!long = !pmns.long<#s>

// CHECK: !fe = !modarith.elem<19>
// CHECK-LABEL: func @reductions_vanish
// CHECK-SAME:  (%[[A:.*]]: !fe, %[[B:.*]]: !fe, %[[Z:.*]]: !modarith.secret<16>)
// CHECK-NEXT:  %[[AB:.*]] = modarith.mul %[[A]], %[[B]]
// CHECK-NEXT:  %[[AA:.*]] = modarith.square %[[A]]
// CHECK-NEXT:  %[[D:.*]] = modarith.sub %[[AB]], %[[AA]] : !fe
// CHECK-NEXT:  %[[R:.*]] = modarith.randomize %[[D]], %[[Z]]
// CHECK-NEXT:  modarith.decode %[[R]]
func.func @reductions_vanish(%a: !poly, %b: !poly, %z: !modarith.secret<16>) -> !modarith.secret<5> {
  %ab = pmns.toeplitz_mul %a, %b : !poly -> !wide
  %long = pmns.poly_square %a : !poly -> !long
  %aa = pmns.external_reduce %long : !long -> !wide
  %d = modarith.sub %ab, %aa {modarith.inserted} : !wide
  %s = pmns.internal_reduce %d : !wide -> !poly
  %t = pmns.exact_reduce %s : !poly -> !poly
  %r = pmns.randomize %t, %z : !poly, !modarith.secret<16>
  %x = pmns.to_integer %r : !poly -> !modarith.secret<5>
  return %x : !modarith.secret<5>
}

// -----

!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
!p = !modarith.ptr<!l, bound = [200, 0, 0, 0]>

// CHECK: !fe = !modarith.elem<101>
// CHECK-LABEL: func private @contracts_vanish
// CHECK-SAME:  (%[[X:.*]]: !fe, %{{.*}}: !modarith.ptr<!fe>)
// CHECK-NEXT:  %[[S:.*]] = modarith.add %[[X]], %[[X]]
// CHECK-NEXT:  %[[W:.*]] = modarith.add %[[S]], %[[X]]
// CHECK-NEXT:  %[[D:.*]] = modarith.sub %[[W]], %[[X]]
// CHECK-NEXT:  modarith.scale %[[D]] by 3
func.func private @contracts_vanish(%x: !l {modarith.bound = #modarith<ints [200, 0, 0, 0]>}, %place: !p) {
  %s = mont.add %x, %x : !l
  %w = mont.add_wrap %s, %x words 1 : !l
  %d = mont.sub %w, %x plus 2 : !l
  %t = mont.scale %d by 3 : !l
  modarith.store %t, %place : !l in !p
  return
}

// 2^64 is 79 modulo 101, and 78 * 79 is 1.
// CHECK-LABEL: func @limbs_lack_the_factor
// CHECK-NEXT:  %[[X:.*]] = modarith.encode
// CHECK-NEXT:  %[[C:.*]] = modarith.constant 78
// CHECK-NEXT:  modarith.mul %[[X]], %[[C]]
func.func @limbs_lack_the_factor(%x: !modarith.secret<7>) -> !l {
  %r = mont.from_integer %x : !modarith.secret<7> -> !l
  return %r : !l
}

// -----

#s = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>
!poly = !paff.poly<#s>
!wide = !paff.wide<#s>

// CHECK-LABEL: func @extension
// CHECK-NEXT:  %[[W:.*]] = modarith.mul_base %arg0, %arg1
// CHECK-NEXT:  %[[F:.*]] = modarith.frobenius %[[W]] power 2
// CHECK-NEXT:  %[[C:.*]] = modarith.constant 5
// CHECK-NEXT:  modarith.mul %[[F]], %[[C]]
func.func @extension(%a: !poly, %b: !poly) -> !poly {
  %w = paff.base_product %a, %b : !poly -> !wide
  %i = paff.incomplete_reduce %w plus 0 steps 1 : !wide -> !wide
  %r = paff.barrett %i : !wide -> !poly
  %f = paff.frobenius %r power 2 : !poly -> !poly
  %s = paff.scale %f by 5 : !poly -> !poly
  return %s : !poly
}

// -----

#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!value = !rns.value<#s>
!wide = !rns.wide<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// CHECK-LABEL: func @steps_of_a_reduction
// CHECK-NEXT:  %[[S:.*]] = modarith.mul %arg0, %arg1
// CHECK-NEXT:  return %[[S]]
func.func @steps_of_a_reduction(%a: !value, %b: !value) -> !value {
  %s = rns.mul %a, %b : (!value, !value) -> !wide
  %t1 = rns.quotient %s : (!wide) -> !base1
  %t2 = rns.extend bajard_imbert %t1 : (!base1) -> !base2
  %w2 = rns.divide %s, %t2 : (!wide, !base2) -> !base2
  %w1 = rns.extend kawamura %w2 : (!base2) -> !base1
  %r = rns.join %w1, %w2 : (!base1, !base2) -> !value
  return %r : !value
}

// -----

#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>

func.func @joins_a_quotient(%s: !rns.wide<#s>) -> !rns.value<#s> {
  %t1 = rns.quotient %s : (!rns.wide<#s>) -> !rns.half<#s, 1>
  %t2 = rns.extend kawamura %t1 : (!rns.half<#s, 1>) -> !rns.half<#s, 2>
  %u1 = rns.extend kawamura %t2 : (!rns.half<#s, 2>) -> !rns.half<#s, 1>
  // expected-error @below {{stands for no element: its second operand must come from rns.divide}}
  %r = rns.join %u1, %t2 : (!rns.half<#s, 1>, !rns.half<#s, 2>) -> !rns.value<#s>
  return %r : !rns.value<#s>
}
