// RUN: pmns-opt %s --split-input-file --verify-kernel --verify-diagnostics

// The second loop reads what the first wrote, backwards.
!f = !modarith.elem<101>
func.func @in_range(%a: !f) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %base = modarith.alloca 4 of !f
  scf.for %i = %c0 to %c4 step %c1 : i64 {
    %at = modarith.advance %base by %i of !f
    modarith.store %a, %at : !f
  }
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%v = %a) -> (!f) : i64 {
    %j = arith.subi %c3, %i : i64
    %at = modarith.advance %base by %j of !f
    %w = modarith.load %at : !f
    scf.yield %w : !f
  }
  return %r : !f
}

// -----
!f = !modarith.elem<101>
func.func @skips_an_entry(%a: !f, %index: !modarith.secret<2>) -> !f {
  %c0 = arith.constant 0 : i64
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  %base = modarith.alloca 4 of !f
  scf.for %i = %c0 to %c4 step %c2 : i64 {
    %at = modarith.advance %base by %i of !f
    modarith.store %a, %at : !f
  }
  // expected-error @below {{entry 1 of the array may be read before it is written}}
  %r = modarith.lookup %base[%index] among 4 : !modarith.secret<2> -> !f
  return %r : !f
}

// -----
!f = !modarith.elem<101>
func.func @wraps_around(%a: !f) {
  %far = arith.constant 0x4000000000000000 : i64
  %base = modarith.alloca 4 of !modarith.secret<128>
  %zero = modarith.constant 0 : !modarith.secret<128>
  %at = modarith.advance %base by %far of !modarith.secret<128>
  // expected-error @below {{is outside an array of 4}}
  modarith.store %zero, %at : !modarith.secret<128>
  return
}

// -----
func.func @index_overflows() {
  %c0 = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  %end = arith.constant 127 : i8
  // expected-error @below {{the index of a loop may overflow}}
  scf.for %i = %c0 to %end step %step : i8 {}
  return
}

// -----
// expected-error @below {{a kernel takes only elements and secret integers}}
func.func @public_argument(%n: i64) {
  return
}
