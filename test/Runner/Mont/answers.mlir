// RUN: %systems %s | %answers ask - --draws 3 > %t
// DEFINE: %{to-limb} = pmns-opt --split-input-file --modarith-to-mont --canonicalize \
// DEFINE:   --plan-reductions='fuse=false contracts=false' --verify-bounds --encoded-to-limb
// RUN: %{to-limb} %t --interpret='calls trials=1' | %answers check %t

// On this CPU.
// RUN: %systems %s 'BN254' | %answers ask - > %t
// RUN: %if host-avx2 %{ %{to-limb} %t --limb-to-llvm=target=avx2 | %answers execute %t %}
// RUN: %systems %s 'unsigned limbs' | %answers ask - --lanes 8 > %t
// RUN: %if host-avx512-ifma %{ %{to-limb} %t --limb-to-llvm='target=avx512-ifma lanes=8' \
// RUN:   | %answers execute %t --lanes 8 %}

// The other files here trust what the compiler says that each op means. This one asks Python's integers. The
// casts vanish once the field is converted, and the planner only brings results back to the reduced bound.

// SYSTEM: BN254 in full words, with room for lazy sums
#s = #mont.system<p = 21888242871839275222246405745257275088696311157297823662689037894645226208583, radix = 64,
    limbs = 4>
!f = !modarith.elem<21888242871839275222246405745257275088696311157297823662689037894645226208583>
!full = !mont.limbs<#s>
!roomy = !mont.limbs<#s>

// SYSTEM: a full word with no spare bit
#s = #mont.system<p = 18446744073709551557, radix = 64, limbs = 1>
!f = !modarith.elem<18446744073709551557>
!full = !mont.limbs<#s>
#n = 1 : i32

// SYSTEM: 2^255 - 19 by its form, in full words
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 64,
    limbs = 4, solinas>
!f = !modarith.elem<57896044618658097711785492504343953926634992332820282019728792003956564819949>
!full = !mont.limbs<#s>
#n = 4 : i32

// SYSTEM: 2^127 - 1 in lazy limbs for the 52-bit multiplier
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3>
!f = !modarith.elem<170141183460469231731687303715884105727>
#offset = 2

// SYSTEM: narrow lazy limbs
#s = #mont.system<p = 78551672112789411833022577315290546060373031, radix = 26, limbs = 6>
!f = !modarith.elem<78551672112789411833022577315290546060373031>
#offset = 2

// SYSTEM: 2^130 - 5 by its form, in unsigned limbs
#s = #mont.system<p = 1361129467683753853853498429727072845819, radix = 52, limbs = 3, solinas>
!f = !modarith.elem<1361129467683753853853498429727072845819>
#offset = 0

// SYSTEM: the same in signed limbs
#s = #mont.system<p = 1361129467683753853853498429727072845819, radix = 27, limbs = 5, solinas>
!f = !modarith.elem<1361129467683753853853498429727072845819>
#offset = 0

// SYSTEM: P-256 by its form, which alone among these leaves a factor R
#s = #mont.system<p = 115792089210356248762697446949407573530086143415290314195533631308867097853951, radix = 29,
    limbs = 9, solinas>
!f = !modarith.elem<115792089210356248762697446949407573530086143415290314195533631308867097853951>
#offset = 0

// FUNCTIONS
!e = !mont.limbs<#s>
!w = !mont.wide<#s>
module attributes {modarith.representation = #s} {

// MEANS: a * b, a * a, a * a - a * b
func.func private @products(%a: !f, %b: !f) -> (!f, !f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %product = mont.product %x, %y : !e -> !w
  %square = mont.square %x : !e -> !w
  %difference = modarith.sub %square, %product : !w
  %0 = mont.redc %product : !w -> !e
  %1 = mont.redc %square : !w -> !e
  %2 = mont.redc %difference : !w -> !e
  %r:3 = builtin.unrealized_conversion_cast %0, %1, %2 : !e, !e, !e to !f, !f, !f
  return %r#0, %r#1, %r#2 : !f, !f, !f
}

// MEANS: a - b, -100 * a
func.func private @carries(%a: !f, %b: !f) -> (!f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %difference = modarith.sub %x, %y : !e
  %multiple = modarith.scale %x by -100 : !e
  %0 = mont.carry %difference plus #offset : !e -> !e
  %1 = mont.fold %multiple : !e -> !e
  %r:2 = builtin.unrealized_conversion_cast %0, %1 : !e, !e to !f, !f
  return %r#0, %r#1 : !f, !f
}

// MEANS: a * b, a * a
func.func private @fused(%a: !f, %b: !f) -> (!f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !full, !full
  %0 = mont.mul %x, %y : !full -> !full
  %1 = mont.mul %x, %x : !full -> !full
  %r:2 = builtin.unrealized_conversion_cast %0, %1 : !full, !full to !f, !f
  return %r#0, %r#1 : !f, !f
}

// MEANS: (a + b) * (a - b), 5 * a * b
func.func private @lazy_sums(%a: !f, %b: !f) -> (!f, !f) {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !roomy, !roomy
  %sum = mont.add %x, %y : !roomy
  %difference = mont.sub %x, %y plus 1 : !roomy
  %lazy = mont.mul %sum, %difference {lazy} : !roomy -> !roomy
  %0 = mont.fold %lazy : !roomy -> !roomy
  %product = mont.product %x, %y : !roomy -> !w
  %multiple = mont.scale %product by 5 : !w
  %1 = mont.redc %multiple : !w -> !roomy
  %r:2 = builtin.unrealized_conversion_cast %0, %1 : !roomy, !roomy to !f, !f
  return %r#0, %r#1 : !f, !f
}

// MEANS: a + b
func.func private @wrapped_sum(%a: !f, %b: !f) -> !f {
  %x, %y = builtin.unrealized_conversion_cast %a, %b : !f, !f to !e, !e
  %sum = mont.add_wrap %x, %y words #n : !e
  %0 = mont.fold %sum : !e -> !e
  %r = builtin.unrealized_conversion_cast %0 : !e to !f
  return %r : !f
}
}
