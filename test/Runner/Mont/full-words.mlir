// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=x86-64' \
// RUN:   --interpret='all through=word target=avx2' \
// RUN:   --interpret='all through=word target=aarch64 trials=16'
// RUN: %systems %s 'in lanes' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=x86-64 lanes=4 trials=16' \
// RUN:   --interpret='all through=word target=avx2 lanes=8 trials=16' \
// RUN:   --interpret='all through=word target=avx512 lanes=16 trials=8' \
// RUN:   --interpret='all through=word target=aarch64 lanes=4 trials=16'

// Montgomery's representation in full words. With two carry chains, as AVX2 has, rows are read from memory.

// SYSTEM: one word, nearly all of it spare
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!integer = !modarith.secret<7>
#n = 1 : i32
#reduced = #modarith<ints [0x64, 0, 0, 0]>
#factor = #modarith<ints [0xa0cc4a611, 0, 0, 0]>
#wide = #modarith<ints [0x64ffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#twice = #modarith<ints [0xc9, 0, 0, 0]>
#larger = #modarith<ints [0x1028f5c28f5c28f5c, 0, 0, 0]>
#lazy = #modarith<ints [0xa0cc4a611, 0, 0, 0]>
#wrapping = #modarith<ints [0x8000000000000032, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffff, 0, 0, 0]>
#half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>
#seventh = #modarith<ints [0x2492492492492492, 0, 0, 0]>
#minuend = #modarith<ints [0xffffffffffffff35, 0, 0, 0]>
#subtrahend = #modarith<ints [0xca, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x33333333333333333333333333333333, 0, 0, 0]>

// SYSTEM: one word with no spare bit
#s = #mont.system<p = 18446744073709551557, radix = 64, limbs = 1>
!integer = !modarith.secret<64>
#n = 1 : i32
#reduced = #modarith<ints [0xffffffffffffffc4, 0, 0, 0]>
#factor = #modarith<ints [0xffffffffffffffe2, 0, 0, 0]>
#wide = #modarith<ints [0xffffffffffffffc4ffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#twice = #modarith<ints [0x1ffffffffffffff89, 0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffe2, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x33333333333333333333333333333333, 0, 0, 0]>

// SYSTEM: in lanes, 32 bits, nearly all of them spare
#s = #mont.system<p = 7, radix = 32, limbs = 1>
!integer = !modarith.secret<3>
#reduced = #modarith<ints [0x6, 0, 0, 0]>
#factor = #modarith<ints [0x2a54f, 0, 0, 0]>
#wide = #modarith<ints [0x6ffffffff, 0, 0, 0]>
#any = #modarith<ints [4294967295, 0, 0, 0]>
#twice = #modarith<ints [0xd, 0, 0, 0]>
#larger = #modarith<ints [0x12aaaaaaa, 0, 0, 0]>
#lazy = #modarith<ints [0x2a54f, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x3333333333333333, 0, 0, 0]>
#half = #modarith<ints [0x7fffffff, 0, 0, 0]>
#seventh = #modarith<ints [0x24924924, 0, 0, 0]>
#minuend = #modarith<ints [0xfffffff1, 0, 0, 0]>
#subtrahend = #modarith<ints [0xe, 0, 0, 0]>

// SYSTEM: in lanes, 32 bits with one spare
#s = #mont.system<p = 2147483647, radix = 32, limbs = 1>
!integer = !modarith.secret<31>
#reduced = #modarith<ints [0x7ffffffe, 0, 0, 0]>
#factor = #modarith<ints [0xb504f333, 0, 0, 0]>
#wide = #modarith<ints [0x7ffffffeffffffff, 0, 0, 0]>
#any = #modarith<ints [4294967295, 0, 0, 0]>
#twice = #modarith<ints [0xfffffffd, 0, 0, 0]>
#larger = #modarith<ints [0x100000002, 0, 0, 0]>
#lazy = #modarith<ints [0xb504f333, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x3333333333333333, 0, 0, 0]>
#half = #modarith<ints [0x7fffffff, 0, 0, 0]>

