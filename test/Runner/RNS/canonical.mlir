// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null --interpret='all through=limb' \
// RUN:   --interpret='all through=word target=x86-64 trials=4'
// RUN: %systems %s montgomery | pmns-opt --split-input-file -o /dev/null --rns-expand \
// RUN:   --interpret='function=reduce through=limb'
// RUN: %systems %s 'width = (1|2|32)' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx2 lanes=4 trials=2'
// RUN: %systems %s 'width = 52' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx512-ifma lanes=8 trials=2'
// RUN: %systems %s 'width = (16|28|52)' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx512-ifma packed trials=4'

// Systems whose residues are canonical. A bound says how far the integer may lie above zero and below it, or
// for a pair it limits |K| and |R|. Sums and products have no limit of their own.

// SYSTEM: the least width
#s = #rns.system<p = 1162261523, width = 12, first = [1, 3, 5], second = [9, 17, 23],
    montgomery(bajard_imbert, kawamura)>
!integer = !modarith.secret<31>
#reduced = #modarith<ints [0x15a61845e, 0x8a8d6826, 0]>
#wide = #modarith<ints [0x713c69a24282e23a7a, 0x79f1ebafc74fc387ef, 0]>
#loose = #modarith<ints [0x1a433adcdfc, 0x1c4850d07ef, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0xfe6098, 0xfe6098, 0]>
#centred = #modarith<ints [33950232864, 32806401775, 0]>
#whole = #modarith<ints [33950232864, 33950232864, 0]>

// SYSTEM: 32 bits, whose sums overflow a word and are taken in halves
#s = #rns.system<p = 2305843009213693951, width = 32, first = [1, 3], second = [5, 9, 15],
    montgomery(kawamura, shenoy_kumaresan)>
!integer = !modarith.secret<61>
#reduced = #modarith<ints [0x50000000bffffffd, 0x4ffffffffffffffd, 0]>
#wide = #modarith<ints [0xefffffed8000006b1fffff2600000071, 0xefffffee400000685fffff2000000087, 0]>
#loose = #modarith<ints [0x78000005c00000c81, 0x78000006200000d2b, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0xfffffff20000002c, 0xfffffff20000002c, 0]>
#centred = #modarith<ints [39614080989654380275591806638, 39614080159550902563594293722, 0]>
#whole = #modarith<ints [39614080989654380275591806638, 39614080989654380275591806638, 0]>

// SYSTEM: 28 bits, in two registers when packed
#s = #rns.system<p = 6265787482177970379256224194341930332206694446810665274859598050917, width = 28, first =
    [1, 3, 5, 9, 15, 17, 27, 33, 35], second = [39, 45, 53, 57, 63, 75, 77, 83, 89], montgomery(kawamura,
    kawamura)>
!integer = !modarith.secret<222>
#reduced = #modarith<ints [0x94be3b6208d4265dd3099c0039dea283c2f51314435e341ca320ff02,
    0x94be36ceaee48abc8b450f377a06cda2cd61b102e20c3d6882bd67fc, 0]>
#wide = #modarith<ints
    [0x7fffe94e25dda110cf9b2f45438a7a38e3550ae29ad89c05bc6c1dbb15b0bfe7978b33d155488f321bff800c5a7ab6ced7d082a01117352d6fe38903651fe5,
    0x7fffb73e2ebd7f8dc388443d2243d0855d0f5b296e57132df7ba43e5e24b5e99d7b5995437eb66be5859b91636dd50515464ed52bbf52d0bfd6931c9fcb0e4,
    0]>
#loose = #modarith<ints [0x75fa7a3dcd6d6d223846742e6c8d35db5577f2fca88c803b643f2d706e80c36917c9e85,
    0x75fa4c19365d990de668e27038e3fda06a9ac23a6868798e8c113cb106eb4738bda8f2e, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0xffffe140019a3ff3e30878b99e1182eaf1ac60f410b8d7f78c9dc03c,
    0xffffe140019a3ff3e30878b99e1182eaf1ac60f410b8d7f78c9dc03c, 0]>
#centred = #modarith<ints [3618494956809097160108606256357109338570627662583495241169504154169245963621,
    3618473361938556629972190543869327232434989641108733506417980296062904828371, 0]>
#whole = #modarith<ints [3618494956809097160108606256357109338570627662583495241169504154169245963621,
    3618494956809097160108606256357109338570627662583495241169504154169245963621, 0]>

