// RUN: %systems --past %s | pmns-opt --split-input-file --verify-bounds --verify-diagnostics -o /dev/null
// RUN: %systems %s | pmns-opt --split-input-file -o /dev/null --place-incomplete-reductions \
// RUN:   --interpret='all through=limb'
// RUN: %systems %s 'word = (32|64)' | pmns-opt --split-input-file -o /dev/null --place-incomplete-reductions \
// RUN:   --interpret='all through=word target=x86-64'
// RUN: %systems %s 'word = 32' | pmns-opt --split-input-file -o /dev/null --place-incomplete-reductions \
// RUN:   --interpret='all through=word target=avx2 lanes=4' \
// RUN:   --interpret='all through=word target=avx2 packed' \
// RUN:   --interpret='all through=word target=aarch64 lanes=2 trials=16'
// RUN: %systems %s 'word = 52' | pmns-opt --split-input-file -o /dev/null --place-incomplete-reductions \
// RUN:   --interpret='all through=word target=avx512-ifma lanes=8' \
// RUN:   --interpret='all through=word target=avx512-ifma packed'

// The compiler never chooses these, but they must be right too.
// RUN: %systems %s 'word = (52|64)' | pmns-opt --split-input-file -o /dev/null --place-incomplete-reductions \
// RUN:   --interpret='all through=word target=avx2 lanes=2 trials=8' \
// RUN:   --interpret='all through=word target=x86-64 packed trials=8'

// A bound limits each coefficient above and below zero, and then a wide one's low word, in units of 2^w. The
// reductions take any low word. `#steps` is the most that the words have room for.

// SYSTEM: a tiny prime, with lazy elements and factors
#s = #paff.system<p = 13, degree = 4, nonresidue = 2, word = 32, socle = 4, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<100>
#steps = 59 : i32
#reduced = #modarith<ints [0x33, 0x0]>
#factor = #modarith<ints [0xcf, 0x0]>
#word = #modarith<ints [0xcfffffff, 0x0]>
#narrow = #modarith<ints [0xcffffffff, 0x0, 2147483647]>
#positive = #modarith<ints [0x33ffffffff, 0x0, 2147483647]>
#signed = #modarith<ints [0x67ffffffffffffbeffffffff, 0x4100000000, 2147483647]>
#loose = #modarith<ints [0x67ffffffffffffbe, 0x41]>
#eightfold = #modarith<ints [0x67, 0x0]>
#half = #modarith<ints [0x3fffffffffffffff, 0x3fffffffffffffff]>
#wide_half = #modarith<ints [0x3fffffffc000000080000000, 0x3fffffffc000000080000000, 0x3fffffff]>
#any = #modarith<ints [4611686018427387904, 4611686018427387904]>
#any_wide = #modarith<ints [19807040628566084398385987584, 19807040628566084398385987584, 3]>

// SYSTEM: 15 2^27 + 1, whose twist is reduced
#s = #paff.system<p = 2013265921, degree = 4, nonresidue = 11, word = 32, socle = 4, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<127>
#reduced = #modarith<ints [0x78000000, 0x0]>
#factor = #modarith<ints [0x78000000, 0x0]>
#word = #modarith<ints [0xf0000001, 0x0]>
#narrow = #modarith<ints [0x78000000ffffffff, 0x0, 2147483647]>

// SYSTEM: a prime field that fills the word
#s = #paff.system<p = 4294967291, degree = 1, nonresidue = 0, word = 32, socle = 1, reduce = end>
!integer = !modarith.secret<32>
#steps = 31 : i32
#reduced = #modarith<ints [0xfffffffa, 0x0]>
#factor = #modarith<ints [0xfffffffa, 0x0]>
#word = #modarith<ints [0xfffffffa, 0x0]>
#narrow = #modarith<ints [0xfffffffaffffffff, 0x0, 2147483647]>
#positive = #modarith<ints [0x3ffffffebffffffff, 0x0, 2147483647]>
#signed = #modarith<ints [0x7ffffff880000018ffffffff, 0x4ffffffe700000000, 2147483647]>
#loose = #modarith<ints [0x7ffffff880000018, 0x4ffffffe7]>
#eightfold = #modarith<ints [0x7ffffffd7, 0x0]>
#half = #modarith<ints [0x3fffffffffffffff, 0x3fffffffffffffff]>
#wide_half = #modarith<ints [0x3fffffffc000000080000000, 0x3fffffffc000000080000000, 0x3fffffff]>
#any = #modarith<ints [4611686018427387904, 4611686018427387904]>
#any_wide = #modarith<ints [19807040628566084398385987584, 19807040628566084398385987584, 3]>

