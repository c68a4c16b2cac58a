// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null --interpret='all through=limb' \
// RUN:   --interpret='all through=word target=avx512-ifma packed trials=8'
// RUN: %systems %s 'width = (40|50)' | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=avx512-ifma lanes=8 trials=2' \
// RUN:   --interpret='all through=word target=x86-64 trials=4'

// Lazy systems. A bound has pairs of entries, for how far above zero and how far below it: of the integer, of
// the words, and in a product of the high words.

// SYSTEM: one channel of the least width
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!integer = !modarith.secret<7>
#reduced = #modarith<ints [0xca, 0xca, 0x100927ffeda, 0x0]>
#factor = #modarith<ints [202, 202, 0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x3fffffff1ac00000b28b, 0x3fffffff80c000003dcd, 0x3fffffffffffffff,
    0x3fffffffffffffff, 0xfffffffffffffff, 0xfffffffffffffff]>
#loose = #modarith<ints [0x1642c858bb642c85cec, 0x1642c858dede9bd38fe, 0xfffffffffffff, 0x0]>
#word = #modarith<ints [202, 202, 0x7fffffffffffffff, 0x0]>
#signed = #modarith<ints [202, 202, 1152921504606846975, 1152921504606846975]>
#signed_wide = #modarith<ints [40804, 40804, 576460752303423488, 576460752303423488, 576460752303423488,
    576460752303423488]>

// SYSTEM: the largest width, whose result is trimmed
#s = #rns.system<p = 1529011558333345343051054986870780780345981737153529474783, width = 50, first = [117,
    161, 341, 377], second = [545, 653, 681, 741], lazy>
!integer = !modarith.secret<190>
#reduced = #modarith<ints [0x137ca20ac1421f731687924495e03f3ed62f62fdcacf72a5b,
    0x137ca20ac1421f731687924495e03f3ed62f62fdcacf72a5b, 0x50000001726b5, 0x0]>
#factor = #modarith<ints [7645057791666726715255274934353903901729908685767647373915,
    7645057791666726715255274934353903901729908685767647373915, 0xfffffffffffff, 0x0]>
#wide = #modarith<ints
    [0x3f8348bfa3b9b85944d8121a228d20d88582a7e7b93e5bc40f1dc50e603428eeb77bda90153d8e4823ff34e3aa1ac497e3e6,
    0x3f8348bfba499eeb5cf4135d4a8ff5be1865226f7d6335e20f11f8a9c3a8f8e2aa5a2f24883cea60ed5c378f09410fd8cabb,
    0x3fffffffffffffff, 0x3fffffffffffffff, 0xfffffffffffffff, 0xfffffffffffffff]>
#loose = #modarith<ints [0x1d53879e817cf91a139e267a9dc219cee1521d4cdc6f68651af4c3,
    0x1d53879e771205247c423f479b86c4e874904cf9d91fdab4912bb6, 0xfffffffffffff, 0x0]>
#word = #modarith<ints [7645057791666726715255274934353903901729908685767647373915,
    7645057791666726715255274934353903901729908685767647373915, 0x7fffffffffffffff, 0x0]>
#signed = #modarith<ints [7645057791666726715255274934353903901729908685767647373915,
    7645057791666726715255274934353903901729908685767647373915, 1152921504606846975, 1152921504606846975]>
#signed_wide = #modarith<ints
    [58446908637924128219304880894293741612243476835454566360440921240137827987939523753220902480895284394228595822427225,
    58446908637924128219304880894293741612243476835454566360440921240137827987939523753220902480895284394228595822427225,
    576460752303423488, 576460752303423488, 576460752303423488, 576460752303423488]>

// SYSTEM: so many wide channels that the overflow times its weight passes 52 bits
#s = #rns.system<
    p = 19701003098197239606139520050071806902539869635232723333974146702122860885748605305707133127442457820403313995153221,
    width = 50, first = [117, 233, 341, 377, 545, 653, 681, 741], second = [113, 161, 665, 765, 821, 873, 1001, 1077],
    lazy>
#loose = #modarith<ints [1000, 1000, 4503599627370495, 0]>

// SYSTEM: a width that needs no trim
#s = #rns.system<p = 331551530660091922436304631286673595711, width = 48, first = [65, 93, 189], second = [89,
    165, 329], lazy>
!integer = !modarith.secret<128>
#reduced = #modarith<ints [0x3e5ba0226a6d317048183a7512cd974fc, 0x3e5ba0226a6d317048183a7512cd974fc,
    0x129e02801e955, 0x0]>
#factor = #modarith<ints [1326206122640367689745218525146694382844, 1326206122640367689745218525146694382844,
    0xfffffffffffff, 0x0]>
#wide = #modarith<ints [0x3ffe0d22fc2358b8c8fa7a72c58806dbaca44c67e9180025ce4b856bd7abaf68aa0ede96,
    0x3fff06917e8dd79d530862ca558a0a70e64ce8b3f4dc5f25f8921328faf34a674e15c948, 0x3fffffffffffffff,
    0x3fffffffffffffff, 0xfffffffffffffff, 0xfffffffffffffff]>
#loose = #modarith<ints [0x126d9fcdbe73588e0a57789bc16e7efdff1f52f2e,
    0x126d57fa52d04bd4166991cf15126794ca9d9170f, 0xfffffffffffff, 0x0]>
#word = #modarith<ints [1326206122640367689745218525146694382844, 1326206122640367689745218525146694382844,
    0x7fffffffffffffff, 0x0]>