// SYSTEM: 52 bits, whose products have two halves
#s = #rns.system<p = 331551530660091922436304631286673595711, width = 52, first = [1, 3, 5], second = [9, 15,
    17], montgomery(mixed_radix, mixed_radix)>
!integer = !modarith.secret<128>
#reduced = #modarith<ints [0x26f9441582843ee62d0f24892bc07e91d, 0x26f9441582843ee62d0f24892bc07e91d, 0]>
#wide = #modarith<ints [0x7ffffff8348a6bb2b25e346a12e42d0a6ce9bd012a416c1d8a45253d101eee8e674ea259b32d2c,
    0x7ffffff8348a6bb2b25e346a12e42d0a6ce9bd012a416c1d8a45253d101eee8e674ea259b32d2c, 0]>
#loose = #modarith<ints [0xe5fbfb73b91958c1c1193c79e5bc41499b971d7e600f65,
    0xe5fbfb73b91958c1c1193c79e5bc41499b971d7e600f65, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0xfffffffffffe80000000000086, 0xfffffffffffe80000000000086, 0]>
#centred = #modarith<ints [45671926166590300404468276164362880744427617156,
    45671926102786383051131919844740269414227613107, 0]>
#whole = #modarith<ints [45671926166590300404468276164362880744427617156,
    45671926166590300404468276164362880744427617156, 0]>

// SYSTEM: 33 bits, the least with sums of 128 bits
#s = #rns.system<p = 2305843009213693951, width = 33, first = [1, 3], second = [5, 7],
    montgomery(bajard_imbert, mixed_radix)>
!integer = !modarith.secret<61>
#reduced = #modarith<ints [0x7ffffffffffffffb, 0x3ffffffffffffffe, 0]>
#wide = #modarith<ints [0x6ffffffc2000000b55fffff3c0000003a, 0x7ffffffc0000000adffffff4c00000035, 0]>
#loose = #modarith<ints [0x3800000c100002ce2b, 0x4000000e0000034170, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0x1fffffffa, 0x1fffffffa, 0]>
#centred = #modarith<ints [36893488095879495697, 36893487958440542415, 0]>
#whole = #modarith<ints [36893488095879495697, 36893488095879495697, 0]>

// SYSTEM: 64 bits, which fill a word
#s = #rns.system<p = 331551530660091922436304631286673595711, width = 64, first = [1, 3, 5], second = [9, 15,
    17, 33], montgomery(bajard_imbert, shenoy_kumaresan)>
!integer = !modarith.secret<128>
#reduced = #modarith<ints [0x4df2882b05087dcc5a1e49125780fd23a, 0x1f2dd011353698b8240c1d3a8966cba7e, 0]>
#wide = #modarith<ints
    [0xffffffffffffffcb13b47e6302e1b27ded84d108046da3922f70044931030ca317bc128438d378b6d16a042583c547ca,
    0xffffffffffffffce00000000000003a6ffffffffffffe03400000000000083deffffffffffff11fe0000000000008678, 0]>
#loose = #modarith<ints [0x13cec4c93dfa275405fd542cb32bac017d3b17ac7e16c2249877520bb65c0cde2a,
    0x13cec4c93dfa27543fe352c3b1f6c31ada67e8f6c5330086178bb6feb043c9c5a7, 0]>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
#spare = #modarith<ints [0xffffffffffffffd7000000000000021efffffffffffff708,
    0xffffffffffffffd7000000000000021efffffffffffff708, 0]>
#centred = #modarith<ints [57896044618658097479532728295036765987298467515186287800779526051121114158059,
    57896044510818310007461147419478055741340741312609856273635632924587683483369, 0]>
#whole = #modarith<ints [57896044618658097479532728295036765987298467515186287800779526051121114158059,
    57896044618658097479532728295036765987298467515186287800779526051121114158059, 0]>

// SYSTEM: pairs of 16 bits
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
!integer = !modarith.secret<32>
#reduced = #modarith<ints [0xa001, 0xa001]>
#wide_pair = #modarith<ints [0x7ff180637f46, 0x7ff180637f46]>
#loose_pair = #modarith<ints [0x3fffbffa, 0x3fffbffa]>

