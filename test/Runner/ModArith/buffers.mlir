// Values survive `place-buffers`, which the interpreter runs on its way to `word`, wherever buffers coincide.
// RUN: %answers ask %s --draws 2 > %t
// RUN: pmns-opt %t --encoded-to-limb --interpret='calls trials=1 through=word' | %answers check %t
// RUN: %if host-x86-64 %{ pmns-opt %t --encoded-to-limb --limb-to-llvm | %answers execute %t %}

!s = !modarith.secret<192>

func.func private @triple(%x: !s) -> !s {
  %twice = modarith.int_add %x, %x : !s
  %0 = modarith.int_add %twice, %x : !s
  return %0 : !s
}

// The result's buffer may be the argument's, which is read again after the call.
func.func private @reads_late(%x: !s) -> (!s, !s) {
  %0 = call @triple(%x) : (!s) -> !s
  %1 = modarith.xor %0, %x : !s
  return %0, %1 : !s, !s
}

// A loop makes each result where its argument lay.
// MEANS: 3**n * x, 3**n * x ^ 3**(n - 1) * x if n else x
func.func private @in_place(%x: !s, %n: i64) -> (!s, !s) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %x) -> (!s, !s) : i64 {
    %0:2 = func.call @reads_late(%a) : (!s) -> (!s, !s)
    scf.yield %0#0, %0#1 : !s, !s
  }
  return %r#0, %r#1 : !s, !s
}

// Carried values move to each other's slots.
// MEANS: *[(x, y, z), (3 * z, x, y), (3 * y, 3 * z, x), (3 * x, 3 * y, 3 * z)][n]
func.func private @rotation(%x: !s, %y: !s, %z: !s, %n: i64) -> (!s, !s, !s) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:3 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %y, %c = %z) -> (!s, !s, !s) : i64 {
    %0 = func.call @triple(%c) : (!s) -> !s
    scf.yield %0, %a, %b : !s, !s, !s
  }
  return %r#0, %r#1, %r#2 : !s, !s, !s
}

func.func private @overwrites(%in: !modarith.ptr, %out: !modarith.ptr) -> !s {
  %x = modarith.load %in : !s
  %0 = call @triple(%x) : (!s) -> !s
  modarith.store %0, %out : !s
  %1 = call @triple(%x) : (!s) -> !s
  return %1 : !s
}

func.func private @reads_before_the_store(%x: !s, %in: !modarith.ptr, %out: !modarith.ptr) -> !s {
  %0 = call @triple(%x) : (!s) -> !s
  %old = modarith.load %in : !s
  modarith.store %0, %out : !s
  return %old : !s
}

func.func private @fill(%at: !modarith.ptr, %x: !s) {
  %0 = call @triple(%x) : (!s) -> !s
  modarith.store %0, %at : !s
  return
}

// Two pointers are one, and then a callee writes where its other argument was loaded from.
// MEANS: 3 * x, 3 * x, 9 * y
func.func private @same_pointer(%x: !s, %y: !s) -> (!s, !s, !s) {
  %place = modarith.alloca 1 of !s
  modarith.store %x, %place : !s
  %0 = call @overwrites(%place, %place) : (!modarith.ptr, !modarith.ptr) -> !s
  %1 = call @reads_before_the_store(%y, %place, %place) : (!s, !modarith.ptr, !modarith.ptr) -> !s
  %loaded = modarith.load %place : !s
  call @fill(%place, %loaded) : (!modarith.ptr, !s) -> ()
  call @fill(%place, %loaded) : (!modarith.ptr, !s) -> ()
  %2 = modarith.load %place : !s
  return %0, %1, %2 : !s, !s, !s
}
