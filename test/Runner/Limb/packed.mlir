// Each op on packed arrays gives the same words before and after limb-to-word. A module whose arrays all have at
// most four words packs four to a register, and any other eight.
// RUN: %expand %s 'sizes=[1, 3, 4]' long=False > %t.4
// RUN: %expand %s 'sizes=[3, 8, 11, 17]' long=True > %t.8
// RUN: pmns-opt %t.4 -o /dev/null --interpret='through=word target=avx512-ifma' --interpret='through=word target=avx2' | not grep skipped
// RUN: pmns-opt %t.8 -o /dev/null --interpret='through=word target=avx512-ifma trials=24' \
// RUN:   --interpret='through=word target=avx2 trials=8' | not grep skipped
// RUN: pmns-opt %t.4 --limb-to-word=target=avx512-ifma -o %t.word --interpret='calls trials=16' > %t.calls
// RUN: %if host-avx512-ifma %{ %replay %t.word %t.calls avx512-ifma %}

// LET indices = lambda n: [random.randrange(-1, n) for _ in range(n)]

// FOR n IN sizes
!v = vector<${n}xi64>
!t = tensor<${n}xi64>
func.func @gather(%a: !v, %b: !t) -> (!v, !v, !v, !t, !v) {
  %0 = limb.gather %a ${indices(n)} : !v -> !v
  %1 = limb.gather %a ${[*range(1, n), -1]} : !v -> !v
  %2 = limb.gather %a ${[-1] * n} : !v -> !v
  %3 = limb.gather %a ${indices(n)} : !v -> !t
  %4 = limb.gather %b ${indices(n)} : !t -> !v
  return %0, %1, %2, %3, %4 : !v, !v, !v, !t, !v
}

// The first factor is packed or not. The sparse matrix has its longest column first, and an empty one.
// The attribute asks for the products to be put in another order.
func.func @products(%acc: !v, %a: !v, %b: !v, %words: !t) -> (!v, !v, !v, !v, !v) attributes {modarith.interleaved} {
  %zero = arith.constant dense<0> : !v
  %0 = limb.mac lo52 %acc, %a, %b {pattern = dense<${[indices(n) for _ in range(n)]}> : tensor<${n}x${n}xi32>} : !v, !v, !v
  %1 = limb.mac hi52 %zero, %words, %0
      {pattern = dense<${matrix(n, n, lambda i, j: inside(j - i, n))}> : tensor<${n}x${n}xi32>} : !v, !t, !v
  %2 = limb.matvec hi52 %acc, %0
      {matrix = dense<${matrix(n, n, lambda i, j: random.getrandbits(52))}> : tensor<${n}x${n}xi64>} : !v, !v
  %3 = limb.matvec wrap %zero, %a {matrix = dense<${matrix(n, n, lambda i, j: -3 - i if j != 1 and i == n - 1 - j or i == j == 0 else 0)}>
      : tensor<${n}x${n}xi64>} : !v, !v
  %4 = limb.muladd u32 %1, %2, %3 : !v, !v
  return %0, %1, %2, %3, %4 : !v, !v, !v, !v, !v
}

!x = vector<${n}xf64>
func.func @doubles(%words: !v) -> (!x, !v) {
  %zero = arith.constant dense<0.0> : !x
  %c40 = arith.constant dense<40> : !v
  %0 = arith.shrsi %words, %c40 : !v
  %a = arith.sitofp %0 : !v to !x
  %1 = limb.matvec fma %zero, %a
      {matrix = dense<${matrix(n, n, lambda i, j: random.getrandbits(20) / 4)}> : tensor<${n}x${n}xf64>} : !x, !x
  %2 = limb.round %1 : !x
  %3 = arith.fptosi %2 : !x to !v
  return %1, %3 : !x, !v
}

// The parts are carried before they are compared, as in products.mlir.
// FOR n, bits, run IN [(n, bits, run) for n in sizes for bits, run in [(52, 1), (32, 1), (32, 4)]]
!v = vector<${n}xi64>
func.func @toeplitz(%x0: !v, %x1: !v, %x2: !v) -> (!v, !v) {
  %fits = arith.constant dense<${2 ** (bits - (run > 1)) - 1}> : !v
  %mask = arith.constant dense<${2**bits - 1}> : !v
  %bits = arith.constant dense<${bits}> : !v
  %a${k} = arith.andi %x${k}, %fits : !v // EACH k IN range(3)
  %low, %high = limb.toeplitz %a0, %a1, %a2 word ${bits} run ${run} : !v
  %carry = arith.shrui %low, %bits : !v
  %0 = arith.andi %low, %mask : !v
  %1 = arith.addi %high, %carry : !v
  %2 = limb.subtract_once %1, %a0 : !v
  return %0, %2 : !v, !v
}

// Loops over tiles. The second factor is a product, so its spare words are not zero.
// FOR height, length IN [(55, 59)] * long
!lhs = vector<${height}xi64>
!rhs = vector<${length}xi64>
!sums = vector<${height + length}xi64>
func.func @tiles(%acc: !sums, %a: !lhs, %c: !rhs) -> (!sums, !rhs) {
  %b = limb.mac wrap %c, %a, %c {pattern = dense<${matrix(height, length, lambda i, j: -1 if i else j)}>
      : tensor<${height}x${length}xi32>} : !rhs, !lhs, !rhs
  %0 = limb.mac lo52 %acc, %a, %b {pattern = dense<${matrix(height, height + length, lambda i, j: inside(j - i, length))}>
      : tensor<${height}x${height + length}xi32>} : !sums, !lhs, !rhs
  %1 = limb.matvec hi52 %c, %a {matrix = dense<${matrix(height, length, lambda i, j: random.getrandbits(52))}>
      : tensor<${height}x${length}xi64>} : !rhs, !lhs
  return %0, %1 : !sums, !rhs
}

// So many constants share one table.
// FOR n IN [8 * 512] * long
func.func @constants(%a: vector<${n}xi64>) -> vector<${n}xi64> {
  %many = arith.constant dense<${[k * k % 4001 for k in range(n)]}> : vector<${n}xi64>
  %0 = arith.addi %a, %many : vector<${n}xi64>
  return %0 : vector<${n}xi64>
}