// SYSTEM: pairs of 52 bits
#s = #rns.system<p = 411376139330287260897778319462406811426144048656297550042634023, width = 52, first = [1,
    77], second = [3, 5, 9], sbmm>
!integer = !modarith.secret<208>
#reduced = #modarith<ints [0xa0000002000673fffff63fd1e1, 0xa0000002000673fffff63fd1e1]>
#wide_pair = #modarith<ints [0x7ffffffcfffb88000011d00bd0ffffee89f643c00005edb318447fffb21ada5ab,
    0x7ffffffcfffb88000011d00bd0ffffee89f643c00005edb318447fffb21ada5ab]>
#loose_pair = #modarith<ints [0x3ffffffffffecfffffffdfff544000009c02e74,
    0x3ffffffffffecfffffffdfff544000009c02e74]>

// SYSTEM: pairs of 64 bits
#s = #rns.system<p = 340282366920938432952459909516170522519, width = 64, first = [827], second = [1, 3],
    sbmm>
!integer = !modarith.secret<128>
#reduced = #modarith<ints [0xa000000100000135, 0xa000000100000135]>
#wide_pair = #modarith<ints [0x7ffffffdfffffe5c8000067e000013717fffe626ffffcab2,
    0x7ffffffdfffffe5c8000067e000013717fffe626ffffcab2]>
#loose_pair = #modarith<ints [0x3fffffffffffff31bffffffefffffb27, 0x3fffffffffffff31bffffffefffffb27]>

// FUNCTIONS
!e = !rns.value<#s>
!w = !rns.wide<#s>
!bit = !modarith.secret<1>

func.func private @reduce(%a: !w {modarith.bound = #wide}) {
  %0 = rns.reduce %a : (!w) -> !e
  return
}

func.func private @refresh(%a: !e {modarith.bound = #loose}) {
  %0 = rns.refresh %a : (!e) -> !e
  return
}

// Each way to extend a quotient. The last step is left out, as not all systems have room for the first way.
func.func private @steps(%a: !e, %b: !e) {
  %s = rns.mul %a, %b : (!e, !e) -> !w
  %t = rns.quotient %s : (!w) -> !base1
  %0 = rns.extend bajard_imbert %t : (!base1) -> !base2
  %1 = rns.extend kawamura %t : (!base1) -> !base2
  %2 = rns.extend mixed_radix %t : (!base1) -> !base2
  %3 = rns.divide %s, %0 : (!w, !base2) -> !base2
  %4 = rns.divide %s, %1 : (!w, !base2) -> !base2
  %5 = rns.divide %s, %2 : (!w, !base2) -> !base2
  return
}

// These two are exact up to their bounds. Past them they are not refused, but `rns.join` refuses their results.
func.func private @exact(%a: !base2 {modarith.bound = #centred}, %b: !base2 {modarith.bound = #whole}) {
  %0 = rns.extend kawamura %a : (!base2) -> !base1
  %1 = rns.extend mixed_radix %b : (!base2) -> !base1
  return
}

func.func private @shenoy_kumaresan(%a: !base2 {modarith.bound = #spare}) {
  %0 = rns.extend shenoy_kumaresan %a : (!base2) -> !base1
  return
}

func.func private @split(%a: !w {modarith.bound = #wide_pair}) {
  %0 = rns.split %a : (!w) -> !e
  return
}

func.func private @compress(%a: !e {modarith.bound = #loose_pair}) {
  %0 = rns.compress %a : (!e) -> !e
  return
}

func.func @channels(%a: !e, %b: !e, %bit: !bit) {
  %0 = modarith.add %a, %b : !e
  %1 = modarith.sub %a, %b : !e
  %2 = modarith.neg %a : !e
  %3 = modarith.scale %a by 2 : !e
  %4 = modarith.scale %a by -7 : !e
  %5 = modarith.constant 6 : !e
  %6 = rns.mul %a, %b : (!e, !e) -> !w
  %7 = rns.mul %b, %5 : (!e, !e) -> !w
  %8 = modarith.sub %6, %7 : !w
  %9 = modarith.select %bit, %6, %8 : !bit, !w
  return
}

func.func private @to_integer(%a: !e {modarith.bound = #reduced}) {
  %0 = rns.to_integer %a : (!e) -> !integer
  return
}

func.func @from_integer(%x: !integer) {
  %0 = rns.from_integer %x : (!integer) -> !w
  return
}
