// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

// The system.

// expected-error @below {{p must be an odd prime, not 100}}
#s = #mont.system<p = 100, radix = 64, limbs = 1>

// -----
// expected-error @below {{p must be an odd prime, not 1}}
#s = #mont.system<p = 1, radix = 64, limbs = 1>

// -----
// expected-error @below {{the radix must be 64, 52, 32, or from 24 to 30, not 40}}
#s = #mont.system<p = 101, radix = 40, limbs = 1>

// -----
// expected-error @below {{radix 32 is for a prime below 2^32 in one limb, and not for a solinas system}}
#s = #mont.system<p = 4294967311, radix = 32, limbs = 1>

// -----
// expected-error @below {{radix 32 is for a prime below 2^32 in one limb, and not for a solinas system}}
#s = #mont.system<p = 101, radix = 32, limbs = 2>

// -----
// expected-error @below {{radix 32 is for a prime below 2^32 in one limb, and not for a solinas system}}
#s = #mont.system<p = 2147483647, radix = 32, limbs = 1, solinas>

// -----
!e = !mont.limbs<#mont.system<p = 101, radix = 32, limbs = 1>>
func.func @f(%a: !e) {
  // expected-error @below {{the radix must be 64, not 32}}
  %0 = mont.add_wrap %a, %a words 1 : !e
  return
}

// -----
// expected-error @below {{a 61-bit prime takes 2 or 3 limbs of 52 bits, not 1}}
#s = #mont.system<p = 2305843009213693951, radix = 52, limbs = 1>

// -----
// expected-error @below {{a 7-bit prime takes 1 or 2 limbs of 64 bits, not 3}}
#s = #mont.system<p = 101, radix = 64, limbs = 3>

// -----
// expected-error @below {{a product overflows: a limb may reach 2^63.17}}
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 30, limbs = 9>

// -----
// expected-error @below {{a solinas system of radix 64 takes no spare limb}}
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 3, solinas>

// -----
// expected-error @below {{p has no form that suits full words}}
#s = #mont.system<p = 1000000000000000000000000000057, radix = 64, limbs = 2, solinas>

// -----
// expected-error @below {{p has no form that suits limbs of 29 bits}}
#s = #mont.system<p = 1000000000000000000000000000057, radix = 29, limbs = 4, solinas>

// -----
// expected-error @below {{a 127-bit prime leaves the last of 6 limbs empty}}
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 6, solinas>

// -----
// expected-error @below {{expected 'radix'}}
#s = #mont.system<p = 101, limbs = 1, radix = 64>

// -----
// expected-error @below {{expected 'solinas'}}
#s = #mont.system<p = 101, radix = 64, limbs = 1, lazy>

// -----
// The ops' types and attributes.

