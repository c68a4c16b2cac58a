// The ops that move arrays give the same words before and after limb-to-word.
// RUN: %expand %s kind='"tensor"' lanes=2 > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=avx2 lanes=4 trials=8' \
// RUN:   --interpret='through=word target=avx512 lanes=8 trials=8' --interpret='through=word target=aarch64 lanes=2 trials=8' | not grep skipped
// RUN: %expand %s kind='"tensor"' lanes=1 > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=aarch64 trials=8' \
// RUN:   --interpret='through=word target=avx2 trials=8' --interpret='through=word target=avx512 trials=8' | not grep skipped
// RUN: %expand %s kind='"vector"' lanes=1 > %t
// RUN: pmns-opt %t -o /dev/null --interpret='through=word target=avx512-ifma trials=8' \
// RUN:   --interpret='through=word target=avx2 trials=8' | not grep skipped
// RUN: pmns-opt %t --limb-to-word=target=avx512-ifma -o %t.word --interpret='calls trials=8' > %t.calls
// RUN: %if host-avx512-ifma %{ %replay %t.word %t.calls avx512-ifma %}

!word = tensor<1xi64>

// Every lane takes each index in turn, those past the table too, and starts from its own. A long table is
// scanned in groups, a long entry in parts, and a packed table of 2^k entries as a tree.
// FOR n, entry, count, stride IN [(1, "i64", 1, 1), (3, "i64", 16, 1), (5, "f64", 3, 1), (9, "i64", 4, 2), (29, "i64", 2, 1)]
//   + [(2, "i128", 5, 1), (1, "i32", 16, 1), (3, "i32", 3, 2)] * (kind == "tensor")
// LET bits = "i64" if entry == "f64" else entry
!entry = ${kind}<${n}x${entry}>
!bits = ${kind}<${n}x${bits}>
func.func @lookup(%x: !bits, %first: !word) -> !bits {
  %c${k} = arith.constant ${k} : i64 // EACH k IN [0, 1]
  %size = arith.constant ${count * stride} : i64
  %turns = arith.constant ${2 ** count.bit_length()} : i64
  %mask = arith.constant dense<${2 ** count.bit_length() - 1}> : !word
  %one = arith.constant dense<1> : !word
  %odd = arith.constant dense<${0x9E3779B97F4A7C15 >> (33 if entry == "i32" else 1) | 1}> : !bits
  %table = modarith.alloca ${count * stride} of !entry
  %last = scf.for %i = %c0 to %size step %c1 iter_args(%value = %x) -> !bits : i64 {
    %place = modarith.advance %table by %i of !entry
    %stored = ${"arith.sitofp %value : !bits to !entry" if entry == "f64" else "arith.xori %value, %odd : !bits"}
    modarith.store %stored, %place : !entry
    %0 = arith.muli %value, %odd : !bits
    %next = arith.addi %0, %odd : !bits
    scf.yield %next : !bits
  }
  %end:2 = scf.for %i = %c0 to %turns step %c1 iter_args(%hash = %x, %counter = %first) -> (!bits, !word) : i64 {
    %index = arith.andi %counter, %mask : !word
    %found = modarith.lookup %table[%index] among ${count} {stride = ${stride}} : !word -> !entry
    %half = arith.constant dense<${0.5 if entry == "f64" else -1}> : !entry
    %scaled = arith.${"mulf" if entry == "f64" else "muli"} %found, %half : !entry
    %words = ${"arith.fptosi %scaled : !entry to !bits" if entry == "f64" else "arith.xori %scaled, %odd : !bits"}
    %0 = arith.muli %hash, %odd : !bits
    %1 = arith.addi %0, %words : !bits
    %2 = arith.addi %counter, %one : !word
    scf.yield %1, %2 : !bits, !word
  }
  return %end#0 : !bits
}

// FOR entry IN ["i64", "f64"] + ["i128", "i32"] * (kind == "tensor")
// LET rows = [[(float if entry == "f64" else int)(10 * i - j) for j in range(3)] for i in range(4)]
!entry = ${kind}<3x${entry}>
func.func @choose(%mask: i64, %a: !entry, %b: !entry) -> (!entry, i64, !entry) {
  %bit = modarith.from_mask %mask : !word
  %chosen = modarith.select %bit, %a, %b : !word, !entry
  %again = modarith.to_mask %bit : !word
  %c3 = arith.constant 3 : i64
  %table = limb.table !entry {values = dense<${rows}> : tensor<4x3x${entry}>} : !modarith.ptr
  %end = modarith.advance %table by %c3 of !entry
  %i = arith.andi %mask, %c3 : i64
  %back = modarith.public_entry [-1, -3, 0, -2][%i]
  %place = modarith.advance %end by %back of !entry
  %row = modarith.load %place : !entry
  return %chosen, %again, %row : !entry, i64, !entry
}

// FOR lane IN range(lanes * (kind == "tensor"))
!n = tensor<2xi64>
func.func @lanes(%a: !n, %b: !n) -> (!n, !n) {
  %0 = modarith.merge_lanes ${"%a, %b" if lanes > 1 else "%b"} : !n
  %1 = modarith.spread_lane %a[${lane}] : !n
  return %0, %1 : !n, !n
}

// A buffer of drawn words serves as the bytes. A batch may be short, and a stride may be zero.
// FOR size, order, stride IN [(1, "", 0), (4, "little", 5), (7, "", 7), (9, "little", 9), (10, "", 11)] * (kind == "tensor")
!buffer = tensor<3xi64>
!secret = tensor<${size + 3 >> 2}xi64>
func.func @bytes(%from: !buffer, %to: !buffer, %items: i64) -> (!secret, !buffer) {
  %c7 = arith.constant 7 : i64
  %stride = arith.constant ${stride} : i64
  %pitch = arith.constant ${size + 1} : i64
  %last = arith.andi %items, %c7 : i64
  %source = modarith.alloca 1 of !buffer
  %target = modarith.alloca 1 of !buffer
  modarith.store %from, %source : !buffer
  modarith.store %to, %target : !buffer
  %0 = modarith.read ${size} at %source, %stride, %last {${order}} : !secret
  modarith.write %0, ${size} at %target, %pitch, %last {${order}} : !secret
  %1 = modarith.load %target : !buffer
  return %0, %1 : !secret, !buffer
}