// SYSTEM: in lanes, 32 bits with none spare, but only just
#s = #mont.system<p = 2147483659, radix = 32, limbs = 1>
!integer = !modarith.secret<32>
#reduced = #modarith<ints [0x8000000a, 0, 0, 0]>
#factor = #modarith<ints [0xb504f33b, 0, 0, 0]>
#wide = #modarith<ints [0x8000000affffffff, 0, 0, 0]>
#any = #modarith<ints [4294967295, 0, 0, 0]>
#twice = #modarith<ints [0x100000015, 0, 0, 0]>
#larger = #modarith<ints [0x100000001, 0, 0, 0]>
#lazy = #modarith<ints [0xb504f32c, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x3333333333333333, 0, 0, 0]>

// SYSTEM: in lanes, 32 bits, nearly R
#s = #mont.system<p = 4294967291, radix = 32, limbs = 1>
!integer = !modarith.secret<32>
#reduced = #modarith<ints [0xfffffffa, 0, 0, 0]>
#factor = #modarith<ints [0xfffffffd, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffaffffffff, 0, 0, 0]>
#any = #modarith<ints [4294967295, 0, 0, 0]>
#twice = #modarith<ints [0x1fffffff5, 0, 0, 0]>
#larger = #modarith<ints [0x100000001, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x3333333333333333, 0, 0, 0]>

// SYSTEM: in lanes, 64 bits with one spare
#s = #mont.system<p = 9223372036854775783, radix = 64, limbs = 1>
!integer = !modarith.secret<63>
#reduced = #modarith<ints [0x7fffffffffffffe6, 0, 0, 0]>
#factor = #modarith<ints [0xb504f333f9de6472, 0, 0, 0]>
#wide = #modarith<ints [0x7fffffffffffffe6ffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#twice = #modarith<ints [0xffffffffffffffcd, 0, 0, 0]>
#larger = #modarith<ints [0x10000000000000002, 0, 0, 0]>
#lazy = #modarith<ints [0xb504f333f9de6472, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x33333333333333333333333333333333, 0, 0, 0]>
#half = #modarith<ints [0x7fffffffffffffff, 0, 0, 0]>

// SYSTEM: in lanes, Goldilocks
#s = #mont.system<p = 18446744069414584321, radix = 64, limbs = 1>
!integer = !modarith.secret<64>
#reduced = #modarith<ints [0xffffffff00000000, 0, 0, 0]>
#factor = #modarith<ints [0xffffffff80000000, 0, 0, 0]>
#wide = #modarith<ints [0xffffffff00000000ffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#twice = #modarith<ints [0x1fffffffe00000001, 0, 0, 0]>
#larger = #modarith<ints [0x10000000000000001, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x33333333333333333333333333333333, 0, 0, 0]>

// SYSTEM: 2^61 - 1 with a spare limb
#s = #mont.system<p = 2305843009213693951, radix = 64, limbs = 2>
!integer = !modarith.secret<61>
#reduced = #modarith<ints [0x1ffffffffffffffe, 0, 0, 0]>
#factor = #modarith<ints [0x5a827999fcef3240c2b4de71, 0, 0, 0]>
#wide = #modarith<ints [0x1ffffffffffffffeffffffffffffffffffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>
#twice = #modarith<ints [0x3ffffffffffffffd, 0, 0, 0]>
#larger = #modarith<ints [0xffffffffffffffffe000000000000000, 0, 0, 0]>
#lazy = #modarith<ints [0x5a827999fcef3240c2b4de71, 0, 0, 0]>

// SYSTEM: 2^127 - 1, with one spare bit
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2>
!integer = !modarith.secret<127>
#n = 2 : i32
#reduced = #modarith<ints [0x7ffffffffffffffffffffffffffffffe, 0, 0, 0]>
#factor = #modarith<ints [0x80000000000000000000000000000000, 0, 0, 0]>
#wide = #modarith<ints [0x7ffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>
#twice = #modarith<ints [0xfffffffffffffffffffffffffffffffd, 0, 0, 0]>
#larger = #modarith<ints [0x80000000000000000000000000000000, 0, 0, 0]>
#lazy = #modarith<ints [0x80000000000000000000000000000000, 0, 0, 0]>
#wrapping = #modarith<ints [0xbfffffffffffffffffffffffffffffff, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff, 0, 0, 0]>
#half = #modarith<ints [0x7fffffffffffffffffffffffffffffff, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x3333333333333333333333333333333333333333333333333333333333333333, 0, 0, 0]>

