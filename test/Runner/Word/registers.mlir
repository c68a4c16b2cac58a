// The machine code for each op on registers gives the words that the interpreter does.
// RUN: %expand %s 'lanes=[1, 2]' > %t.2
// RUN: %expand %s 'lanes=[4]' > %t.4
// RUN: %expand %s 'lanes=[8]' > %t.8
// RUN: pmns-opt %t.2 -o /dev/null --interpret=calls=true > %t.2.calls
// RUN: pmns-opt %t.4 -o /dev/null --interpret=calls=true > %t.4.calls
// RUN: pmns-opt %t.8 -o /dev/null --interpret='calls=true trials=32' > %t.8.calls
// RUN: %if host-aarch64 %{ %replay %t.2 %t.2.calls aarch64 %}
// RUN: %if host-avx2 %{ %replay %t.2 %t.2.calls avx2 aarch64 %}
// RUN: %if host-avx2 %{ %replay %t.4 %t.4.calls avx2 %}
// RUN: %if host-avx512 %{ %replay %t.8 %t.8.calls avx512 %}
// RUN: %if host-avx512-ifma %{ %replay %t.4 %t.4.calls avx512-ifma %}
// RUN: %if host-avx512-ifma %{ %replay %t.8 %t.8.calls avx512-ifma %}

// FOR n IN lanes
// LET register = lambda lane: lane if n == 1 else f"vector<{n}x{lane}>"
// LET constant = lambda value: value if n == 1 else f"dense<{value}>"
!w = ${register("i64")}
!wide = ${register("i128")}
!x = ${register("f64")}

func.func @products(%acc: !w, %a: !w, %b: !w) -> (!w, !w, !wide, !wide, !w, !w, !w) {
  %zero = arith.constant ${constant(0)} : !w
  %0 = word.mul_wide %a, %b : !w -> !w
  %1 = word.mul_wide signed %a, %b : !w -> !w
  %2 = word.mul_wide %a, %b : !w -> !wide
  %3 = word.mul_wide signed %a, %b : !w -> !wide
  %4 = word.madd52 %acc, %a, %b : !w
  %5 = word.madd52 high %acc, %a, %b : !w
  %6 = word.madd52 high %zero, %a, %b : !w
  return %0, %1, %2, %3, %4, %5, %6 : !w, !w, !wide, !wide, !w, !w, !w
}

func.func @choices(%a: !w, %b: !w, %c: !wide, %d: !wide, %all: i64) -> (!w, !w, !wide, !x, !w, !w, !wide) {
  %c63 = arith.constant ${constant(63)} : !w
  %one = arith.constant ${constant(1)} : !w
  %wideOne = arith.constant ${constant(1)} : !wide
  %top = arith.constant 63 : i64
  %sign = arith.shrsi %a, %c63 : !w
  %mask = word.opaque %sign : !w
  %shared = arith.shrsi %all, %top : i64
  %x = arith.sitofp %a : !w to !x
  %y = arith.sitofp %b : !w to !x
  %0:2 = word.select %mask : !w, [%a, %b], [%b, %a] : !w, !w
  %1 = word.select %mask : !w, [%c], [%d] : !wide
  %2 = word.select %shared : i64, [%x], [%y] : !x
  %${v}2 = arith.shrui %${v}, %one : !w // EACH v IN "ab"
  %${v}2 = arith.shrui %${v}, %wideOne : !wide // EACH v IN "cd"
  %3 = word.subtract_once %a2, %b2 : !w
  %4 = word.subtract_once %a2, %a2 : !w
  %5 = word.subtract_once %c2, %d2 : !wide
  return %0#0, %0#1, %1, %2, %3, %4, %5 : !w, !w, !wide, !x, !w, !w, !wide
}

