// Divsteps give the inverse that Euclid's algorithm does, in scalar words and in lanes.
// RUN: %expand %s > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=x86-64 trials=32' \
// RUN:   --interpret='through=word target=avx2 lanes=4 trials=12' | not grep skipped
// RUN: pmns-opt %t --limb-to-word='target=avx2 lanes=4' -o %t.word --interpret='calls trials=8' > %t.calls
// RUN: %if host-avx2 %{ %replay %t.word %t.calls avx2 %}

// The primes fill their limbs of 30 or 60 bits, or just pass them. At 26 and 52 bits, no step is spare.
// FOR p, n IN [(3, 1), (2**26 - 5, 1), (2**30 - 35, 1), (2**30 + 3, 2), (2**52 - 47, 2), (2**60 - 93, 2), (2**61 - 1, 5),
//   (2**255 - 19, 9)]
!n = tensor<${n}xi64>

// The second input counts down from the largest that there may be.
func.func @inverse(%x: !n) -> (!n, !n, !n) {
  %mask = arith.constant dense<${words(2 ** p.bit_length() - 1, n, 30)}> : !n
  %largest = arith.constant dense<${words(min(2 * p, 2 ** (30 * n)) - 1, n, 30)}> : !n
  %a = arith.andi %x, %mask : !n
  %rest = arith.subi %largest, %a : !n
  %b = limb.carry %rest radix 30 : !n
  %c = modarith.spread_lane %a[0] : !n
  %0 = limb.inverse %a mod ${words(p, n, 30)} : !n
  %1 = limb.inverse %b mod ${words(p, n, 30)} : !n
  %2 = limb.inverse uniform %c mod ${words(p, n, 30)} : !n
  return %0, %1, %2 : !n, !n, !n
}
