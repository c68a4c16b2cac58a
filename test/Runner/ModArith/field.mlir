// The ops of a prime field: as they are written, and lowered through each representation.
// RUN: %systems %s 'full words|P-256' | %answers ask - > %t
// RUN: pmns-opt %t --split-input-file --interpret='calls trials=1' | %answers check %t

// DEFINE: %{dialect} =
// DEFINE: %{only} = system
// DEFINE: %{lanes} = 1
// DEFINE: %{shape} =
// DEFINE: %{ask} = %systems %s '#%{dialect}.*%{only}' | %answers ask - --lanes %{lanes} --draws 2 > %t
// DEFINE: %{interpreted} = pmns-opt %t --split-input-file --%{dialect}-plan --%{dialect}-to-limb \
// DEFINE:   --interpret='calls trials=1 lanes=%{lanes}' | %answers check %t
// DEFINE: %{executed} = pmns-opt %t --split-input-file --%{dialect}-pipeline='lanes=%{lanes} %{shape}' \
// DEFINE:   | %answers execute %t --lanes %{lanes}

// REDEFINE: %{shape} = target=avx2
// REDEFINE: %{dialect} = mont
// RUN: %{ask} && %{interpreted} %if host-avx2 %{ && %{executed} %}
// REDEFINE: %{dialect} = pmns
// RUN: %{ask} && %{interpreted} %if host-avx2 %{ && %{executed} %}
// REDEFINE: %{dialect} = rns
// RUN: %{ask} && %{interpreted} %if host-avx2 %{ && %{executed} %}
// REDEFINE: %{dialect} = paff
// RUN: %{ask} && %{interpreted} %if host-avx2 %{ && %{executed} %}

// Side by side.
// REDEFINE: %{lanes} = 4
// RUN: %if host-avx2 %{ %{ask} && %{executed} %}
// REDEFINE: %{dialect} = pmns
// RUN: %if host-avx2 %{ %{ask} && %{executed} %}
// REDEFINE: %{dialect} = mont
// REDEFINE: %{only} = radix = 2
// RUN: %if host-avx2 %{ %{ask} && %{executed} %}

// Abreast.
// REDEFINE: %{shape} = target=avx2 abreast
// RUN: %systems %s 'radix = 24' | %answers ask - > %t %if host-avx2 %{ && %{executed} %}

// With a 52-bit multiplier, side by side and then packed.
// REDEFINE: %{lanes} = 8
// REDEFINE: %{shape} = target=avx512-ifma
// REDEFINE: %{dialect} = rns
// REDEFINE: %{only} = width = 5
// RUN: %if host-avx512-ifma %{ %{ask} && %{executed} %}
// REDEFINE: %{lanes} = 1
// REDEFINE: %{shape} = target=avx512-ifma packed
// RUN: %if host-avx512-ifma %{ %{ask} && %{executed} %}
// REDEFINE: %{dialect} = pmns
// REDEFINE: %{only} = \s.*phi_bits = 52
// RUN: %if host-avx512-ifma %{ %{ask} && %{executed} %}

// SYSTEM: full words, with a prime so low that many integers of its width are above it
#s = #mont.system<p = 170141183460469231731687303715884105757, radix = 64, limbs = 2>
!f = !modarith.elem<170141183460469231731687303715884105757>
!integer = !modarith.secret<128>

// SYSTEM: limbs with room to spare
#s = #mont.system<p = 618970019642690137449562111, radix = 24, limbs = 4>
!f = !modarith.elem<618970019642690137449562111>

// SYSTEM: a special prime, whose elements have no factor
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
!f = !modarith.elem<170141183460469231731687303715884105727>

// SYSTEM: P-256, a special prime whose elements have one
#s = #mont.system<p = 115792089210356248762697446949407573530086143415290314195533631308867097853951, radix = 29, limbs = 9, solinas>
!f = !modarith.elem<115792089210356248762697446949407573530086143415290314195533631308867097853951>

// SYSTEM: polynomials in integers
#s = #pmns.system<p = 618970019642690137449562111, gamma = 35184372088832, E = [-2, 0, 1],
    G = [[-1, 17592186044416], [-35184372088832, 1]], phi_bits = 64, delta = 5, random_bits = 2>
!f = !modarith.elem<618970019642690137449562111>
!random = !modarith.secret<16>

// SYSTEM: polynomials for a 52-bit multiplier
#s = #pmns.system<p = 618970019642690137449562111, gamma = 35184372088832, E = [-2, 0, 1],
    G = [[-1, 17592186044416], [-35184372088832, 1]], phi_bits = 52, delta = 5>