// SYSTEM: a prime that fills the word, so each level of Karatsuba corrects; the degree is padded
#s = #paff.system<p = 4086122041, degree = 6, nonresidue = 37, word = 32, socle = 2, reduce = socle>
!extension = !paff.poly<#s>
!integer = !modarith.secret<192>
#reduced = #modarith<ints [0xf38d4638, 0x0]>
#factor = #modarith<ints [0xf38d4638, 0x0]>
#word = #modarith<ints [0xf38d4638, 0x0]>
#narrow = #modarith<ints [0xf38d4638ffffffff, 0x0, 2147483647]>

// SYSTEM: three levels of Karatsuba, one of which is a function
#s = #paff.system<p = 65537, degree = 8, nonresidue = 3, word = 32, socle = 1, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<241>
#reduced = #modarith<ints [0x40003, 0x0]>
#factor = #modarith<ints [0x40003, 0x0]>
#word = #modarith<ints [0x80007fff, 0x0]>
#narrow = #modarith<ints [0x10000ffffffff, 0x0, 2147483647]>

// SYSTEM: a degree of more than one register, with a twist that is a shift
#s = #paff.system<p = 13, degree = 9, nonresidue = 2, word = 32, socle = 9, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<260>
#reduced = #modarith<ints [0x33, 0x0]>
#factor = #modarith<ints [0xcf, 0x0]>
#word = #modarith<ints [0xcfffffff, 0x0]>
#narrow = #modarith<ints [0xcffffffff, 0x0, 2147483647]>

// SYSTEM: 32 bits in 52, with one level of Karatsuba
#s = #paff.system<p = 4086122041, degree = 16, nonresidue = 19, word = 52, socle = 8, reduce = socle>
!extension = !paff.poly<#s>
!integer = !modarith.secret<512>
#reduced = #modarith<ints [0x3ce3518e3, 0x0]>
#factor = #modarith<ints [0xf38d4638f, 0x0]>
#word = #modarith<ints [0xf38d4638fffff, 0x0]>
#narrow = #modarith<ints [0xf38d4638fffffffffffff, 0x0, 2047]>

// SYSTEM: the largest prime that 52 bits take, with a large nonresidue
#s = #paff.system<p = 1125899906842597, degree = 3, nonresidue = 1125899906842594, word = 52, socle = 3,
    reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<178>
#steps = 13 : i32
#reduced = #modarith<ints [0x3ffffffffffe4, 0x0]>
#factor = #modarith<ints [0x3ffffffffffe4, 0x0]>
#word = #modarith<ints [0xfffffffffff93, 0x0]>
#narrow = #modarith<ints [0x3ffffffffffe4fffffffffffff, 0x0, 2047]>
#positive = #modarith<ints [0xfffffffffff93fffffffffffff, 0x0, 2047]>
#signed = #modarith<ints [0x7febfffffffca086fffffffffffff, 0x13ffffffffff790000000000000, 2047]>
#loose = #modarith<ints [0x7febfffffffca086, 0x13ffffffffff79]>
#eightfold = #modarith<ints [0x1fffffffffff27, 0x0]>
#half = #modarith<ints [0x3fffffffffffffff, 0x3fffffffffffffff]>
#wide_half = #modarith<ints [0x3ffffffffffffc008000000000000, 0x3ffffffffffffc008000000000000, 0x3ff]>
#any = #modarith<ints [4611686018427387904, 4611686018427387904]>
#any_wide = #modarith<ints [20769187434139310514121985316880384, 20769187434139310514121985316880384, 3]>

// SYSTEM: 2^64 - 2^32 + 1, which fills the word
#s = #paff.system<p = 18446744069414584321, degree = 5, nonresidue = 3, word = 64, socle = 5, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<320>
#steps = 63 : i32
#reduced = #modarith<ints [0xffffffff00000000, 0x0]>
#factor = #modarith<ints [0xffffffff00000000, 0x0]>
#word = #modarith<ints [0xffffffff00000000, 0x0]>
#narrow = #modarith<ints [0xffffffff00000000ffffffffffffffff, 0x0, 9223372036854775807]>
#positive = #modarith<ints [0x3fffffffc00000003ffffffffffffffff, 0x0, 9223372036854775807]>
#signed = #modarith<ints [0x7fffffff7ffffffb80000004fffffffaffffffffffffffff, 0x4fffffffb000000050000000000000000,
    9223372036854775807]>
#loose = #modarith<ints [0x7fffffff7ffffffb80000004fffffffa, 0x4fffffffb00000005]>
#eightfold = #modarith<ints [0x7fffffff800000007, 0x0]>
#half = #modarith<ints [0x3fffffffffffffffffffffffffffffff, 0x3fffffffffffffffffffffffffffffff]>
#wide_half = #modarith<ints [0x3fffffffffffffffc0000000000000008000000000000000,
    0x3fffffffffffffffc0000000000000008000000000000000, 0x3fffffffffffffff]>
#any = #modarith<ints [85070591730234615865843651857942052864, 85070591730234615865843651857942052864]>
#any_wide = #modarith<ints [1569275433846670190958947355801916604025588861116008628224,
    1569275433846670190958947355801916604025588861116008628224, 3]>

