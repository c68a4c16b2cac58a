// Inverses by divsteps: 60 at a time in scalar words, and 30 in lanes.
// RUN: %answers ask %s --draws 2 > %t
// RUN: pmns-opt %t --interpret='calls trials=1' | %answers check %t
// RUN: pmns-opt %t --encoded-to-limb --interpret='calls trials=1 through=word target=x86-64' | %answers check %t
// RUN: %if host-x86-64 %{ pmns-opt %t --encoded-to-limb --limb-to-llvm | %answers execute %t %}
// RUN: %answers ask %s --draws 2 --lanes 4 > %t
// RUN: pmns-opt %t --encoded-to-limb --interpret='calls trials=1 through=word target=avx2 lanes=4' | %answers check %t

// MEANS: pow(x, 3 - 2, 3)
func.func private @least(%x: !modarith.secret<2>) -> !modarith.secret<2> {
  %0 = modarith.int_inverse %x mod 3 : !modarith.secret<2>
  return %0 : !modarith.secret<2>
}

// The prime fills its limbs.
// MEANS: pow(x, 2**60 - 93 - 2, 2**60 - 93)
// ALSO: [2**60 - 94], [2**60 - 93]
func.func private @full_limbs(%x: !modarith.secret<60>) -> !modarith.secret<60> {
  %0 = modarith.int_inverse %x mod 1152921504606846883 : !modarith.secret<60>
  return %0 : !modarith.secret<60>
}

// 120 steps, which are whole batches, serve nearly every input, but not this one.
// MEANS: pow(x, 2**57 - 13 - 2, 2**57 - 13)
// ALSO: [115067399231566412]
func.func private @slow_input(%x: !modarith.secret<57>) -> !modarith.secret<57> {
  %0 = modarith.int_inverse %x mod 144115188075855859 : !modarith.secret<57>
  return %0 : !modarith.secret<57>
}

// Nearly half of the inputs are above the prime.
// MEANS: pow(x, 2**64 + 13 - 2, 2**64 + 13)
// ALSO: [2**64 + 12], [2**64 + 14]
func.func private @low_prime(%x: !modarith.secret<65>) -> !modarith.secret<65> {
  %0 = modarith.int_inverse %x mod 18446744073709551629 : !modarith.secret<65>
  return %0 : !modarith.secret<65>
}

// MEANS: pow(x, 2**256 - 2**32 - 977 - 2, 2**256 - 2**32 - 977)
func.func private @secp256k1(%x: !modarith.secret<256>) -> !modarith.secret<256> {
  %0 = modarith.int_inverse %x mod 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f : !modarith.secret<256>
  return %0 : !modarith.secret<256>
}
