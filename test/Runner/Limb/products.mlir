// Each product of integers gives the same words before and after limb-to-word, with a register for each word.
// RUN: %expand %s long=True > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=x86-64 trials=24' \
// RUN:   --interpret='through=word target=avx2 lanes=4 trials=8' \
// RUN:   --interpret='through=word target=avx512 lanes=2 trials=12' \
// RUN:   --interpret='through=word target=avx512-ifma lanes=8 trials=4' \
// RUN:   --interpret='through=word target=aarch64 lanes=2 trials=12' | not grep skipped
// RUN: %expand %s long=False > %t
// RUN: pmns-opt %t --limb-to-word='target=avx512-ifma lanes=8' -o %t.word --interpret='calls trials=8' > %t.calls
// RUN: %if host-avx512-ifma %{ %replay %t.word %t.calls avx512-ifma %}

// LET word = lambda bits: random.choice([-1, 1, 2 ** (bits - 1) - 1, -(2 ** (bits - 1)), random.getrandbits(bits - 1)])

// Only the low 52 bits of a `mod52` sum mean anything.
// FOR multiplier, factor, total IN [(m, 64, 64) for m in ("wrap", "s32", "u32", "lo52", "hi52", "mod52")]
//   + [("s64", 64, 128), ("wrap", 128, 128)]
!factors = tensor<3xi${factor}>
!sums = tensor<3xi${total}>
func.func @multiplier(%acc: !sums, %a: !factors, %b: !factors) -> (!sums, !sums, !sums) {
  %zero = arith.constant dense<0> : !sums
  %mask = arith.constant dense<${2**52 - 1 if multiplier == "mod52" else -1}> : !sums
  %0 = limb.muladd ${multiplier} %acc, %a, %b : !sums, !factors
  %1 = limb.mac ${multiplier} %zero, %a, %b {pattern = dense<[[0, 2, -1], [-1, 1, -1], [2, 2, -1]]> : tensor<3x3xi32>}
      : !sums, !factors, !factors
  %2 = limb.matvec ${multiplier} %acc, %a
      {matrix = dense<${matrix(3, 3, lambda i, j: 0 if i == j else word(factor))}> : tensor<3x3xi${factor}>} : !sums, !factors
  %r${k} = arith.andi %${k}, %mask : !sums // EACH k IN range(3)
  return %r0, %r1, %r2 : !sums, !sums, !sums
}

// The sums fit the registers; they do not; a factor must wait in memory; the product is a loop over tiles, whose
// windows pass both ends of `rhs`; it is as long, but is no convolution.
// FOR multiplier, total, height, length, width, index IN [("u32", 64, 4, 4, 7, lambda i, j: j - i),
//   ("hi52", 64, 2, 9, 30, lambda i, j: (j - i) % 10), ("s32", 64, 15, 15, 15, lambda i, j: j - i),
//   ("lo52", 64, 21, 20, 42, lambda i, j: j - i - 1), ("s64", 128, 21, 41, 21, lambda i, j: j - i + 20),
//   ("wrap", 64, 21, 5, 20, lambda i, j: i * j % 5)][: None if long else 1]
!lhs = tensor<${height}xi64>
!rhs = tensor<${length}xi64>
!sums = tensor<${width}xi${total}>
func.func @mac(%acc: !sums, %a: !lhs, %b: !rhs) -> !sums {
  %0 = limb.mac ${multiplier} %acc, %a, %b
      {pattern = dense<${matrix(height, width, lambda i, j: inside(index(i, j), length))}> : tensor<${height}x${width}xi32>}
      : !sums, !lhs, !rhs
  return %0 : !sums
}

// Loops over tiles. The first matrix has zero rows at both ends of a tile, and a last tile of zeros.
// FOR multiplier, total, height, width, used IN [("u32", 64, 26, 35, lambda i, j: j < 26 and -9 < j - i < 16),
//   ("s64", 128, 23, 18, lambda i, j: True)] * long
!lhs = tensor<${height}xi64>
!sums = tensor<${width}xi${total}>
func.func @matvec(%acc: !sums, %a: !lhs) -> !sums {
  %0 = limb.matvec ${multiplier} %acc, %a
      {matrix = dense<${matrix(height, width, lambda i, j: word(64) * used(i, j))}> : tensor<${height}x${width}xi64>}
      : !sums, !lhs
  return %0 : !sums
}

// The two parts of a sum depend on the order of its terms, so they are carried before they are compared. The
// last result says whether the low part keeps its bound.
// FOR bits, run, n, symmetric IN [(bits, run, n, symmetric) for bits in (32, 52, 64)
//   for run, n, symmetric in [(1, 1, ""), (1, 4, ""), (4, 5, ""), (1, 3, "symmetric"), (4, 6, "symmetric")]]
!n = tensor<${n}xi${128 if bits == 64 else 64}>
func.func @toeplitz(%x0: !n, %x1: !n, %x2: !n) -> (!n, !n, !n) {
  %fits = arith.constant dense<${2 ** (bits - (run > 1)) - 1}> : !n
  %mask = arith.constant dense<${2**bits - 1}> : !n
  %bits = arith.constant dense<${bits}> : !n
  %n = arith.constant dense<${n}> : !n
  %a${k} = arith.andi %x${k}, %fits : !n // EACH k IN range(3)
  %low, %high = limb.toeplitz %a0, %a1, %a2 word ${bits} run ${run} {${symmetric}} : !n
  %carry = arith.shrui %low, %bits : !n
  %0 = arith.andi %low, %mask : !n
  %1 = arith.addi %high, %carry : !n
  %excess = arith.subi %carry, %n : !n
  %2 = arith.shrsi %excess, %bits : !n
  return %0, %1, %2 : !n, !n, !n
}