#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @lazy_limbs_have_plain_sums(%a: !l) {
  // expected-error @below {{must be limbs or a wide value of radix 64}}
  %0 = mont.add %a, %a : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @lazy_limbs_have_plain_multiples(%a: !l) {
  // expected-error @below {{must be limbs or a wide value of radix 64}}
  %0 = mont.scale %a by 2 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @lazy_limbs_have_plain_differences(%a: !l) {
  // expected-error @below {{must be limbs of radix 64}}
  %0 = mont.sub %a, %a plus 2 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @lazy_limbs_do_not_wrap(%a: !l) {
  // expected-error @below {{must be limbs of radix 64}}
  %0 = mont.add_wrap %a, %a words 1 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @lazy_limbs_have_no_fused_product(%a: !l) {
  // expected-error @below {{must be limbs of radix 64}}
  %0 = mont.mul %a, %a : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @full_words_are_always_carried(%a: !l) {
  // expected-error @below {{must be lazy limbs}}
  %0 = mont.carry %a plus 0 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @only_wide_values_are_reduced(%a: !l) {
  // expected-error @below {{must be integer of 2n limbs}}
  %0 = "mont.redc"(%a) : (!l) -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func @negative_offset(%a: !l) {
  // expected-error @below {{attribute 'offset' failed to satisfy constraint}}
  %0 = mont.carry %a plus -1 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @negative_offset(%a: !l) {
  // expected-error @below {{attribute 'offset' failed to satisfy constraint}}
  %0 = mont.sub %a, %a plus -1 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @no_words(%a: !l) {
  // expected-error @below {{attribute 'words' failed to satisfy constraint}}
  %0 = mont.add_wrap %a, %a words 0 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @no_factor(%a: !l) {
  // expected-error @below {{attribute 'factor' failed to satisfy constraint}}
  %0 = mont.scale %a by 0 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @two_systems(%a: !l) {
  // expected-error @below {{mixes two systems}}
  %0 = mont.square %a : !l -> !mont.wide<#mont.system<p = 101, radix = 52, limbs = 1>>
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @long_integer(%x: !modarith.secret<8>) {
  // expected-error @below {{needs a secret integer of 7 bits}}
  %0 = mont.from_integer %x : !modarith.secret<8> -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @short_integer(%a: !l) {
  // expected-error @below {{needs a secret integer of 7 bits}}
  %0 = mont.to_integer %a : !l -> !modarith.secret<6>
  return
}

// -----
// Bounds on full words.

!l = !mont.limbs<#mont.system<p = 18446744073709551557, radix = 64, limbs = 1>>
func.func @no_spare_bit(%a: !l) {
  // expected-error @below {{the sum may reach 2^65.00, but must stay below 2^64}}
  %0 = mont.add %a, %a : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @modular_sum_of_a_lazy_one(%a: !l) {
  %0 = mont.add %a, %a : !l
  // expected-error @below {{a value may reach 200, but must stay below p = 101}}
  %1 = modarith.sub %a, %0 : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @fold(%a: !l) {
  %0 = mont.scale %a by 3 : !l
  // expected-error @below {{a value may reach 300, but must stay below 2p = 202}}
  %1 = mont.fold %0 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 9223372036854775783, radix = 64, limbs = 1>
func.func @redc(%a: !mont.limbs<#s>) {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  %1 = mont.scale %0 by 3 : !mont.wide<#s>
  // expected-error @below {{but must stay below p R}}
  %2 = mont.redc %1 : !mont.wide<#s> -> !mont.limbs<#s>
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @difference(%a: !l) {
  %0 = mont.add %a, %a : !l
  // expected-error @below {{as low as -200, which an offset of 1 p leaves negative: it needs 2 p}}
  %1 = mont.sub %a, %0 plus 1 : !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 18446744073709551557, radix = 64, limbs = 1>>
func.func @lazy_product(%a: !l) {
  // expected-error @below {{but must stay below R}}
  %0 = mont.mul %a, %a {lazy} : !l -> !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>>
func.func @wrapping(%a: !l) {
  // expected-error @below {{the reduced sum may reach 2^128.00, but must stay below 2^64}}
  %0 = mont.add_wrap %a, %a words 1 : !l
  return
}

// -----
// Modulo 2^62 - 2^28 - 17, a product is folded once more than a multiple is, and so ends smaller.
!l = !mont.limbs<#mont.system<p = 4611686018158952431, radix = 64, limbs = 1, solinas>>
func.func @multiple(%a: !l) {
  %0 = mont.mul %a, %a : !l -> !l
  %1 = mont.scale %0 by 3 : !l
  %2 = modarith.scale %a by 1073741824 : !l
  // expected-error @below {{the sum may reach 2^64.17, but must stay below 2^64}}
  %3 = mont.scale %2 by 3 : !l
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2>
!l = !mont.limbs<#s>
#larger = #modarith<ints [170141183460469231731687303715884105729, 0, 0, 0]>
func.func private @factor(%a: !l {modarith.bound = #larger}, %b: !l) {
  // expected-error @below {{a value may reach 2^127.00, but must stay below R - p = 2^127.00}}
  %0 = mont.mul %a, %b : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @lifted(%a: !l) {
  // expected-error @below {{the sum may reach 2^64.66, but must stay below 2^64}}
  %0 = mont.sub %a, %a plus 288230376151711744 : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!w = !mont.wide<#s>
func.func private @wide_sum(%a: !w {modarith.bound = #modarith<ints [170141183460469231731687303715884105728, 0, 0, 0]>}) {
  // expected-error @below {{the sum may reach 2^128.00, but must stay below 2^128}}
  %0 = mont.add %a, %a : !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!w = !mont.wide<#s>
func.func private @wide_modular_sum(%a: !w {modarith.bound = #modarith<ints [1863121151444664713216, 0, 0, 0]>}) {
  // expected-error @below {{a value may reach 2^70.66, but must stay below p R = 2^70.66}}
  %0 = modarith.add %a, %a : !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func @words(%a: !l) {
  // expected-error @below {{the system has 1 words, not 2}}
  %0 = mont.add_wrap %a, %a words 2 : !l
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
!l = !mont.limbs<#s>
func.func private @span(%a: !l {modarith.bound = #modarith<ints [340282366920938463463374607431768211454, 0, 0, 0]>}) {
  // expected-error @below {{a value may reach 2^128.00, but must stay below m = 2^128.00}}
  %0 = modarith.add %a, %a : !l
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
!w = !mont.wide<#s>
func.func private @wide_span(%a: !w {modarith.bound = #modarith<ints [115792089237316195423570985008687907852589419931798687112530834793049593217024, 0, 0, 0]>}) {
  // expected-error @below {{a value may reach 2^256.00, but must stay below m R = 2^256.00}}
  %0 = modarith.neg %a : !w
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
!w = !mont.wide<#s>
func.func private @wide_multiple(%a: !w {modarith.bound = #modarith<ints [1, 0, 0, 0]>}) {
  // expected-error @below {{a wide value cannot be scaled by more than 16}}
  %0 = modarith.scale %a by 17 : !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
func.func private @to_integer(%a: !l {modarith.bound = #modarith<ints [150, 0, 0, 0]>}) {
  // expected-error @below {{the input must be reduced (value in [0, 0.99 p], limbs in [0, 2^64.00]), but has only value in [0, 1.49 p]}}
  %0 = mont.to_integer %a : !l -> !modarith.secret<7>
  return
}

// -----
// Bounds on lazy limbs.

#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func private @sum(%a: !l {modarith.bound = #modarith<ints [0, 0, 4611686018427387904, 0]>}) {
  // expected-error @below {{a limb may reach 2^63.00, but must stay below 2^63}}
  %0 = modarith.add %a, %a : !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @unsigned(%a: !l {modarith.bound = #modarith<ints [0, 0, 0, 5]>}) {
  // expected-error @below {{a limb may be -5, but the multiplier is unsigned}}
  %0 = mont.product %a, %a : !l -> !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @factor(%a: !l {modarith.bound = #modarith<ints [0, 0, 6755399441055744, 0]>}) {
  // expected-error @below {{a limb of a factor may reach 2^52.58, but must stay below 2^52}}
  %0 = mont.square %a : !l -> !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 24, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @factor(%a: !l, %b: !l {modarith.bound = #modarith<ints [0, 0, 6442450944, 0]>}) {
  // expected-error @below {{a limb of a factor may reach 2^32.58, but must stay below 2^32}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
#s = #mont.system<p = 139984046386112763159840142535527767382602843577165595931249318810236991948760059086304843329475444733, radix = 28, limbs = 13>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @karatsuba(%a: !l, %b: !l {modarith.bound = #modarith<ints [0, 0, 3221225472, 0]>}) {
  // expected-error @below {{a limb of a factor may reach 2^31.58, but must stay below 2^31}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 24, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @column(%a: !l {modarith.bound = #modarith<ints [0, 0, 4294967295, 0]>}) {
  // expected-error @below {{a limb may reach 2^64.00, but must stay below 2^63}}
  %0 = mont.square %a : !l -> !w
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @redc(%a: !w {modarith.bound = #modarith<ints [0, 0, 9214364837600034816, 0]>}) {
  // expected-error @below {{a limb may reach 2^63.00, but must stay below 2^63}}
  %0 = mont.redc %a : !w -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func private @offset(%a: !l {modarith.bound = #modarith<ints [0, 203, 0, 203]>}) {
  // expected-error @below {{the value may be as low as -203, which an offset of 2 p leaves negative: it needs 3 p}}
  %0 = mont.carry %a plus 2 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 24, limbs = 1>
!l = !mont.limbs<#s>
func.func @lifted(%a: !l) {
  // expected-error @below {{the value may reach 2^24.66, but must stay below 2^24}}
  %0 = mont.carry %a plus 262144 : !l -> !l
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
!l = !mont.limbs<#s>
func.func private @fold(%a: !l {modarith.bound = #modarith<ints [60600, 0, 0, 0]>}) {
  // expected-error @below {{the value may reach 600 p, but must stay below 512 p}}
  %0 = mont.fold %a : !l -> !l
  return
}

// -----
// Bounds on the lazy limbs of a `solinas` system.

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

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @factor(%a: !l, %b: !l {modarith.bound = #modarith<ints [0, 3221225472]>}) {
  // expected-error @below {{a limb of a factor may reach 2^31.58, but must stay below 2^31}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3, solinas>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @factor(%a: !l, %b: !l {modarith.bound = #modarith<ints [6755399441055744, 0]>}) {
  // expected-error @below {{a limb of a factor may reach 2^52.58, but must stay below 2^52}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
#s = #mont.system<p = 139984046386112763159840142535527767382602843577165595931249318810236991948760059086304843329475444733, radix = 28, limbs = 12, solinas>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @karatsuba(%a: !l, %b: !l {modarith.bound = #modarith<ints [1610612736, 0]>}) {
  // expected-error @below {{a limb of a factor may reach 2^30.58, but must stay below 2^30}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
!l = !mont.limbs<#s>
func.func private @sum(%a: !l {modarith.bound = #modarith<ints [6917529027641081856, 0]>}) {
  // expected-error @below {{a limb may reach 2^63.58, but must stay below 2^63}}
  %0 = modarith.add %a, %a : !l
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 52, limbs = 3, solinas>
!w = !mont.wide<#s>
func.func private @wide_sum(%a: !w {modarith.bound = #modarith<ints [1152921504606846976, 0]>}) {
  // expected-error @below {{a column may reach 2^63.32, but must stay below 2^63}}
  %0 = modarith.add %a, %a : !w
  return
}

// -----
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>
func.func private @columns_of_a_product(%a: !l {modarith.bound = #modarith<ints [2147483647, 0]>}, %b: !l {modarith.bound = #modarith<ints [2147483647, 0]>}) {
  // expected-error @below {{a column may reach 2^64.00, but must stay below 2^63}}
  %0 = mont.product %a, %b : !l -> !w
  return
}

// -----
// Rounded, these two numbers would be equal.
!l = !mont.limbs<#mont.system<p = 2305843009213693951, radix = 24, limbs = 3, solinas>>
func.func private @barely_too_loose(%a: !l {modarith.bound = #modarith<ints [0x10000000001, 0]>}) {
  // expected-error @below {{a limb may reach 1099511627777, but must stay within 1099511627776}}
  %0 = mont.carry %a plus 0 : !l -> !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 2305843009213693951, radix = 64, limbs = 1, solinas>>
func.func @as_held(%a: !l) {
  // expected-error @below {{a solinas system does not take as_held}}
  %0 = mont.to_integer %a {as_held} : !l -> !modarith.secret<61>
  return
}
