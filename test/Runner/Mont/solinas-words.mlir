// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null \
// RUN:   --interpret='all through=word target=x86-64' \
// RUN:   --interpret='all through=word target=avx2' \
// RUN:   --interpret='all through=word target=aarch64 trials=16'

// Reduction by the form of p, at radix 64. full-words.mlir has the sums that take no notice of p.

// SYSTEM: 2^61 - 1
#s = #mont.system<p = 2305843009213693951, radix = 64, limbs = 1, solinas>
!integer = !modarith.secret<61>
#n = 1 : i32
#reduced = #modarith<ints [0xfffffffffffffff7, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffff7ffffffffffffffff, 0, 0, 0]>
#wrapping = #modarith<ints [0xfffffffffffffffb, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#any_wide = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>

// SYSTEM: 2^64 - 2^32 + 1, which fills its word
#s = #mont.system<p = 18446744069414584321, radix = 64, limbs = 1, solinas>
!integer = !modarith.secret<64>
#n = 1 : i32
#reduced = #modarith<ints [0xffffffff00000000, 0, 0, 0]>
#wide = #modarith<ints [0xffffffff00000000ffffffffffffffff, 0, 0, 0]>
#wrapping = #modarith<ints [0xffffffff80000000, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#any_wide = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>

// SYSTEM: 2^62 - 2^28 - 17, where a product takes one fold more than a multiple
#s = #mont.system<p = 4611686018158952431, radix = 64, limbs = 1, solinas>
!integer = !modarith.secret<62>
#n = 1 : i32
#reduced = #modarith<ints [0xffffffffbfffffbb, 0, 0, 0]>
#wide = #modarith<ints [0xffffffffbfffffbbffffffffffffffff, 0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffdfffffdd, 0, 0, 0]>
#any = #modarith<ints [18446744073709551615, 0, 0, 0]>
#any_wide = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>

// SYSTEM: 2^127 - 1
#s = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
!integer = !modarith.secret<127>
#n = 2 : i32
#few = 1 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffd, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffdffffffffffffffffffffffffffffffff, 0, 0, 0]>
#wrapping = #modarith<ints [0xfffffffffffffffffffffffffffffffe, 0, 0, 0]>
#any = #modarith<ints [340282366920938463463374607431768211455, 0, 0, 0]>
#any_wide = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0,
    0]>

// SYSTEM: 2^130 - 5, with one limb nearly empty
#s = #mont.system<p = 1361129467683753853853498429727072845819, radix = 64, limbs = 3, solinas>
!integer = !modarith.secret<130>
#n = 3 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffebfffffffffffffff, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffebfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffff5fffffffffffffff, 0, 0, 0]>
#any = #modarith<ints [6277101735386680763835789423207666416102355444464034512895, 0, 0, 0]>
#any_wide = #modarith<ints [39402006196394479212279040100143613805079739270465446667948293404245721771497210611414266254884915640806627990306815,
    0, 0, 0]>

// SYSTEM: 2^255 - 19
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 64,
    limbs = 4, solinas>
!integer = !modarith.secret<255>
#n = 4 : i32
#few = 1 : i32
#reduced = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffd9, 0, 0, 0]>
#wide = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffd9ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec, 0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#any_wide = #modarith<ints [13407807929942597099574024998205846127479365820592393377723561443721764030073546976801874298166903427690031858186486050853753882811946569946433649006084095,
    0, 0, 0]>

// SYSTEM: secp256k1
#s = #mont.system<p = 115792089237316195423570985008687907853269984665640564039457584007908834671663, radix = 64,
    limbs = 4, solinas>
!integer = !modarith.secret<256>
#n = 4 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2e, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2effffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffff7ffffe17, 0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#any_wide = #modarith<ints [13407807929942597099574024998205846127479365820592393377723561443721764030073546976801874298166903427690031858186486050853753882811946569946433649006084095,
    0, 0, 0]>

// SYSTEM: the longest c that 256 bits may have
#s = #mont.system<p = 115792089237316195423570985008687907852589419931798687112530834793049593217291, radix = 64,
    limbs = 4, solinas>
!integer = !modarith.secret<256>
#n = 4 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffe0000000000000000000000000000010a, 0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffe0000000000000000000000000000010affffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffff00000000000000000000000000000085, 0, 0, 0]>
#any = #modarith<ints [115792089237316195423570985008687907853269984665640564039457584007913129639935, 0, 0, 0]>
#any_wide = #modarith<ints [13407807929942597099574024998205846127479365820592393377723561443721764030073546976801874298166903427690031858186486050853753882811946569946433649006084095,
    0, 0, 0]>

// SYSTEM: P-384, whose c has three words
#s = #mont.system<p = 39402006196394479212279040100143613805079739270465446667948293404245721771496870329047266088258938001861606973112319,
    radix = 64, limbs = 6, solinas>
!integer = !modarith.secret<384>
#n = 6 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000fffffffe,
    0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000fffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7fffffff80000000000000007fffffff,
    0, 0, 0]>
#any = #modarith<ints [39402006196394479212279040100143613805079739270465446667948293404245721771497210611414266254884915640806627990306815,
    0, 0, 0]>
#any_wide = #modarith<ints [1552518092300708935148979488462502555256886017116696611139052038026050952686376886330878408828646477950487730697131073206171580044114814391444287275041181139204454976020849905550265285631598444825262999193716468750892846853816057855,
    0, 0, 0]>

