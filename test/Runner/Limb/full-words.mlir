// Each op on full words gives the same words before and after limb-to-word. The three targets have one carry
// chain and memory operands, two chains, and neither. full-words-values.mlir says which words are right.
// RUN: %expand %s step=1 > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=x86-64' --interpret='through=word target=avx2' \
// RUN:   --interpret='through=word target=aarch64' | not grep skipped
// RUN: %expand %s step=5 > %t
// RUN: pmns-opt %t --limb-to-word=target=avx2 -o %t.word --interpret='calls trials=16' > %t.calls
// RUN: %if host-avx2 %{ %replay %t.word %t.calls avx2 %}

// The moduli are dense or sparse, and have a spare bit, have none, or are nearly R. Their rows are unrolled,
// are too long for registers, or are a loop. The lowest word is 1, -1 or neither.
// LET dense = lambda n, top: random.getrandbits(64 * n - 64) | 1 | top << 64 * n - 64
// FOR p IN [2**61 - 1, 2**64 - 59, 2**127 - 1, 2**128 - 159, 2**128 - 2**64 - 2**20 - 1, 2**192 - 2**64 - 1,
//   2**224 - 2**96 + 1, 2**256 - 2**224 + 2**192 + 2**96 - 1, 2**256 - 2**32 - 977, 5 * 2**248 - 1, 2**521 - 1,
//   2**640 - 305, dense(3, 1), dense(4, 2**63 - 1), dense(4, 2**63), dense(4, 2**64 - 3), dense(4, 2**64 - 2),
//   dense(6, 2**64 - 1), dense(8, 2**63), dense(9, 2**62), dense(9, 2**64 - 1), dense(10, 2**62), dense(11, 2**64 - 1)][::-step]
// LET n = len(words(p))
!n = tensor<${n}xi64>
!wide = tensor<${2 * n}xi64>

// The low bits of x if `flip` is odd, and otherwise p - 1 less those.
func.func private @below(%x: !n, %flip: i64) -> !n {
  %mask = arith.constant dense<${words(2 ** (p.bit_length() - 1) - 1, n)}> : !n
  %largest = arith.constant dense<${words(p - 1)}> : !n
  %low = arith.andi %x, %mask : !n
  %high = limb.sub_words %largest, %low : !n
  %bit = modarith.from_mask %flip : tensor<1xi64>
  %0 = modarith.select %bit, %low, %high : tensor<1xi64>, !n
  return %0 : !n
}

// The wide operands are below p R. A difference takes any first operand.
func.func @modular(%x: !n, %y: !n, %i: i64, %j: i64) -> (!n, !n, !n, !n, !n, !n, !wide, !wide, !n) {
  %a = call @below(%x, %i) : (!n, i64) -> !n
  %b = call @below(%y, %j) : (!n, i64) -> !n
  %sum = limb.add_mod %a, %b mod ${words(p)} : !n
  %difference = limb.sub_mod %a, %b mod ${words(p)} : !n
  %larger = limb.sub_mod %x, %b mod ${words(p)} : !n
  %product = limb.mont_mul %a, %b mod ${words(p)} : !n
  %square = ${"limb.mont_square %a" if n <= 9 else "limb.mont_mul %a, %a"} mod ${words(p)} : !n
  %lazy = limb.mont_mul %a, %b mod ${words(p)} {${"lazy" if p < 2 ** (64 * n - 1) else ""}} : !n
  %low = limb.gather %y ${[*range(n)] + [-1] * n} : !n -> !wide
  %high = limb.gather %a ${[-1] * n + [*range(n)]} : !n -> !wide
  %t = arith.ori %low, %high : !wide
  %u = limb.mul_words %x, %b : !n -> !wide
  %wideSum = limb.add_mod %t, %u mod ${words(p)} : !wide
  %wideDifference = limb.sub_mod %u, %t mod ${words(p)} : !wide
  %reduced = limb.mont_reduce %t mod ${words(p)} : !wide -> !n
  return %sum, %difference, %larger, %product, %square, %lazy, %wideSum, %wideDifference, %reduced
      : !n, !n, !n, !n, !n, !n, !wide, !wide, !n
}

// With two spare bits, lazy operands go up to 2p.
// FOR p IN [2**126 - 137, 2**254 - 245, dense(6, 2**62 - 1)]
!n = tensor<${len(words(p))}xi64>
func.func @lazy(%x: !n, %y: !n) -> (!n, !n) {
  %mask = arith.constant dense<${words(2 ** p.bit_length() - 1)}> : !n
  %largest = arith.constant dense<${words(2 * p - 1)}> : !n
  %0 = arith.andi %x, %mask : !n
  %1 = arith.andi %y, %mask : !n
  %a = limb.sub_words %largest, %0 : !n
  %b = limb.sub_words %largest, %1 : !n
  %product = limb.mont_mul %a, %b mod ${words(p)} {lazy} : !n
  %square = limb.mont_square %a mod ${words(p)} {lazy} : !n
  return %product, %square : !n, !n
}

// FOR n IN [1, 2, 3, 5, 6, 9, 10]
!n = tensor<${n}xi64>
!longer = tensor<${n + 1}xi64>
!wide = tensor<${2 * n}xi64>
func.func @exact(%a: !n, %b: !n) -> (!n, !n, !longer, !wide, !wide) {
  %sum = limb.add_words %a, %b : !n
  %difference = limb.sub_words %a, %b : !n
  %scaled = limb.scale_words %a by ${2**63 - 1} : !n -> !longer
  %product = limb.mul_words %a, %b : !n -> !wide
  %square = ${"limb.square_words %a" if n <= 9 else "limb.mul_words %a, %a"} : !n -> !wide
  return %sum, %difference, %scaled, %product, %square : !n, !n, !longer, !wide, !wide
}

// The second operand is short enough for the sum that carries to fit `worth`.
// FOR worth, bits IN [([38], 63), ([2**63, 1], 127), ([1, 2**64 - 2**32, 2**64 - 1, 2**32 - 2], 255)]
!n = tensor<4xi64>
func.func @add_wrap(%a: !n, %y: !n) -> !n {
  %mask = arith.constant dense<${words(2**bits - 1, 4)}> : !n
  %b = arith.andi %y, %mask : !n
  %0 = limb.add_wrap %a, %b worth ${worth} : !n
  return %0 : !n
}

// c is 1, a word, or longer, with words of 0 and 1. p fills its last word or not. The input is a product, or is
// only a little longer than p.
// FOR p, bits IN [(p, bits) for p in [2**61 - 1, 2**64 - 59, 2**127 - 1, 2**130 - 5, 2**192 - 2**64 - 1, 2**255 - 19,
//   2**256 - 2**32 - 977, 2**224 - 2**96 + 1, 2**384 - 2**128 - 2**96 + 2**32 - 1, 2**448 - 2**224 - 1, 2**521 - 1]
//   for bits in (128 * len(words(p)), p.bit_length() + 3)][::step]
!input = tensor<${len(words(2**bits - 1))}xi64>
!n = tensor<${len(words(p))}xi64>
func.func @solinas_reduce(%x: !input) -> !n {
  %mask = arith.constant dense<${words(2**bits - 1)}> : !input
  %a = arith.andi %x, %mask : !input
  %0 = limb.solinas_reduce %a bits ${bits} mod ${words(p)} : !input -> !n
  return %0 : !n
}
