// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=x86-64 packed'
// RUN: %systems %s 'radix = 52' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx512-ifma lanes=8 trials=16'
// RUN: %systems %s 'radix = [23]' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx2 lanes=4 trials=16' \
// RUN:   --interpret='all through=word target=aarch64 lanes=2 trials=8'

// Reduction by the form of p, below radix 64. A bound limits each limb above and below zero, or for a wide
// value, each term of a column.

// SYSTEM: 2^61 - 1
#s = #mont.system<p = 2305843009213693951, radix = 52, limbs = 2, solinas>
!integer = !modarith.secret<61>
#reduced = #modarith<ints [0xfffffffffffff, 0x0]>
#factor = #modarith<ints [0xfffffffffffff, 0x0]>
#root = #modarith<ints [0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x100000000000000, 0x100000000000000]>
#loose = #modarith<ints [0x4000000000000000, 0x4000000000000000]>
#half = #modarith<ints [0x3fffffffffffffff, 0x3fffffffffffffff]>
#wide_half = #modarith<ints [0x1555555555555555, 0x1555555555555555]>
#any = #modarith<ints [288230376151711744, 288230376151711744]>

// SYSTEM: 2^255 - 19
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 52,
    limbs = 5, solinas>
!integer = !modarith.secret<255>
#reduced = #modarith<ints [0xfffffffffffff, 0x0]>
#factor = #modarith<ints [0xfffffffffffff, 0x0]>
#root = #modarith<ints [0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x100000000000000, 0x100000000000000]>
#loose = #modarith<ints [0x4000000000000000, 0x4000000000000000]>

// SYSTEM: secp256k1
#s = #mont.system<p = 115792089237316195423570985008687907853269984665640564039457584007908834671663, radix = 52,
    limbs = 5, solinas>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0xfffffffffffff, 0x0]>
#factor = #modarith<ints [0xfffffffffffff, 0x0]>
#root = #modarith<ints [0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x100000000000000, 0x100000000000000]>
#loose = #modarith<ints [0x4000000000000000, 0x4000000000000000]>

// SYSTEM: 2^448 - 2^224 - 1
#s = #mont.system<p = 726838724295606890549323807888004534353641360687318060281490199180612328166730772686396383698676545930088884461843637361053498018365439,
    radix = 52, limbs = 9, solinas>
!integer = !modarith.secret<448>
#reduced = #modarith<ints [0xfffffffffffff, 0x0]>
#factor = #modarith<ints [0xfffffffffffff, 0x0]>
#root = #modarith<ints [0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x100000000000000, 0x100000000000000]>
#loose = #modarith<ints [0x4000000000000000, 0x4000000000000000]>

// SYSTEM: 2^207 - 91, whose last limb is nearly full
#s = #mont.system<p = 205688069665150755269371147819668813122841983204197482918576037, radix = 52, limbs = 4,
    solinas>
!integer = !modarith.secret<207>
#reduced = #modarith<ints [0xfffffffffffff, 0x0]>
#factor = #modarith<ints [0xfffffffffffff, 0x0]>
#root = #modarith<ints [0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x100000000000000, 0x100000000000000]>
#loose = #modarith<ints [0x4000000000000000, 0x4000000000000000]>

// SYSTEM: 2^61 - 1 in the narrowest limbs
#s = #mont.system<p = 2305843009213693951, radix = 24, limbs = 3, solinas>
!integer = !modarith.secret<61>
#reduced = #modarith<ints [0x820000, 0x820000]>
#factor = #modarith<ints [0x7fffffff, 0x7fffffff]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0x1081000000000b, 0x1081000000000b]>
#loose = #modarith<ints [0x10000000000, 0x10000000000]>

// SYSTEM: 2^127 - 1
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
!integer = !modarith.secret<127>
#reduced = #modarith<ints [0x2080000, 0x2080000]>
#factor = #modarith<ints [0x5a827999, 0x5a827999]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0x1081000000000b0, 0x1081000000000b0]>
#loose = #modarith<ints [0x100000000000, 0x100000000000]>
#half = #modarith<ints [0x3fffffffffffffff, 0x3fffffffffffffff]>
#wide_half = #modarith<ints [0xfffffffffffffff, 0xfffffffffffffff]>
#any = #modarith<ints [288230376151711744, 288230376151711744]>