#signed = #modarith<ints [1326206122640367689745218525146694382844, 1326206122640367689745218525146694382844,
    1152921504606846975, 1152921504606846975]>
#signed_wide = #modarith<ints
    [1758822679728797985352281634624342528233153928020001423271101212157982041528336,
    1758822679728797985352281634624342528233153928020001423271101212157982041528336, 576460752303423488,
    576460752303423488, 576460752303423488, 576460752303423488]>

// SYSTEM: two registers to a base when packed
#s = #rns.system<p =
    4002409555221667393417789825735904156556882819939007885332058136124031650490837864442687629129015664037894272559787,
    width = 45, first = [69, 93, 121, 133, 193, 261, 361, 429, 453], second = [81, 229, 469, 553, 573, 609,
    781, 789, 793], lazy>
!integer = !modarith.secret<381>
#reduced = #modarith<ints
    [0x1040ab3263eff0206ef148d1ea0f4c069eca8f3318332bb7a07e83a49a2e99d6932b7fff2ed47fffd43f5fffffffcaaae,
    0x1040ab3263eff0206ef148d1ea0f4c069eca8f3318332bb7a07e83a49a2e99d6932b7fff2ed47fffd43f5fffffffcaaae,
    0x218110cff972, 0x0]>
#factor = #modarith<ints
    [40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    0xfffffffffffff, 0x0]>
#wide = #modarith<ints
    [0xffffefbe6f09c0f0b41ae33800357e032074590cbcd50d26ed6606a3d0c15074c58cdb9d5c4af469bfc855839aa3701076c8c626eb3faa0847543fce97514864fce2e7b5d19250cd0b90955f518e3d0223aa753556da660377a09ee7eaccc014a7d4e70e66,
    0xfffff2fe9c9ae69aedf0846662c290885f37f323a440d61701f594a926913f96f6e4ab7647741fc16dfa9bc1b52910695e38b3c19a4380482dd0d859cdda38961148968a20791abe761442571c7bce9aa3dc4aca89951a0fbfc4b7a02483d4fa60354a25b5,
    0x3fffffffffffffff, 0x3fffffffffffffff, 0xfffffffffffffff, 0xfffffffffffffff]>
#loose = #modarith<ints
    [0x1ac410419bb44e6f08871a481c7b69e42928b9cf8fc66101d08649fd5931b3a86e8cb23204ff76829455191bd383d82c7422eecd3d0b,
    0x1ac410989db24dea98ebfa99e8d7256319a5d3cdfb930484975def08aacb5ae42d4b9da7c98ac5bb5a1df26f17a4855f3ffa088c4003,
    0xfffffffffffff, 0x0]>
#word = #modarith<ints
    [40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    0x7fffffffffffffff, 0x0]>
#signed = #modarith<ints
    [40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    40024095552216673934177898257359041565568828199390078853320581361240316504908378644426876291290156640378942725597870,
    1152921504606846975, 1152921504606846975]>
#signed_wide = #modarith<ints
    [1601928224772970541194374864431897261769512009933055265986238453698597674849135714340065607930219342997495438554017073053110388453970690593620020242103643581109301303427181275801640796949633166141854102367777489997142599348948536900,
    1601928224772970541194374864431897261769512009933055265986238453698597674849135714340065607930219342997495438554017073053110388453970690593620020242103643581109301303427181275801640796949633166141854102367777489997142599348948536900,
    576460752303423488, 576460752303423488, 576460752303423488, 576460752303423488]>

// FUNCTIONS
!e = !rns.value<#s>
!w = !rns.wide<#s>
!bit = !modarith.secret<1>

func.func private @mul(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = rns.mul %a, %b : (!e, !e) -> !w
  return
}

func.func private @reduce(%a: !w {modarith.bound = #wide}) {
  %0 = rns.reduce %a : (!w) -> !e
  %1 = rns.reduce %a {modarith.interleaved} : (!w) -> !e
  return
}

func.func private @refresh(%a: !e {modarith.bound = #loose}) {
  %0 = rns.refresh %a : (!e) -> !e
  return
}

func.func private @trim(%a: !e {modarith.bound = #word}) {
  %0 = rns.trim %a : (!e) -> !e
  return
}

// Sums and lifts have no limit of their own, for words wrap.
func.func private @sums(%a: !e {modarith.bound = #signed}, %b: !e {modarith.bound = #signed}) {
  %0 = modarith.add %a, %b : !e
  %1 = modarith.sub %a, %b : !e
  %2 = modarith.neg %a : !e
  %3 = modarith.scale %a by -7 : !e
  %4 = rns.lift %a by 4097 : (!e) -> !e
  return
}

func.func private @wide_sums(%a: !w {modarith.bound = #signed_wide}, %b: !w {modarith.bound = #signed_wide},
                             %bit: !bit) {
  %0 = modarith.add %a, %b : !w
  %1 = modarith.sub %a, %b : !w
  %2 = modarith.neg %a : !w
  %3 = modarith.scale %a by -7 : !w
  %4 = modarith.select %bit, %0, %1 : !bit, !w
  return
}

func.func private @to_integer(%a: !e {modarith.bound = #reduced}) {
  %0 = rns.to_integer %a : (!e) -> !integer
  return
}

func.func @from_integer(%x: !integer) {
  %0 = rns.from_integer %x : (!integer) -> !w
  %1 = modarith.constant 100 : !e
  return
}
