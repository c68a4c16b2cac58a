// Values survive each shared pass. Each run shows first that its pass has changed something.
// RUN: %answers ask %s --draws 2 > %t
// DEFINE: %{passes} =
// DEFINE: %{before} =
// DEFINE: %{shape} =
// DEFINE: %{survives} = pmns-opt %t %{before} -o %t.before && pmns-opt %t.before %{passes} -o %t.after && \
// DEFINE:   not cmp -s %t.before %t.after && pmns-opt %t.after --interpret='calls trials=1 %{shape}' | %answers check %t

// REDEFINE: %{passes} = --canonicalize
// RUN: %{survives}
// REDEFINE: %{passes} = --type-pointers
// RUN: %{survives}
// REDEFINE: %{passes} = --pack-products
// REDEFINE: %{shape} = lanes=4
// RUN: %{survives}

// From here on, the interpreter also checks each value against its proved bound.
// REDEFINE: %{shape} =
// REDEFINE: %{before} = --type-pointers --modarith-to-mont --modarith-to-rns
// REDEFINE: %{passes} = --delay-reductions --plan-reductions=fuse=false
// RUN: %{survives}
// REDEFINE: %{passes} = --plan-reductions='fuse=false contracts=false'
// RUN: %{survives}

// REDEFINE: %{before} = --mont-plan=with=rns
// REDEFINE: %{passes} = --outline-products=copies=2
// RUN: %{survives}
// REDEFINE: %{before} = --mont-plan=with=rns --outline-products=packed
// REDEFINE: %{passes} = --outline-sums=most=0
// RUN: %{survives}
// REDEFINE: %{passes} = --interleave-reductions
// RUN: %{survives}

// The whole way to registers, with buffers placed and copies shared.
// REDEFINE: %{passes} = --outline-sums=most=0 --encoded-to-limb
// REDEFINE: %{shape} = through=word target=avx2
// RUN: %{survives}
// REDEFINE: %{passes} = --interleave-reductions --encoded-to-limb=packed
// REDEFINE: %{shape} = through=word target=avx512-ifma
// RUN: %{survives}
// RUN: %if host-avx2 %{ pmns-opt %t --mont-pipeline='with=rns target=avx2' | %answers execute %t %}

#mont = #mont.system<p = 21888242871839275222246405745257275088696311157297823662689037894645226208583, radix = 64, limbs = 4>
#rns = #rns.system<p = 618970019642690137449562111, width = 50, first = [113, 117], second = [161, 233], lazy>
!f = !modarith.elem<21888242871839275222246405745257275088696311157297823662689037894645226208583>
!r = !modarith.elem<618970019642690137449562111>
module attributes {modarith.representation = [#mont, #rns]} {

// MEANS: a - b, a + b, -b, -12 * a, a * a, a * 0
func.func private @identities(%a: !f, %b: !f) -> (!f, !f, !f, !f, !f, !f) {
  %zero = modarith.constant 0 : !f
  %three = modarith.constant 3 : !f
  %minus = modarith.sub %zero, %b : !f
  %0 = modarith.add %minus, %a : !f
  %1 = modarith.sub %a, %minus : !f
  %minus_six = modarith.scale %three by -2 : !f
  %twice = modarith.add %a, %a : !f
  %2 = modarith.mul %minus_six, %twice : !f
  %3 = modarith.mul %a, %a : !f
  %4 = modarith.sub %3, %3 : !f
  return %0, %1, %minus, %2, %3, %4 : !f, !f, !f, !f, !f, !f
}

// Three products share two reductions.
// MEANS: a * c - b * d, a * d + b * c
func.func private @karatsuba(%a: !f, %b: !f, %c: !f, %d: !f) -> (!f, !f) {
  %low = modarith.mul %a, %c : !f
  %high = modarith.mul %b, %d : !f
  %ab = modarith.add %a, %b : !f
  %cd = modarith.add %c, %d : !f
  %middle = modarith.mul %ab, %cd : !f
  %real = modarith.sub %low, %high : !f
  %part = modarith.sub %middle, %low : !f
  %imaginary = modarith.sub %part, %high : !f
  return %real, %imaginary : !f, !f
}

func.func private @scaled_product(%a: !f, %b: !f) -> !f {
  %0 = modarith.mul %a, %b : !f
  %1 = modarith.scale %0 by -1000 : !f
  return %1 : !f
}

// Values cross calls, a loop and an array.
// MEANS: (a + b)**8 * b**7, -1000 * (a * b + b * b)
func.func private @crossings(%a: !f, %b: !f) -> (!f, !f) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %place = modarith.alloca 1 of !f
  %sum = modarith.add %a, %b : !f
  modarith.store %sum, %place : !f
  scf.for %i = %zero to %three step %one : i64 {
    %x = modarith.load %place : !f
    %square = modarith.square %x : !f
    %next = modarith.mul %square, %b : !f
    modarith.store %next, %place : !f
  }
  %0 = modarith.load %place : !f
  %ab = call @scaled_product(%a, %b) : (!f, !f) -> !f
  %bb = call @scaled_product(%b, %b) : (!f, !f) -> !f
  %1 = modarith.add %ab, %bb : !f
  return %0, %1 : !f, !f
}

// Five independent products, and then a store that the next product must see.
// MEANS: a * b * a * c - b * c * a * a + 1000 * b**4, (a * b)**2
func.func private @independent(%a: !r, %b: !r, %c: !r) -> (!r, !r) {
  %place = modarith.alloca 1 of !r
  modarith.store %c, %place : !r
  %0 = modarith.mul %a, %b : !r
  %1 = modarith.mul %a, %c : !r
  %2 = modarith.mul %b, %c : !r
  %3 = modarith.square %a : !r
  %4 = modarith.square %b : !r
  %5 = modarith.mul %0, %1 : !r
  %6 = modarith.mul %2, %3 : !r
  %7 = modarith.square %4 : !r
  %8 = modarith.scale %7 by 1000 : !r
  %9 = modarith.sub %5, %6 : !r
  %10 = modarith.add %9, %8 : !r
  modarith.store %0, %place : !r
  %11 = modarith.load %place : !r
  %12 = modarith.square %11 : !r
  return %10, %12 : !r, !r
}
}