// SYSTEM: BN254, with two spare bits
#s = #mont.system<p = 21888242871839275222246405745257275088696311157297823662689037894645226208583, radix = 64,
    limbs = 4>
!integer = !modarith.secret<254>
#n = 4 : i32
#reduced = #modarith<ints [0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd46, 0, 0, 0]>
#factor = #modarith<ints [0x6f4d8248eeb859fcc6fb4e9fc7b81b1a3fffffffffffffff891fdad7fb5d1f50, 0, 0, 0]>
#wide = #modarith<ints [0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd46ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#twice = #modarith<ints [0x60c89ce5c263405370a08b6d0302b0bb2f02d522d0e3951a7841182db0f9fa8d, 0, 0, 0]>
#larger = #modarith<ints [0xcf9bb18d1ece5fd647afba497e7ea7a2687e956e978e3572c3df73e9278302b8, 0, 0, 0]>
#lazy = #modarith<ints [0x6f4d8248eeb859fcc6fb4e9fc7b81b1a3fffffffffffffff891fdad7fb5d1f50, 0, 0, 0]>
#wrapping = #modarith<ints [0x983227397098d014dc2822db40c0ac2ecbc0b548b438e5469e10460b6c3e7ea3, 0, 0, 0]>
#wide_half = #modarith<ints [0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#half = #modarith<ints [0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff, 0, 0, 0]>
#minuend = #modarith<ints [0x9f37631a3d9cbfac8f5f7492fcfd4f44d0fd2add2f1c6ae587bee7d24f060571, 0, 0, 0]>
#subtrahend = #modarith<ints [0x60c89ce5c263405370a08b6d0302b0bb2f02d522d0e3951a7841182db0f9fa8e, 0, 0, 0]>
#wide_fifth = #modarith<ints [0x33333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333333,
    0, 0, 0]>

// SYSTEM: brainpoolP256r1, with no spare bit
#s = #mont.system<p = 76884956397045344220809746629001649093037950200943055203735601445031516197751, radix = 64,
    limbs = 4>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0xa9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5376, 0, 0, 0]>
#factor = #modarith<ints [0xa9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5376, 0, 0, 0]>
#wide = #modarith<ints [0xa9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5376ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#twice = #modarith<ints [0x153f6afb743dd53787ccc15213b071ae4dc77ec47aa4c40504026903a3edca6ed, 0, 0, 0]>

// SYSTEM: P-256, whose sparse words need no product for a quotient
#s = #mont.system<p = 115792089210356248762697446949407573530086143415290314195533631308867097853951, radix = 64,
    limbs = 4>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0xffffffff00000001000000000000000000000000fffffffffffffffffffffffe, 0, 0, 0]>
#factor = #modarith<ints [0xffffffff00000001000000000000000000000000fffffffffffffffffffffffe, 0, 0, 0]>
#wide = #modarith<ints [0xffffffff00000001000000000000000000000000fffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#twice = #modarith<ints [0x1fffffffe00000002000000000000000000000001fffffffffffffffffffffffd, 0, 0, 0]>

// SYSTEM: secp256k1, which is sparse and nearly R
#s = #mont.system<p = 115792089237316195423570985008687907853269984665640564039457584007908834671663, radix = 64,
    limbs = 4>
!integer = !modarith.secret<256>
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2e, 0, 0, 0]>
#factor = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2e, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2effffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#twice = #modarith<ints [0x1fffffffffffffffffffffffffffffffffffffffffffffffffffffffdfffff85d, 0, 0, 0]>

// SYSTEM: BLS12-381
#s = #mont.system<p = 4002409555221667393417789825735904156556882819939007885332058136124031650490837864442687629129015664037894272559787,
    radix = 64, limbs = 6>
!integer = !modarith.secret<381>
#reduced = #modarith<ints [0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaaa,
    0, 0, 0]>
#factor = #modarith<ints [0x51974338a918d42a0632268adf8a20ac5ba02d621a62e0465a505579b696135b02a9e9e533963dabe95d7f57354f9a13,
    0, 0, 0]>
#wide = #modarith<ints [0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaaaffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [39402006196394479212279040100143613805079739270465446667948293404245721771497210611414266254884915640806627990306815,
    0, 0, 0]>
