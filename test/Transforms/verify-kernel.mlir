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

// -----
func.func @f() {
  %0 = modarith.constant 0 : !modarith.secret<16384>
  // expected-error @below {{a secret has at most 16384 bits, not 16385}}
  %1 = modarith.constant 0 : !modarith.secret<16385>
  return
}

// -----
func.func @f() {
  // expected-error @below {{the type 'i65' is not allowed in a formula}}
  %0 = arith.constant 0 : i65
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  // expected-error @below {{modarith.spread_lane is not allowed in a formula}}
  %0 = modarith.spread_lane %a[0] : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%x: !modarith.secret<8>) {
  %table = modarith.table [1, 2, 3, 4] of !f
  // expected-error @below {{modarith.lookup is not allowed in a formula}}
  %0 = modarith.lookup %table[%x] among 2 {stride = 2} : !modarith.secret<8> -> !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  %true = arith.constant true
  // expected-error @below {{arith.select takes public values: use modarith.select or scf.if}}
  %0 = arith.select %true, %a, %a : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f() {
  %0 = modarith.alloca 1048576 of !f
  // expected-error @below {{an array has at most 1048576 entries, not 1048577}}
  %1 = modarith.alloca 1048577 of !f
  return
}

// -----
// expected-error @below {{func.func must have a body of one block}}
func.func private @declared()

// -----
func.func @f() {
  // expected-error @below {{calls are nested more than 90 deep}}
  call @f() : () -> ()
  return
}

// -----
func.func @f() {
  %c3 = arith.constant 3 : i64
  // expected-error @below {{the index is outside a table of 3}}
  %0 = modarith.public_entry [4, 1, 5][%c3]
  return
}

// -----
func.func @f(%x: !modarith.secret<8>) {
  %n = modarith.declassify %x : !modarith.secret<8>
  // expected-error @below {{the index may be outside a table of 3}}
  %0 = modarith.public_entry [4, 1, 5][%n]
  return
}

// -----
func.func @f() {
  %c1 = arith.constant 1 : i64
  %c0 = arith.subi %c1, %c1 : i64
  // expected-error @below {{the step of a loop must be above 0}}
  scf.for %i = %c0 to %c1 step %c0 : i64 {}
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f, %x: !modarith.secret<8>) {
  %n = modarith.declassify %x : !modarith.secret<8>
  %array = modarith.alloca 4 of !f
  %at = modarith.advance %array by %n of !f
  // expected-error @below {{the index is not known to stay inside an array of 4: limit it with a mask or a minimum}}
  modarith.store %a, %at : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f() {
  %c2 = arith.constant 2 : i64
  %array = modarith.alloca 4 of !f
  // expected-error @below {{index 2 is outside an array of 2}}
  %at = modarith.advance %array by %c2 of !f {modarith.within = 2}
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  %cm1 = arith.constant -1 : i64
  %array = modarith.alloca 4 of !f
  %at = modarith.advance %array by %cm1 of !f
  // expected-error @below {{index -1 is outside an array of 4}}
  modarith.store %a, %at : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  %table = modarith.table [1] of !f
  // expected-error @below {{a table of constants cannot be written to}}
  modarith.store %a, %table : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%x: !modarith.secret<8>) {
  %array = modarith.alloca 4 of !f
  // expected-error @below {{the array holds elements, not secrets of 8 bits}}
  modarith.store %x, %array : !modarith.secret<8>
  return
}

// -----
!f = !modarith.elem<101>
func.func private @make() -> !modarith.ptr {
  %array = modarith.alloca 4 of !f
  return %array : !modarith.ptr
}
func.func @f(%a: !f) {
  %array = call @make() : () -> !modarith.ptr
  // expected-error @below {{the array is used after the function that made it has returned}}
  modarith.store %a, %array : !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %first = modarith.alloca 1 of !f
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %first) -> !modarith.ptr : i64 {
    %new = modarith.alloca 1 of !f
    // expected-error @below {{the array is used after its loop has made it again}}
    modarith.store %a, %old : !f
    scf.yield %new : !modarith.ptr
  }
  return
}

// -----
func.func @f() {
  %c64 = arith.constant 64 : i64
  // expected-error @below {{the count of a shift is outside 0 to 63}}
  %0 = arith.shli %c64, %c64 : i64
  return
}

// -----
func.func @f(%x: !modarith.secret<8>) {
  %n = modarith.declassify %x : !modarith.secret<8>
  // expected-error @below {{the divisor may be 0}}
  %0 = arith.divui %n, %n : i64
  return
}

// -----
func.func @f() {
  %cm128 = arith.constant -128 : i8
  %cm1 = arith.constant -1 : i8
  // expected-error @below {{the quotient may overflow}}
  %0 = arith.divsi %cm128, %cm1 : i8
  return
}

// -----
func.func @f() {
  %c64 = arith.constant 64 : i8
  // expected-error @below {{the result may wrap, though the op says that it does not}}
  %0 = arith.addi %c64, %c64 overflow<nsw> : i8
  return
}