// SYSTEM: 2^448 - 2^224 - 1
#s = #mont.system<p = 726838724295606890549323807888004534353641360687318060281490199180612328166730772686396383698676545930088884461843637361053498018365439,
    radix = 64, limbs = 7, solinas>
!integer = !modarith.secret<448>
#n = 7 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffffffffffffffffffffffffffffffffffffffffffffffffffffe,
    0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffff7fffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [726838724295606890549323807888004534353641360687318060281490199180639288113397923326191050713763565560762521606266177933534601628614655,
    0, 0, 0]>
#any_wide = #modarith<ints [528294531135665246352339784916516606518847326036121522127960709026673902556724859474417255887657187894674394993257128678882347559502685537250538978462939576908386683999005084168731517676426441053024232908211188404148028292751561738838396898767036476489538580897737998335,
    0, 0, 0]>

// SYSTEM: P-521
#s = #mont.system<p = 6864797660130609714981900799081393217269435300143305409394463459185543183397656052122559640661454554977296311391480858037121987999716643812574028291115057151,
    radix = 64, limbs = 9, solinas>
!integer = !modarith.secret<521>
#n = 9 : i32
#reduced = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7fffffffffffff,
    0, 0, 0]>
#wide = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffbfffffffffffff,
    0, 0, 0]>
#any = #modarith<ints [247330401473104534060502521019647190035131349101211839914063056092897225106531867170316401061243044989597671426016139339351365034306751209967546155101893167916606772148699135,
    0, 0, 0]>
#any_wide = #modarith<ints [61172327492847069472032393719205726809135813743440799050195397570919697796091958321786863938157971792315844506873509046544459008355036150650333616890210625686064472971480622053109783197015954399612052812141827922088117778074833698589048132156300022844899841969874763871624802603515651998113045708569927237462546233168834543264678118409417047146495,
    0, 0, 0]>

// SYSTEM: 2^640 - 305, whose rows are a loop
#s = #mont.system<p = 4562440617622195218641171605700291324893228507248559930579192517899275167208677386505912811317371399778642309573594407310688704721375437998252661319722214188251994674360264950082874192246603471,
    radix = 64, limbs = 10, solinas>
!integer = !modarith.secret<640>
#n = 10 : i32
#reduced = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffece,
    0, 0, 0]>
#wide = #modarith<ints [0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeceffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff,
    0, 0, 0]>
#wrapping = #modarith<ints [0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff67,
    0, 0, 0]>
#any = #modarith<ints [4562440617622195218641171605700291324893228507248559930579192517899275167208677386505912811317371399778642309573594407310688704721375437998252661319722214188251994674360264950082874192246603775,
    0, 0, 0]>
#any_wide = #modarith<ints [20815864389328798163850480654728171077230524494533409610638224700807216119346720596024478883464648369684843227908562015582767132496646929816279813211354641525848259018778440691546366699323167100945918841095379622423387354295096957733925002768876520583464697770622321657076833170056511209332449663781837603694136444406281042053396870977465916057756101739472373801429441421111406337458175,
    0, 0, 0]>

// FUNCTIONS
!e = !mont.limbs<#s>
!w = !mont.wide<#s>
!bit = !modarith.secret<1>

// These take any words.
func.func private @products(%a: !e {modarith.bound = #any}, %b: !e {modarith.bound = #any}) {
  %0 = mont.mul %a, %b : !e -> !e
  %1 = mont.mul %a, %a : !e -> !e
  %2 = mont.product %a, %b : !e -> !w
  %3 = mont.redc %2 : !w -> !e
  return
}

func.func private @redc(%a: !w {modarith.bound = #any_wide}) {
  %0 = mont.redc %a : !w -> !e
  return
}

func.func private @fold(%a: !e {modarith.bound = #any}) {
  %0 = mont.fold %a : !e -> !e
  return
}

func.func private @multiples(%a: !e {modarith.bound = #any}) {
  %0 = modarith.scale %a by 3 : !e
  %1 = modarith.scale %a by 121665 : !e
  %2 = modarith.scale %a by 2147483647 : !e
  %3 = modarith.scale %a by -3 : !e
  %4 = modarith.scale %a by -2147483648 : !e
  return
}

func.func private @difference(%a: !e {modarith.bound = #any}, %b: !e) {
  %0 = modarith.sub %a, %b : !e
  return
}

func.func private @sums(%a: !e {modarith.bound = #reduced}, %b: !e {modarith.bound = #reduced}) {
  %0 = modarith.add %a, %b : !e
  %1 = modarith.sub %a, %b : !e
  %2 = modarith.neg %a : !e
  %3 = modarith.scale %a by 0 : !e
  %4 = modarith.scale %a by 2 : !e
  %5 = modarith.scale %a by -2 : !e
  return
}

func.func private @wide_sums(%a: !w {modarith.bound = #wide}, %b: !w {modarith.bound = #wide}) {
  %0 = modarith.add %a, %b : !w
  %1 = modarith.sub %a, %b : !w
  %2 = modarith.neg %a : !w
  %3 = modarith.scale %a by 16 : !w
  %4 = modarith.scale %a by -3 : !w
  return
}

func.func private @wrapped_sum(%a: !e {modarith.bound = #wrapping}, %b: !e {modarith.bound = #wrapping}) {
  %0 = mont.add_wrap %a, %b words #n : !e
  return
}

// Products are little more than R / 2, so a carry out of their sum touches few words.
func.func @sum_of_products(%a: !e, %b: !e) {
  %0 = mont.mul %a, %b : !e -> !e
  %1 = mont.mul %b, %b : !e -> !e
  %2 = mont.add_wrap %0, %1 words #few : !e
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