#twice = #modarith<ints [0x340223d472ffcd3496374f6c869759aec8ee9709e70a257ece61a541ed61ec483d57fffd62a7ffff73fdffffffff5555,
    0, 0, 0]>
#larger = #modarith<ints [0xe5feee15c6801965b4e45849bcb453289b88b47b0c7aed4098cf2d5f094f09dbe15400014eac00004601000000005554,
    0, 0, 0]>
#lazy = #modarith<ints [0x51974338a918d42a0632268adf8a20ac5ba02d621a62e0465a505579b696135b02a9e9e533963dabe95d7f57354f9a13,
    0, 0, 0]>
#seventh = #modarith<ints [0x249249249249249249249249249249249249249249249249249249249249249249249249249249249249249249249249,
    0, 0, 0]>

// SYSTEM: P-521, whose sum outgrows the registers of two carry chains
#s = #mont.system<p = 6864797660130609714981900799081393217269435300143305409394463459185543183397656052122559640661454554977296311391480858037121987999716643812574028291115057151,
    radix = 64, limbs = 9>
!integer = !modarith.secret<521>
#reduced = #modarith<ints [0x1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffe,
    0, 0, 0]>
#factor = #modarith<ints [0x16a09e667f3bcc908b2fb1366ea957d3e3adec17512775099da2f590b0667322a95f90608757145875163fcdfb907b6721ee950bc8738f694f0090e6c7bf44ed1a3e5da94e,
    0, 0, 0]>
#wide = #modarith<ints [0x1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [247330401473104534060502521019647190035131349101211839914063056092897225106531867170316401061243044989597671426016139339351365034306751209967546155101893167916606772148699135,
    0, 0, 0]>
#twice = #modarith<ints [0x3fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffd,
    0, 0, 0]>
#larger = #modarith<ints [0xfffffffffffffe0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000,
    0, 0, 0]>
#lazy = #modarith<ints [0x16a09e667f3bcc908b2fb1366ea957d3e3adec17512775099da2f590b0667322a95f90608757145875163fcdfb907b6721ee950bc8738f694f0090e6c7bf44ed1a3e5da94e,
    0, 0, 0]>

// SYSTEM: ten words with no spare bit, whose rows are a loop
#s = #mont.system<p = 3809742718673879588473070665100478995691429279090515051195046053300152619785478444455282120590145244540367426080569219240814208825878526601483834560544903879509855407483056912391937300040751869,
    radix = 64, limbs = 10>
!integer = !modarith.secret<640>
#reduced = #modarith<ints [0xd5c410bf0a533911479c4e01bae6c5c77d213fdedb76d19ecda480e51b20ce6605614b3b34fbc4e9dc5aaaab8cd144d486a2e471d682672587f26612707d45a73fe24ca42b11666f43523b0c39679afc,
    0, 0, 0]>
#factor = #modarith<ints [0xd5c410bf0a533911479c4e01bae6c5c77d213fdedb76d19ecda480e51b20ce6605614b3b34fbc4e9dc5aaaab8cd144d486a2e471d682672587f26612707d45a73fe24ca42b11666f43523b0c39679afc,
    0, 0, 0]>
#wide = #modarith<ints [0xd5c410bf0a533911479c4e01bae6c5c77d213fdedb76d19ecda480e51b20ce6605614b3b34fbc4e9dc5aaaab8cd144d486a2e471d682672587f26612707d45a73fe24ca42b11666f43523b0c39679afcffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [4562440617622195218641171605700291324893228507248559930579192517899275167208677386505912811317371399778642309573594407310688704721375437998252661319722214188251994674360264950082874192246603775,
    0, 0, 0]>
#twice = #modarith<ints [0x1ab88217e14a672228f389c0375cd8b8efa427fbdb6eda33d9b4901ca36419ccc0ac2967669f789d3b8b5555719a289a90d45c8e3ad04ce4b0fe4cc24e0fa8b4e7fc499485622ccde86a4761872cf35f9,
    0, 0, 0]>

// FUNCTIONS
!e = !mont.limbs<#s>
!w = !mont.wide<#s>
!bit = !modarith.secret<1>

func.func private @mul(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = mont.mul %a, %b : !e -> !e
  %1 = mont.mul %a, %a : !e -> !e
  return
}

