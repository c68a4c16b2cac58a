// Whole functions in orders that no planner emits, against Python's integers. They are outlined, proved and
// lowered as a compiled file is.
// DEFINE: %{lower} = pmns-opt %t --split-input-file --outline-products --verify-bounds --encoded-to-limb
// RUN: %systems %s | %answers ask - --draws 2 > %t
// RUN: %{lower} --interpret='calls trials=1' | %answers check %t
// RUN: %systems %s IFMA | %answers ask - --draws 2 > %t
// RUN: %{lower}=packed --interpret='calls trials=1 through=word target=avx512-ifma' | %answers check %t
// RUN: %if host-avx512-ifma %{ %{lower}=packed --limb-to-llvm=target=avx512-ifma | %answers execute %t %}

// SYSTEM: 64-bit words
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], random_bits = 2>
!l = !pmns.long<#s>
!random = !modarith.secret<16>

// SYSTEM: 32-bit words
#s = #pmns.system<p = 2305843009213693951, gamma = 65536, E = [-8, 0, 0, 0, 1], phi_bits = 32>
!l = !pmns.long<#s>

// SYSTEM: IFMA
#s = #pmns.system<p = 2305843009213693951, gamma = 2097152, E = [-4, 0, 0, 1], phi_bits = 52, random_bits = 8>
!l = !pmns.long<#s>
!random = !modarith.secret<24>

// SYSTEM: single doubles
#s = #pmns.system<p = 2305843009213693951, gamma = 65536, E = [-8, 0, 0, 0, 1], phi_bits = 0>
!l = !pmns.long<#s>

// SYSTEM: split doubles
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], phi_bits = 45, split_bits = 45>
!l = !pmns.long<#s>
!parts = !pmns.wide<#s>

// SYSTEM: split doubles, folded, and an E that is not monic
#s = #pmns.system<p = 2305843009213693951, gamma = 1073741824, E = [-1, 0, 2], phi_bits = 0, split_bits = 40>
!l = !pmns.long<#s>
!parts = !pmns.wide<#s>

// SYSTEM: split doubles, wrapped down
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], phi_bits = 0, split_bits = 40,
    wrap = down>
!parts = !pmns.wide<#s>

// SYSTEM: split doubles, wrapped up
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], phi_bits = 0, split_bits = 40,
    wrap = up>
!parts = !pmns.wide<#s>

// SYSTEM: split doubles, and a table
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], phi_bits = 0, split_bits = 36,
    wrap = table>
!parts = !pmns.wide<#s>
!digits = !pmns.digits<#s>

// FUNCTIONS
!e = !pmns.poly<#s>
!w = !pmns.wide<#s>
!i = !modarith.secret<61>
!bit = !modarith.secret<1>

func.func private @encode(%x: !i) -> !e {
  %0 = pmns.from_integer %x : !i -> !w
  %1 = pmns.internal_reduce %0 : !w -> !e
  %2 = pmns.exact_reduce %1 : !e -> !e
  return %2 : !e
}

// An integer joins a product before either is reduced.
// MEANS: ((x * x if c else x * y) - 3 * y) % (2**61 - 1)
func.func private @wide(%x: !i, %y: !i, %c: !bit) -> !i {
  %a = call @encode(%x) : (!i) -> !e
  %b = call @encode(%y) : (!i) -> !e
  %aa = pmns.toeplitz_mul %a, %a : !e -> !w
  %ab = pmns.toeplitz_mul %a, %b {splits = 1 : i32} : !e -> !w
  %0 = modarith.select %c, %aa, %ab : !bit, !w
  %1 = pmns.from_integer %y : !i -> !w
  %2 = modarith.scale %1 by -3 : !w
  %3 = modarith.add %0, %2 : !w
  %4 = pmns.internal_reduce %3 : !w -> !e
  %5 = pmns.exact_reduce %4 : !e -> !e
  %r = pmns.to_integer %5 : !e -> !i
  return %r : !i
}

// MEANS: (x * x - x * y) % (2**61 - 1)
func.func private @long(%x: !i, %y: !i) -> !i {
  %a = call @encode(%x) : (!i) -> !e
  %b = call @encode(%y) : (!i) -> !e
  %aa = pmns.poly_square %a : !e -> !l
  %ab = pmns.poly_mul %a, %b : !e -> !l
  %0 = modarith.sub %aa, %ab : !l
  %1 = pmns.external_reduce %0 : !l -> !w
  %2 = pmns.internal_reduce %1 : !w -> !e
  %r = pmns.to_integer %2 : !e -> !i
  return %r : !i
}

// MEANS: -x * y % (2**61 - 1)
func.func private @carried(%x: !i, %y: !i) -> !i {
  %a = call @encode(%x) : (!i) -> !e
  %b = call @encode(%y) : (!i) -> !e
  %0 = pmns.toeplitz_mul %a, %b : !e -> !parts
  %1 = modarith.neg %0 : !parts
  %2 = pmns.carry %1 : !parts -> !parts
  %3 = pmns.internal_reduce %2 : !parts -> !e
  %r = pmns.to_integer %3 : !e -> !i
  return %r : !i
}

// MEANS: (x * y * x - y * y) % (2**61 - 1)
func.func private @digits(%x: !i, %y: !i) -> !i {
  %a = call @encode(%x) : (!i) -> !e
  %b = call @encode(%y) : (!i) -> !e
  %ab = pmns.table_mul %a, %b : !e -> !e
  %0 = pmns.digit_mul %ab, %a : !e -> !digits
  %1 = pmns.digit_mul %b, %b : !e -> !digits
  %2 = modarith.sub %0, %1 : !digits
  %3 = pmns.table_reduce %2 : !digits -> !e
  %r = pmns.to_integer %3 : !e -> !i
  return %r : !i
}

// MEANS: (x + 5) % (2**61 - 1)
func.func private @randomized(%x: !i, %z: !random) -> !i {
  %a = call @encode(%x) : (!i) -> !e
  %five = modarith.constant 5 : !e
  %0 = modarith.add %a, %five : !e
  %1 = pmns.randomize %0, %z : !e, !random
  %r = pmns.to_integer %1 : !e -> !i
  return %r : !i
}