// SYSTEM: 2^130 - 5
#s = #mont.system<p = 1361129467683753853853498429727072845819, radix = 27, limbs = 5, solinas>
!integer = !modarith.secret<130>
#reduced = #modarith<ints [0x4100000, 0x4100000]>
#factor = #modarith<ints [0x5a827999, 0x5a827999]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0x4204000000002c0, 0x4204000000002c0]>
#loose = #modarith<ints [0x200000000000, 0x200000000000]>

// SYSTEM: 2^174 - 3, whose last limb is full
#s = #mont.system<p = 23945242826029513411849172299223580994042798784118781, radix = 29, limbs = 6, solinas>
!integer = !modarith.secret<174>
#reduced = #modarith<ints [0x10400000, 0x10400000]>
#factor = #modarith<ints [0x49e69d16, 0x49e69d16]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0x1552f71ff721dd00, 0x1552f71ff721dd00]>
#loose = #modarith<ints [0x800000000000, 0x800000000000]>

// SYSTEM: 2^233 - 3, whose last limb has one bit
#s = #mont.system<p = 13803492693581127574869511724554050904902217944340773110325048447598589, radix = 29,
    limbs = 9, solinas>
!integer = !modarith.secret<233>
#reduced = #modarith<ints [0x10400000, 0x10400000]>
#factor = #modarith<ints [0x3fffffff, 0x3fffffff]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0xf851eb851eb8480, 0xf851eb851eb8480]>
#loose = #modarith<ints [0x800000000000, 0x800000000000]>

// SYSTEM: 2^207 - 91 in the widest limbs
#s = #mont.system<p = 205688069665150755269371147819668813122841983204197482918576037, radix = 30, limbs = 7,
    solinas>
!integer = !modarith.secret<207>
#reduced = #modarith<ints [0x20800000, 0x20800000]>
#factor = #modarith<ints [0x49e69d16, 0x49e69d16]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0x14b17e4b17e4b100, 0x14b17e4b17e4b100]>
#loose = #modarith<ints [0x1000000000000, 0x1000000000000]>

// SYSTEM: 2^255 - 19
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 29,
    limbs = 9, solinas>
!integer = !modarith.secret<255>
#reduced = #modarith<ints [0x10400000, 0x10400000]>
#factor = #modarith<ints [0x3fffffff, 0x3fffffff]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0xf851eb851eb8480, 0xf851eb851eb8480]>
#loose = #modarith<ints [0x800000000000, 0x800000000000]>

// SYSTEM: secp256k1
#s = #mont.system<p = 115792089237316195423570985008687907853269984665640564039457584007908834671663, radix = 29,
    limbs = 9, solinas>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0x10400000, 0x10400000]>
#factor = #modarith<ints [0x3fffffff, 0x3fffffff]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0xf851eb851eb8480, 0xf851eb851eb8480]>
#loose = #modarith<ints [0x800000000000, 0x800000000000]>

// SYSTEM: P-256, which is reduced upwards
#s = #mont.system<p = 115792089210356248762697446949407573530086143415290314195533631308867097853951, radix = 29,
    limbs = 9, solinas>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0x10400000, 0x10400000]>
#factor = #modarith<ints [0x3fffffff, 0x3fffffff]>
#root = #modarith<ints [0x3fffffff, 0x3fffffff]>
#wide = #modarith<ints [0xf851eb851eb8480, 0xf851eb851eb8480]>
#loose = #modarith<ints [0x800000000000, 0x800000000000]>

// SYSTEM: P-384, by Karatsuba's method
#s = #mont.system<p = 39402006196394479212279040100143613805079739270465446667948293404245721771496870329047266088258938001861606973112319,
    radix = 28, limbs = 14, solinas>
!integer = !modarith.secret<384>
#reduced = #modarith<ints [0x8200000, 0x8200000]>
#factor = #modarith<ints [0x3234aac2, 0x3234aac2]>
#root = #modarith<ints [0x3234aac2, 0x3234aac2]>
#wide = #modarith<ints [0x98cff3659cc0300, 0x98cff3659cc0300]>
#loose = #modarith<ints [0x400000000000, 0x400000000000]>

// SYSTEM: 2^448 - 2^224 - 1, by Karatsuba's method
#s = #mont.system<p = 726838724295606890549323807888004534353641360687318060281490199180612328166730772686396383698676545930088884461843637361053498018365439,
    radix = 28, limbs = 16, solinas>