!f = !modarith.elem<618970019642690137449562111>

// SYSTEM: polynomials in split doubles
#s = #pmns.system<p = 618970019642690137449562111, gamma = 35184372088832, E = [-2, 0, 1],
    G = [[-1, 17592186044416], [-35184372088832, 1]], phi_bits = 0, split_bits = 50, delta = 17>
!f = !modarith.elem<618970019642690137449562111>

// SYSTEM: polynomials that a table reduces
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1],
    G = [[-2147483648, 1], [-1, 1073741824]], phi_bits = 0, split_bits = 31, wrap = table>
!f = !modarith.elem<2305843009213693951>

// SYSTEM: residues in two bases
#s = #rns.system<p = 170141183460469231731687303715884105727, width = 52, first = [1, 3, 5], second = [9, 15, 17],
    montgomery(bajard_imbert, kawamura)>
!f = !modarith.elem<170141183460469231731687303715884105727>

// SYSTEM: lazy residues
#s = #rns.system<p = 618970019642690137449562111, width = 50, first = [113, 117], second = [161, 233], lazy>
!f = !modarith.elem<618970019642690137449562111>

// SYSTEM: residues in a single base
#s = #rns.system<p = 4951741267695715077823922399, width = 23, first = [1, 15], second = [3, 5, 7], sbmm>
!f = !modarith.elem<4951741267695715077823922399>

// SYSTEM: one coefficient
#s = #paff.system<p = 18446744069414584321, degree = 1, nonresidue = 0, word = 64, socle = 1, reduce = end>
!f = !modarith.elem<18446744069414584321>

// FUNCTIONS
!bit = !modarith.secret<1>
module attributes {modarith.representation = #s} {

// The caller encodes every operand and decodes every result, so this tests those two alone.
// MEANS: a
func.func private @conversions(%a: !f) -> !f {
  return %a : !f
}

// MEANS: x, a[0]
func.func private @integers(%x: !integer, %a: !f) -> (!f, !integer) {
  %0 = modarith.encode %x : !integer -> !f
  %1 = modarith.decode %a : !f -> !integer
  return %0, %1 : !f, !integer
}

// MEANS: a + b, a - b, -a, a + 1000003
func.func private @sums(%a: !f, %b: !f) -> (!f, !f, !f, !f) {
  %constant = modarith.constant 1000003 : !f
  %0 = modarith.add %a, %b : !f
  %1 = modarith.sub %a, %b : !f
  %2 = modarith.neg %a : !f
  %3 = modarith.add %a, %constant : !f
  return %0, %1, %2, %3 : !f, !f, !f, !f
}

// A large factor becomes a product.
// MEANS: 3 * a, -7 * a, (2**31 - 1) * a, -2**31 * a
func.func private @multiples(%a: !f) -> (!f, !f, !f, !f) {
  %0 = modarith.scale %a by 3 : !f
  %1 = modarith.scale %a by -7 : !f
  %2 = modarith.scale %a by 2147483647 : !f
  %3 = modarith.scale %a by -2147483648 : !f
  return %0, %1, %2, %3 : !f, !f, !f, !f
}

// MEANS: a * b, a * a, a * 2**60, a * b
func.func private @products(%a: !f, %b: !f) -> (!f, !f, !f, !f) {
  %constant = modarith.constant 1152921504606846976 : !f
  %0 = modarith.mul %a, %b : !f
  %1 = modarith.square %a : !f
  %2 = modarith.mul %a, %constant : !f
  %3 = modarith.mul_base %a, %b : !f
  return %0, %1, %2, %3 : !f, !f, !f, !f
}

// MEANS: a if bit else b, b if bit else a, a if bit else b
func.func private @choices(%bit: !bit, %a: !f, %b: !f) -> (!f, !f, !f) {
  %0 = modarith.select %bit, %a, %b : !bit, !f
  %1:2 = modarith.swap %bit, %a, %b : !bit, !f
  return %0, %1#0, %1#1 : !f, !f, !f
}

// MEANS: [0, 1000003, 2**60, 0][index]
func.func private @table(%index: !modarith.secret<2>) -> !f {
  %table = modarith.table [0, 1000003, 1152921504606846976] of !f
  %0 = modarith.lookup %table[%index] among 3 : !modarith.secret<2> -> !f
  return %0 : !f
}

// MEANS: a
func.func private @randomize(%a: !f, %random: !random) -> !f {
  %0 = modarith.randomize %a, %random : !f, !random
  return %0 : !f
}
}
