// Each op on limbs gives the same words before and after limb-to-word.
// RUN: %expand %s > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=x86-64' \
// RUN:   --interpret='through=word target=avx2 lanes=4 trials=24' \
// RUN:   --interpret='through=word target=avx512 lanes=2 trials=24' \
// RUN:   --interpret='through=word target=avx512-ifma lanes=8 trials=12' \
// RUN:   --interpret='through=word target=aarch64 lanes=2 trials=24' | not grep skipped
// RUN: pmns-opt %t --limb-to-word='target=avx2 lanes=4' -o %t.word --interpret='calls trials=16' > %t.calls
// RUN: %if host-avx2 %{ %replay %t.word %t.calls avx2 %}

// LET digits = lambda radix, n: [random.choice([0, 8, -8, 2**radix - 1, random.getrandbits(radix), -random.getrandbits(radix)])
//   for _ in range(n)]
// LET amounts = dict(add=[-1, 2**63 - 1, 5], carry=[1, 29, 51, 52, 63], signed_carry=[1, 29, 52, 63],
//   shift=[1, -1, 2**62, -8], s32=[-(2**31), 2**31 - 1, 19], lo52=[2**52 - 1, -19, 0], hi52=[2**52 - 1, 1 - 2**52, 19])
// LET step = lambda kind, to, source: f"{kind}({to}, {to if kind == 'add' else source}, {random.choice(amounts[kind])})"
// LET steps = lambda count, size: ", ".join(step(random.choice([*amounts]), *random.sample(range(size), 2)) for _ in range(count))

// The limbs leave just the room that their carries need.
// FOR radix, n IN [(1, 3), (26, 1), (29, 4), (31, 3), (32, 3), (52, 5)]
!n = tensor<${n}xi64>
func.func @carry(%x: !n) -> !n {
  %room = arith.constant dense<${[0] + [1] * (n - 1)}> : !n
  %a = arith.shrsi %x, %room : !n
  %0 = limb.carry %a radix ${radix} : !n
  return %0 : !n
}

// FOR old, new, offset IN [(32, 64, 0), (64, 32, 0), (32, 52, 0), (52, 29, 7), (64, 64, 1), (64, 64, -63), (30, 8, -70),
//   (1, 64, 2), (32, 32, 200)]
func.func @repack(%x: tensor<4xi64>) -> tensor<6xi64> {
  %mask = arith.constant dense<${2**old - 1}> : tensor<4xi64>
  %a = arith.andi %x, %mask : tensor<4xi64>
  %0 = limb.repack %a radix ${old} to ${new} offset ${offset} : tensor<4xi64> -> tensor<6xi64>
  return %0 : tensor<6xi64>
}

// The lowest digit is -1, 1 or neither, with either sign. Other digits are zero, powers of two, negative and as
// large as may be. The rounds go by rows, by columns where a target has few registers, and in a loop.
// FOR radix, modulus, rounds IN [(radix, [first] + digits(radix, n - 1), rounds) for radix in (28, 52)
//   for first, n, rounds in [(-1, 3, 3), (1, 2, 1), (2**radix - 1, 1, 2), (12345, 4, 4), (-12345, 4, 2), (-1, 9, 9),
//   (2**radix - 3, 18, 3), (-77, 21, 20)]] + [(32, [2**30 - 3], 1), (1, [1, 1], 5)]
!input = tensor<${len(modulus) + rounds}xi64>
!n = tensor<${len(modulus)}xi64>
func.func @redc(%x: !input) -> !n {
  %one = arith.constant dense<1> : !input
  %a = arith.shrsi %x, %one : !input
  %0 = limb.redc %a radix ${radix} mod ${modulus} : !input -> !n
  return %0 : !n
}

// The lowering keeps each word's input, sum and unmasked value apart, so every kind of step follows every other.
// FOR listed IN [steps(10, 4) for _ in range(24)] + [f"carry(1, 0, {bits}), {between}lo52(2, 0, 3), hi52(3, 0, -{2**52 - 1})"
//   for bits in (51, 52) for between in ("", "add(0, 0, 1), ")]
func.func @steps(%a: tensor<3xi64>) -> tensor<4xi64> {
  %0 = limb.steps %a [${listed}] : tensor<3xi64> -> tensor<4xi64>
  return %0 : tensor<4xi64>
}

// In lanes, a long reduction is mixed with the product before it.
// FOR n IN [7]
!n = tensor<${n}xi64>
!wide = tensor<${2 * n}xi64>
func.func @product_and_steps(%a: !n, %b: !n) -> !wide {
  %zero = arith.constant dense<0> : !wide
  %0 = limb.mac s32 %zero, %a, %b
      {pattern = dense<${[[j - i if 0 <= j - i < n else -1 for j in range(2 * n)] for i in range(n)]}> : tensor<${n}x${2 * n}xi32>}
      : !wide, !n, !n
  %1 = limb.steps %0 [${steps(40, 2 * n)}] : !wide -> !wide
  return %1 : !wide
}

// FOR bits IN [64, 128]
!n = tensor<3xi${bits}>
func.func @subtract_once(%x: !n, %y: !n) -> (!n, !n, tensor<4xi${bits}>) {
  %one = arith.constant dense<1> : !n
  %a = arith.shrui %x, %one : !n
  %b = arith.shrui %y, %one : !n
  %0 = limb.subtract_once %a, %b : !n
  %1 = limb.subtract_once %a, %a : !n
  %2 = limb.gather %x [2, -1, 0, 2] : !n -> tensor<4xi${bits}>
  return %0, %1, %2 : !n, !n, tensor<4xi${bits}>
}