// A quarter of an integer is often a tie.
func.func @doubles(%a: !w, %b: !w) -> (!x, !x, !x, !x, !w, !w) {
  %c12 = arith.constant ${constant(12)} : !w
  %quarter = arith.constant ${constant(0.25)} : !x
  %x = arith.sitofp %a : !w to !x
  %short = arith.shrsi %b, %c12 : !w
  %whole = arith.sitofp %short : !w to !x
  %y = arith.mulf %whole, %quarter : !x
  %0 = word.fma %x, %y, %whole : !x
  %1 = word.round %y : !x
  %2 = arith.addf %x, %y : !x
  %3 = arith.subf %x, %y : !x
  %4 = arith.fptosi %y : !x to !w
  %5 = arith.bitcast %y : !x to !w
  return %0, %1, %2, %3, %4, %5 : !x, !x, !x, !x, !w, !w
}

// LET binary = ["addi", "subi", "muli", "andi", "ori", "xori", "minui", "shli", "shrui", "shrsi"]
func.func @integers(%a: !w, %b: !w, %c: !wide) -> (${repeat("!w", len(binary))}, !wide, !wide, !w) {
  %c63 = arith.constant ${constant(63)} : !w
  %amount = arith.andi %b, %c63 : !w
  %r${k} = arith.${op} %a, ${"%amount" if op.startswith("sh") else "%b"} : !w // EACH k, op IN enumerate(binary)
  %0 = arith.extui %a : !w to !wide
  %1 = arith.extsi %a : !w to !wide
  %2 = arith.trunci %c : !wide to !w
  return ${names("%r", len(binary))}, %0, %1, %2 : ${repeat("!w", len(binary))}, !wide, !wide, !w
}

// FOR n IN lanes[-1:]
!v = vector<${n}xi64>
func.func @lanes(%a: !v, %b: !v, %word: i64) -> (!v, i64, !v, !v, i64) {
  %last = arith.constant ${n - 1} : i64
  %0 = word.broadcast %word : !v
  %1 = word.extract %a[%last] : !v
  %2 = word.insert %a[%last], %word : !v
  %3 = word.shuffle %a, %b ${[2 * n - 1, 0, n, 1, 1, n + 2, 7, 3][:n]} : !v
  %4 = word.reduce_or %a : !v
  return %0, %1, %2, %3, %4 : !v, i64, !v, !v, i64
}

// Lanes of 32 bits. Their mask takes two registers.
!halves = vector<${2 * n}xi32>
!masks = vector<${2 * n}xi64>
func.func @halves(%a: !halves, %b: !v, %signs: !masks) -> (!v, !halves, !halves, !masks) {
  %c63 = arith.constant dense<63> : !masks
  %mask = arith.shrsi %signs, %c63 : !masks
  %0 = word.regroup %a : !halves -> !v
  %1 = word.regroup %b : !v -> !halves
  %hidden = word.opaque %1 : !halves
  %2 = word.select %mask : !masks, [%a], [%hidden] : !halves
  %3 = word.opaque %signs : !masks
  return %0, %1, %2, %3 : !v, !halves, !halves, !masks
}

// A store and a load that overlap in part, at an offset that counts back.
func.func @memory(%a: !v, %i: i64, %half: i32) -> (!v, i16, i32, i64) {
  %c${k} = arith.constant ${k} : i64 // EACH k IN [1, 7, -3]
  %slot = word.slot %c1 x !v
  %table = word.table dense<[-1, 2, -3, 4]> : tensor<4xi32>
  word.store %a, %slot align 8 : !v
  %bytes = arith.andi %i, %c7 : i64
  %further = word.offset %slot, %c7
  %back = word.offset %further, %c-3
  %place = word.offset %back, %bytes
  %swapped = word.byte_swap %half : i32
  word.store %swapped, %place align 1 : i32
  %0 = word.load again %slot align 8 : !v
  %two = word.load %back align 2 : i16
  %1 = word.byte_swap %two : i16
  %entry = word.offset %table, %bytes
  %hidden = word.opaque %entry : !word.ptr
  %2 = word.load %hidden align 1 : i32
  %3 = word.byte_swap %i : i64
  return %0, %1, %2, %3 : !v, i16, i32, i64
}