// SYSTEM: 2^61 - 1, with one level of Karatsuba
#s = #paff.system<p = 2305843009213693951, degree = 3, nonresidue = 5, word = 64, socle = 2, reduce = socle>
!extension = !paff.poly<#s>
!integer = !modarith.secret<189>
#reduced = #modarith<ints [0x1ffffffffffffffe, 0x0]>
#factor = #modarith<ints [0x1ffffffffffffffe, 0x0]>
#word = #modarith<ints [0xfffffffffffffff7, 0x0]>
#narrow = #modarith<ints [0x1ffffffffffffffeffffffffffffffff, 0x0, 9223372036854775807]>

// SYSTEM: a tiny prime in a full word
#s = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 64, socle = 3, reduce = end>
!extension = !paff.poly<#s>
!integer = !modarith.secret<67>
#reduced = #modarith<ints [0x1b, 0x0]>
#factor = #modarith<ints [0x6f, 0x0]>
#word = #modarith<ints [0xdfffffffffffffff, 0x0]>
#narrow = #modarith<ints [0x6ffffffffffffffff, 0x0, 9223372036854775807]>

// FUNCTIONS
!e = !paff.poly<#s>
!w = !paff.wide<#s>
!bit = !modarith.secret<1>

func.func private @product(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = paff.product %a, %b : !e -> !w
  %1 = paff.product %a, %a : !e -> !w
  %2 = paff.reduce %0 : !w -> !e
  %3 = modarith.sub %0, %1 : !w
  %4 = paff.reduce %3 : !w -> !e
  return
}

func.func private @mul(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = paff.mul %a, %b : !e -> !e
  %1 = paff.mul %a, %a : !e -> !e
  return
}

func.func private @base_product(%a: !e {modarith.bound = #factor}, %b: !e {modarith.bound = #factor}) {
  %0 = paff.base_product %a, %b : !e -> !w
  return
}

func.func private @barrett(%a: !w {modarith.bound = #narrow}) {
  %0 = paff.barrett %a : !w -> !e
  return
}

func.func private @incomplete_reduce(%a: !w {modarith.bound = #positive}) {
  %0 = paff.incomplete_reduce %a plus 0 steps 2 : !w -> !w
  return
}

func.func private @incomplete_reduce_below_zero(%a: !w {modarith.bound = #signed}) {
  %0 = paff.incomplete_reduce %a plus 5 steps #steps : !w -> !w
  return
}

func.func private @correct(%a: !e {modarith.bound = #loose}) {
  %0 = paff.correct %a plus 5 from #steps to 0 : !e -> !e
  return
}

func.func private @correct_lazily(%a: !e {modarith.bound = #eightfold}) {
  %0 = paff.correct %a plus 0 from 3 to 1 : !e -> !e
  return
}

func.func private @frobenius(%a: !e {modarith.bound = #word}) {
  %0 = paff.frobenius %a power 1 : !e -> !e
  %1 = paff.frobenius %a power 0 : !e -> !e
  %2 = paff.frobenius %a power 2 : !e -> !e
  %3 = paff.frobenius %a power 127 : !e -> !e
  return
}

func.func private @scale(%a: !e {modarith.bound = #word}) {
  %0 = paff.scale %a by -1 : !e -> !e
  %1 = paff.scale %a by 0 : !e -> !e
  %2 = paff.scale %a by 1 : !e -> !e
  %3 = paff.scale %a by 5 : !e -> !e
  %4 = paff.scale %a by 36472996377170786403 : !e -> !e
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

func.func private @choices(%bit: !bit,
                           %a: !e {modarith.bound = #any},
                           %b: !e,
                           %v: !w {modarith.bound = #any_wide}) {
  %zero = modarith.scale %v by 0 : !w
  %0 = modarith.select %bit, %a, %b : !bit, !e
  %1 = modarith.select %bit, %zero, %v : !bit, !w
  %x:2 = modarith.swap %bit, %b, %a : !bit, !e
  %y:2 = modarith.swap %bit, %v, %zero : !bit, !w
  %2 = modarith.spread_lane %v[0] : !w
  return
}

func.func private @to_integer(%a: !e {modarith.bound = #reduced}) {
  %0 = paff.to_integer %a : !e -> !integer
  return
}

func.func @from_integer(%x: !integer) {
  %0 = paff.from_integer %x : !integer -> !e
  return
}

// The length has leading bytes that fill no chunk, unless a chunk is one byte.
func.func @digits(%exponent: !modarith.secret<184>) {
  %length = arith.constant 23 : i64
  %last = arith.constant 7 : i64
  %space = modarith.alloca 1 of !modarith.secret<1472>
  modarith.write %exponent, 23 at %space, %length, %last : !modarith.secret<184>
  %0 = modarith.read_digits %length at %space, %length, %last for !extension : !integer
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
