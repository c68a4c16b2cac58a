// The machine code for each carry chain gives the words that the interpreter does. values.mlir says which are right.
// RUN: %expand %s > %t
// RUN: pmns-opt %t -o /dev/null --interpret='calls=true trials=48' > %t.calls
// RUN: %if host-x86-64 %{ %replay %t %t.calls x86-64 %}
// RUN: %if host-avx2 %{ %replay %t %t.calls avx2 aarch64 %}
// RUN: %if host-aarch64 %{ %replay %t %t.calls aarch64 %}

// FOR op, left, right, n IN [(op, *sizes) for op in ("add_carry", "sub_borrow")
//   for sizes in [(1, 1, 1), (1, 1, 2), (0, 2, 3), (3, 1, 3), (2, 2, 4), (4, 4, 5)]]
func.func @chain(${names("%a", 4, ": i64")}, ${names("%b", 4, ": i64")}) -> (${repeat("i64", n)}) {
  %r:${n} = word.${op} [${names("%a", left)}], [${names("%b", right)}] : ${repeat("i64", n)}
  return ${names("%r#", n)} : ${repeat("i64", n)}
}

// The sum is empty, shorter than the row, as long, or longer. The result wraps, is exact, or has words to spare.
// The longest fill the registers, or would take more. A row that clears gets the lowest word that makes it so.
// FOR place, summed, length, n, clears IN [(place, *sizes, "") for place in ("registers", "memory") for sizes in
//   [(0, 1, 2), (0, 3, 4), (0, 2, 2), (0, 2, 4), (1, 1, 2), (1, 3, 4), (3, 3, 3), (4, 4, 5), (4, 3, 4), (3, 3, 5), (4, 3, 5),
//   (5, 3, 5), (6, 2, 6), (5, 5, 6), (9, 9, 10), (10, 10, 11)]] + [("memory", *sizes, "clears") for sizes in
//   [(3, 3, 4), (4, 3, 4), (4, 3, 5), (5, 3, 5), (10, 8, 10)]]
// LET row = f"%row length {length}" if place == "memory" else f"[{names('%a', length)}]"
func.func @mac_row(%q: i64, ${names("%s", max(summed, 1), ": i64")}, ${names("%a", length, ": i64")}) -> (${repeat("i64", n)}) {
  %length = arith.constant ${length} : i64
  %row = word.slot %length x i64
  %bytes${k} = arith.constant ${8 * k} : i64 // EACH k IN range(length)
  %place${k} = word.offset %row, %bytes${k} // EACH k IN range(length)
  word.store %a${k}, %place${k} align 8 : i64 // EACH k IN range(length)
  %low = arith.muli %a0, %q : i64
  %cleared = arith.subi %bytes0, %low : i64
  %r:${n} = word.mac_row [${names("%s", summed).replace("%s0", "%cleared" if clears else "%s0")}]
      + ${row} * %q ${clears} : ${repeat("i64", n)}
  return ${names("%r#", n)} : ${repeat("i64", n)}
}

// FOR n IN [1, 2, 5]
!sum = vector<${n + 2}xi64>
!row = vector<${n}xi64>
func.func @mac_row_in_place(%q: i64, %s: !sum, %a: !row) -> !sum {
  %length = arith.constant ${n + 2} : i64
  %sum = word.slot %length x i64
  %row = word.slot %length x i64
  word.prefetch %sum
  word.store %s, %sum align 8 : !sum
  word.store %a, %row align 8 : !row
  word.mac_row_in_place %sum + %row length ${n} * %q
  %0 = word.load %sum align 8 : !sum
  return %0 : !sum
}

// The lowest word stays in a register, is made again, or waits in memory with others.
// FOR n IN [2, 5, 6, 7, 9]
func.func @finish_square(%a: vector<${n}xi64>, ${names("%c", 2 * n - 2, ": i64")}) -> (${repeat("i64", 2 * n)}) {
  %length = arith.constant ${n} : i64
  %place = word.slot %length x i64
  word.store %a, %place align 8 : vector<${n}xi64>
  %r:${2 * n} = word.finish_square [${names("%c", 2 * n - 2)}] of %place : ${repeat("i64", 2 * n)}
  return ${names("%r#", 2 * n)} : ${repeat("i64", 2 * n)}
}

// The value is p plus or minus less than p, so the borrow often runs through every word. Its copy is in
// registers, or partly in memory, or it is too long for the assembly.
// FOR n, spare IN [(1, 1), (1, 0), (4, 0), (6, 1), (7, 0), (9, 1), (10, 0), (11, 1)]
// LET p = random.getrandbits(64 * n - 2) | (3 if spare else 1) << 64 * n - 2
// LET size = n + spare
func.func @reduce_once(%sign: i64, ${names("%a", n, ": i64")}) -> (${repeat("i64", n)}) {
  %p${k} = arith.constant ${words(p)[k]} : i64 // EACH k IN range(n)
  %modulus = word.table dense<${words(p)}> : tensor<${n}xi64>
  %shift = arith.constant ${2 - spare} : i64
  %top = arith.shrui %a${n - 1}, %shift : i64
  %${op}:${size} = word.${op} [${names("%p", n)}], [${names("%a", n - 1) + ", " * (n > 1)}%top] : ${repeat("i64", size)} // EACH op IN ["add_carry", "sub_borrow"]
  %c63 = arith.constant 63 : i64
  %mask = arith.shrsi %sign, %c63 : i64
  %v:${size} = word.select %mask : i64, [${names("%sub_borrow#", size)}], [${names("%add_carry#", size)}] : ${repeat("i64", size)}
  %r:${n} = word.reduce_once [${names("%v#", size)}] mod %modulus : ${repeat("i64", n)}
  return ${names("%r#", n)} : ${repeat("i64", n)}
}
