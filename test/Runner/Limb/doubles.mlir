// Each op on doubles gives the same words before and after limb-to-word. Where the order of the terms is open,
// the operands are short enough for every order to be exact.
// RUN: %expand %s > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=avx2 trials=24' \
// RUN:   --interpret='through=word target=avx2 lanes=4 trials=12 rounding=up' \
// RUN:   --interpret='through=word target=avx512 lanes=8 trials=8 rounding=down' \
// RUN:   --interpret='through=word target=aarch64 lanes=2 trials=12 rounding=zero' | not grep skipped
// RUN: pmns-opt %t --limb-to-word='target=avx2 lanes=4' -o %t.word --interpret='calls trials=16' > %t.calls
// RUN: %if host-avx2 %{ %replay %t.word %t.calls avx2 %}

// LET reals = lambda rows: str([[f"{entry:.17e}" for entry in row] for row in rows]).replace("'", "")

// Sparse, with ones of both signs first and last, and an empty column. Then dense: in two chains, unrolled, as a
// loop, and as a loop for each of several tiles.
// LET sparse = [[1, -1, 0, 3, -1, 0], [-1, -1, 0, 1, 0, 0], [5, 0, 0, -1, -7, 1]]
// LET dense = lambda height, width: matrix(height, width, lambda i, j: random.randint(-(2**23), 2**23))
// FOR rows IN [sparse, dense(5, 5), dense(4, 7), dense(3, 9), dense(3, 17), dense(2, 33)]
!words = tensor<${len(rows)}xi64>
!lhs = tensor<${len(rows)}xf64>
!totals = tensor<${len(rows[0])}xi64>
!sums = tensor<${len(rows[0])}xf64>
func.func @matvec(%start: !totals, %x: !words) -> (!sums, !sums) {
  %zero = arith.constant dense<0.0> : !sums
  %c14 = arith.constant dense<14> : !totals
  %c38 = arith.constant dense<38> : !words
  %0 = arith.shrsi %start, %c14 : !totals
  %acc = arith.sitofp %0 : !totals to !sums
  %1 = arith.shrsi %x, %c38 : !words
  %a = arith.sitofp %1 : !words to !lhs
  %r${acc} = limb.matvec fma %${acc}, %a {matrix = dense<${reals(rows)}> : tensor<${len(rows)}x${len(rows[0])}xf64>} : !sums, !lhs // EACH acc IN ["acc", "zero"]
  return %racc, %rzero : !sums, !sums
}

// The last split product has a constant factor. The longer ones have several tiles, and read factors from memory.
// FOR n IN [2, 5, 12]
// LET pattern = f"dense<{matrix(n, 2 * n, lambda i, j: j - i if 0 <= j - i < n else -1)}> : tensor<{n}x{2 * n}xi32>"
!words = tensor<${n}xi64>
!n = tensor<${n}xf64>
!wide = tensor<${2 * n}xf64>
func.func private @top(%x: !words, %shift: !words) -> !n {
  %0 = arith.shrsi %x, %shift : !words
  %1 = arith.sitofp %0 : !words to !n
  return %1 : !n
}

func.func @convolutions(%x: !words, %y: !words) -> (!wide, !wide, !wide) {
  %zero = arith.constant dense<0.0> : !wide
  %start = arith.constant dense<${3 * 2.0**99}> : !wide
  %known = arith.constant dense<${[float(random.getrandbits(47)) for _ in range(n)]}> : !n
  %c${shift} = arith.constant dense<${shift}> : !words // EACH shift IN [16, 40]
  %a${shift} = call @top(%x, %c${shift}) : (!words, !words) -> !n // EACH shift IN [16, 40]
  %b${shift} = call @top(%y, %c${shift}) : (!words, !words) -> !n // EACH shift IN [16, 40]
  %short = limb.mac fma %zero, %a40, %b40 {pattern = ${pattern}} : !wide, !n, !n
  %0:2 = limb.split_mac %start, %zero, %a16, %b16 {pattern = ${pattern}} : !wide, !n, !n
  %1:2 = limb.split_mac %0#0, %0#1, %a16, %known {pattern = ${pattern}} : !wide, !n, !n
  return %short, %1#0, %1#1 : !wide, !wide, !wide
}

// The ranges are those of a quotient in PMNS with phi = 2^48. The sums are unrolled, a loop, and several loops.
// FOR height, width IN [(1, 3), (3, 7), (1, 13), (2, 8), (3, 29)]
!words = tensor<${height}xi64>
!n = tensor<${height}xf64>
!sums = tensor<${width}xf64>
func.func @lost_sum(%x: !words, %y: !words) -> !sums {
  %acc = arith.constant dense<${[0.25 * (j % 3 - 1) for j in range(width)]}> : !sums
  %c16 = arith.constant dense<16> : !words
  %unit = arith.constant dense<${2.0**-48}> : !n
  %0 = arith.shrsi %x, %c16 : !words
  %1 = arith.shrsi %y, %c16 : !words
  %a = arith.sitofp %0 : !words to !n
  %2 = arith.sitofp %1 : !words to !n
  %b = arith.mulf %2, %unit : !n
  %3 = limb.lost_sum %acc, %a, %b {
      left = dense<${reals(matrix(height, width, lambda i, j: 2**52 + 2**48 + random.getrandbits(47)))}> : tensor<${height}x${width}xf64>,
      right = dense<${reals(matrix(height, width, lambda i, j: (-1) ** j * (2 - random.getrandbits(47) / 2**48)))}> : tensor<${height}x${width}xf64>}
      : !sums, !n
  return %3 : !sums
}

// An entry at a time, where sums round and ties are common.
// FOR n IN [3]
!words = tensor<${n}xi64>
!n = tensor<${n}xf64>
func.func @entrywise(%x: !words, %y: !words) -> (!n, !n, !n, !words) {
  %c12 = arith.constant dense<12> : !words
  %quarter = arith.constant dense<0.25> : !n
  %a = arith.sitofp %x : !words to !n
  %0 = arith.shrsi %y, %c12 : !words
  %1 = arith.sitofp %0 : !words to !n
  %b = arith.mulf %1, %quarter : !n
  %fused = limb.muladd fma %a, %a, %b : !n, !n
  %rounded = limb.round %b : !n
  %sum = arith.addf %a, %b : !n
  %difference = arith.subf %sum, %rounded : !n
  %cut = arith.fptosi %b : !n to !words
  return %fused, %rounded, %difference, %cut : !n, !n, !n, !words
}