!integer = !modarith.secret<448>
#reduced = #modarith<ints [0x8200000, 0x8200000]>
#factor = #modarith<ints [0x2d413ccc, 0x2d413ccc]>
#root = #modarith<ints [0x2d413ccc, 0x2d413ccc]>
#wide = #modarith<ints [0x351bb9feac4cb40, 0x351bb9feac4cb40]>
#loose = #modarith<ints [0x400000000000, 0x400000000000]>

// SYSTEM: 2^607 - 1, whose product is a loop
#s = #mont.system<p = 531137992816767098689588206552468627329593117727031923199444138200403559860852242739162502265229285668889329486246501015346579337652707239409519978766587351943831270835393219031728127,
    radix = 25, limbs = 25, solinas>
!integer = !modarith.secret<607>
#reduced = #modarith<ints [0x1040000, 0x1040000]>
#factor = #modarith<ints [0x24f34e8b, 0x24f34e8b]>
#root = #modarith<ints [0x24f34e8b, 0x24f34e8b]>
#wide = #modarith<ints [0x4204000000002c, 0x4204000000002c]>
#loose = #modarith<ints [0x40000000000, 0x40000000000]>

// FUNCTIONS
!e = !mont.limbs<#s>
!w = !mont.wide<#s>
!bit = !modarith.secret<1>

func.func private @product(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = mont.product %a, %b : !e -> !w
  return
}

func.func private @square(%a: !e {modarith.bound = #root}) {
  %0 = mont.square %a : !e -> !w
  return
}

func.func private @redc(%a: !w {modarith.bound = #wide}) {
  %0 = mont.redc %a : !w -> !e
  return
}

func.func private @carry(%a: !e {modarith.bound = #loose}) {
  %0 = mont.carry %a plus 0 : !e -> !e
  return
}

func.func private @fold(%a: !e {modarith.bound = #loose}) {
  %0 = mont.fold %a : !e -> !e
  return
}

func.func private @sums(%a: !e {modarith.bound = #half}, %b: !e {modarith.bound = #half}) {
  %0 = modarith.add %a, %b : !e
  %1 = modarith.sub %a, %b : !e
  %2 = modarith.neg %a : !e
  %3 = modarith.scale %a by 0 : !e
  %4 = modarith.scale %a by -2 : !e
  return
}

func.func private @wide_sums(%a: !w {modarith.bound = #wide_half}, %b: !w {modarith.bound = #wide_half}) {
  %0 = modarith.add %a, %b : !w
  %1 = modarith.sub %a, %b : !w
  %2 = modarith.neg %a : !w
  %3 = modarith.scale %a by 2 : !w
  return
}

// Small operands give small bounds, which the results must keep to as well.
func.func @from_reduced(%a: !e, %b: !e) {
  %0 = mont.product %a, %b : !e -> !w
  %1 = mont.redc %0 : !w -> !e
  %2 = modarith.neg %0 : !w
  %3 = mont.redc %2 : !w -> !e
  %4 = modarith.scale %a by -121 : !e
  %5 = mont.carry %4 plus 0 : !e -> !e
  return
}

func.func private @choices(%bit: !bit,
                           %a: !e {modarith.bound = #any},
                           %b: !e,
                           %v: !w {modarith.bound = #any}) {
  %zero = modarith.scale %v by 0 : !w
  %0 = modarith.select %bit, %a, %b : !bit, !e
  %1 = modarith.select %bit, %zero, %v : !bit, !w
  %x:2 = modarith.swap %bit, %b, %a : !bit, !e
  %y:2 = modarith.swap %bit, %v, %zero : !bit, !w
  return
}

func.func private @to_integer(%a: !e {modarith.bound = #reduced}) {
  %0 = mont.to_integer %a : !e -> !integer
  return
}

func.func @from_integer(%x: !integer) {
  %0 = mont.from_integer %x : !integer -> !e
  return
}

func.func @constants(%index: !modarith.secret<2>) {
  %0 = modarith.constant 0 : !e
  %1 = modarith.constant 1 : !e
  %2 = modarith.constant 6 : !e
  %table = modarith.table [5, 0, 1, 6] of !e in !modarith.ptr<!e>
  %3 = modarith.lookup %table[%index] among 4 : !modarith.secret<2> -> !e in !modarith.ptr<!e>
  return
}