// Beside a reduced factor, the other may be larger.
func.func private @large_lhs(%a: !e {modarith.bound = #larger}, %b: !e) {
  %0 = mont.mul %a, %b : !e -> !e
  %1 = mont.mul %b, %a : !e -> !e
  return
}

func.func private @lazy_mul(%a: !e {modarith.bound = #lazy}, %b: !e {modarith.bound = #lazy}) {
  %0 = mont.mul %a, %b {lazy} : !e -> !e
  %1 = mont.mul %a, %a {lazy} : !e -> !e
  return
}

func.func private @product(%a: !e {modarith.bound = #any}, %b: !e {modarith.bound = #any}) {
  %0 = mont.product %a, %b : !e -> !w
  %1 = mont.square %a : !e -> !w
  return
}

func.func private @redc(%a: !w {modarith.bound = #wide}) {
  %0 = mont.redc %a : !w -> !e
  return
}

func.func private @fold(%a: !e {modarith.bound = #twice}) {
  %0 = mont.fold %a : !e -> !e
  return
}

func.func private @sums(%a: !e {modarith.bound = #reduced}, %b: !e {modarith.bound = #reduced}) {
  %0 = modarith.add %a, %b : !e
  %1 = modarith.sub %a, %b : !e
  %2 = modarith.neg %a : !e
  %3 = modarith.scale %a by 0 : !e
  %4 = modarith.scale %a by 1 : !e
  %5 = modarith.scale %a by 2 : !e
  %6 = modarith.scale %a by 3 : !e
  %7 = modarith.scale %a by -7 : !e
  %8 = modarith.scale %a by 16 : !e
  return
}

func.func private @wide_sums(%a: !w {modarith.bound = #wide}, %b: !w {modarith.bound = #wide}) {
  %0 = modarith.add %a, %b : !w
  %1 = modarith.sub %a, %b : !w
  %2 = modarith.neg %a : !w
  %3 = modarith.scale %a by 2 : !w
  %4 = modarith.scale %a by -3 : !w
  return
}

func.func private @plain_sum(%a: !e {modarith.bound = #half}, %b: !e {modarith.bound = #half}) {
  %0 = mont.add %a, %b : !e
  %1 = mont.scale %a by 2 : !e
  %2 = mont.scale %a by 1 : !e
  return
}

func.func private @plain_multiple(%a: !e {modarith.bound = #seventh}) {
  %0 = mont.scale %a by 7 : !e
  %1 = mont.scale %a by 3 : !e
  %2 = mont.scale %a by 4 : !e
  return
}

func.func private @plain_difference(%a: !e {modarith.bound = #minuend},
                                    %b: !e {modarith.bound = #subtrahend}) {
  %0 = mont.sub %a, %b plus 2 : !e
  return
}

func.func private @plain_wide_sum(%a: !w {modarith.bound = #wide_half},
                                  %b: !w {modarith.bound = #wide_half}) {
  %0 = mont.add %a, %b : !w
  %1 = mont.scale %a by 2 : !w
  return
}

func.func private @plain_wide_multiple(%a: !w {modarith.bound = #wide_fifth}) {
  %0 = mont.scale %a by 5 : !w
  %1 = mont.scale %a by 3 : !w
  return
}

func.func private @wrapped_sum(%a: !e {modarith.bound = #wrapping}, %b: !e {modarith.bound = #wrapping}) {
  %0 = mont.add_wrap %a, %b words #n : !e
  return
}

func.func private @choices(%bit: !bit,
                           %a: !e {modarith.bound = #any},
                           %b: !e,
                           %v: !w {modarith.bound = #wide}) {
  %zero = modarith.scale %v by 0 : !w
  %0 = modarith.select %bit, %a, %b : !bit, !e
  %1 = modarith.select %bit, %zero, %v : !bit, !w
  %x:2 = modarith.swap %bit, %b, %a : !bit, !e
  %y:2 = modarith.swap %bit, %v, %zero : !bit, !w
  return
}

func.func private @to_integer(%a: !e {modarith.bound = #reduced}) {
  %0 = mont.to_integer %a : !e -> !integer
  %1 = mont.to_integer %a {as_held} : !e -> !integer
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
