// RUN: pmns-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{the modulus must be an odd prime, not 10}}
!f = !modarith.elem<10>

// -----
// expected-error @below {{a secret integer has 1 to 65536 bits, not 0}}
!s = !modarith.secret<0>

// -----
// expected-error @below {{value 101 is outside [0, 101)}}
%0 = modarith.constant 101 : !modarith.elem<101>

// -----
// expected-error @below {{value -1 is outside [0, 101)}}
%0 = modarith.table [1, -1] of !modarith.elem<101>

// -----
// expected-error @below {{needs at least one value}}
%0 = modarith.table [] of !modarith.elem<101>

// -----
func.func @f(%a: !modarith.elem<101>, %b: !modarith.elem<103>) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "modarith.add"(%a, %b) : (!modarith.elem<101>, !modarith.elem<103>) -> !modarith.elem<101>
  return
}

// -----
func.func @f(%a: !modarith.secret<8>) {
  // expected-error @below {{needs a secret integer of 7 bits, not '!modarith.secret<8>'}}
  %0 = modarith.encode %a : !modarith.secret<8> -> !modarith.elem<101>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %i: i64) {
  // expected-error @below {{needs a secret integer of 16 bits}}
  %0 = modarith.read 2 at %p, %i, %i : !modarith.secret<8>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %i: !modarith.secret<33>) {
  // expected-error @below {{needs an index of at most 32 bits}}
  %0 = modarith.lookup %p[%i] among 4 : !modarith.secret<33> -> !modarith.elem<101>
  return
}

// -----
func.func @a_secret_cannot_branch(%bit: !modarith.secret<1>) {
  // expected-error @below {{operand #0 must be 1-bit signless integer}}
  "scf.if"(%bit) ({ scf.yield }, {}) : (!modarith.secret<1>) -> ()
  return
}

// -----
func.func @f(%x: !modarith.secret<7>) {
  // expected-error @below {{needs an odd modulus above 1, not 100}}
  %0 = modarith.int_inverse %x mod 100 : !modarith.secret<7>
  return
}

// -----
func.func @f(%x: !modarith.secret<8>) {
  // expected-error @below {{needs a secret integer of 7 bits}}
  %0 = modarith.int_inverse %x mod 101 : !modarith.secret<8>
  return
}

// -----
// expected-error @below {{only encoded values have a bound}}
!p = !modarith.ptr<!modarith.elem<101>, bound = [200]>

// -----
// expected-error @below {{needs a bound of 4 integers, not 1}}
!p = !modarith.ptr<!mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>, bound = [200]>

// -----
// expected-error @below {{a pointer is to elements or secret integers, not to 'i64'}}
!p = !modarith.ptr<i64>

// -----
func.func @other_field(%p: !modarith.ptr<!modarith.elem<101>>) {
  // expected-error @below {{the array holds '!modarith.elem<101>', not '!modarith.elem<103>'}}
  %0 = modarith.load %p : !modarith.elem<103> in !modarith.ptr<!modarith.elem<101>>
  return
}

// -----
func.func @past_the_degree(%a: !modarith.elem<101, degree = 4, nonresidue = 2>) {
  // expected-error @below {{needs an index below 4, not 4}}
  %c = modarith.coefficient %a[4] : !modarith.elem<101, degree = 4, nonresidue = 2> -> !modarith.elem<101>
  return
}

// -----
func.func @other_prime(%a: !modarith.elem<101, degree = 4, nonresidue = 2>) {
  // expected-error @below {{gives '!modarith.elem<101>', not '!modarith.elem<103>'}}
  %c = modarith.coefficient %a[0] : !modarith.elem<101, degree = 4, nonresidue = 2> -> !modarith.elem<103>
  return
}

// -----
func.func @too_few(%a: !modarith.elem<101>) {
  // expected-error @below {{needs 4 operands of '!modarith.elem<101>'}}
  %r = modarith.from_coefficients %a : (!modarith.elem<101>) -> !modarith.elem<101, degree = 4, nonresidue = 2>
  return
}

// -----
// expected-error @below {{the modulus must be an odd prime, not 1}}
!f = !modarith.elem<1>

// -----
// expected-error @below {{a secret integer has 1 to 65536 bits, not 65537}}
!s = !modarith.secret<65537>

// -----
// expected-error @below {{needs a degree from 2 to 128 and a nonresidue in [1, p), not 129 and 2}}
!g = !modarith.elem<101, degree = 129, nonresidue = 2>

// -----
// expected-error @below {{needs a degree from 2 to 12 and a nonresidue in [1, p), not 13 and 2}}
!g = !modarith.elem<618970019642690137449562111, degree = 13, nonresidue = 2>

// -----
// expected-error @below {{not 1 and 2}}
!g = !modarith.elem<101, degree = 1, nonresidue = 2>

// -----
// expected-error @below {{not 2 and 101}}
!g = !modarith.elem<101, degree = 2, nonresidue = 101>

// -----
// expected-error @below {{X^2 - 4 is reducible modulo 101: 4 = x^2 has a solution}}
!g = !modarith.elem<101, degree = 2, nonresidue = 4>

// -----
// expected-error @below {{X^3 - 2 is reducible modulo 101: 2 = x^3 has a solution}}
!g = !modarith.elem<101, degree = 3, nonresidue = 2>

// -----
// expected-error @below {{X^4 - 5 is reducible modulo 103: 4 divides the degree, but not p - 1}}
!g = !modarith.elem<103, degree = 4, nonresidue = 5>

// -----
// expected-error @below {{value 256 is outside [0, 256)}}
%0 = modarith.constant 256 : !modarith.secret<8>

// -----
!g = !modarith.elem<101, degree = 2, nonresidue = 2>
// expected-error @below {{value 101 is outside [0, 101)}}
%0 = modarith.constant 101 : !g

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
// expected-error @below {{cannot have the wide type '!mont.wide<}}
%0 = modarith.constant 1 : !mont.wide<#s>

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
// expected-error @below {{cannot have the wide type '!mont.wide<}}
%0 = modarith.table [1] of !mont.wide<#s>

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  // expected-error @below {{needs a secret integer of 7 bits, not '!modarith.secret<6>'}}
  %0 = modarith.decode %a : !f -> !modarith.secret<6>
  return
}

// -----
!g = !modarith.elem<101, degree = 2, nonresidue = 2>
func.func @f(%x: !modarith.secret<14>) {
  // expected-error @below {{needs a secret integer of 39 bits, not '!modarith.secret<14>'}}
  %0 = modarith.encode %x : !modarith.secret<14> -> !g
  return
}

// -----
func.func @f(%x: !modarith.secret<15>, %p: !modarith.ptr, %i: i64) {
  // expected-error @below {{needs a secret integer of 16 bits, not '!modarith.secret<15>'}}
  modarith.write %x, 2 at %p, %i, %i : !modarith.secret<15>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %i: i64) {
  // expected-error @below {{needs a secret integer of 40 bits, not 'tensor<1xi64>'}}
  %0 = modarith.read 5 at %p, %i, %i : tensor<1xi64>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %i: tensor<2xi64>) {
  // expected-error @below {{needs an index of at most 32 bits, not 'tensor<2xi64>'}}
  %0 = modarith.lookup %p[%i] among 4 : tensor<2xi64> -> tensor<3xi64>
  return
}

// -----
func.func @f(%x: !modarith.secret<1>) {
  // expected-error @below {{needs an odd modulus above 1, not 1}}
  %0 = modarith.int_inverse %x mod 1 : !modarith.secret<1>
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr, %i: i64) {
  // expected-error @below {{needs an extension field}}
  %0 = modarith.read_digits %i at %p, %i, %i for !f : !modarith.secret<7>
  return
}

// -----
!g = !modarith.elem<101, degree = 2, nonresidue = 2>
func.func @f(%p: !modarith.ptr, %i: i64) {
  // expected-error @below {{needs a secret integer of 39 bits, not '!modarith.secret<64>'}}
  %0 = modarith.read_digits %i at %p, %i, %i for !g : !modarith.secret<64>
  return
}

// -----
!f = !modarith.elem<101>
// expected-error @below {{the array holds secrets of 8 bits, not elements}}
%0 = modarith.alloca 1 of !f in !modarith.ptr<!modarith.secret<8>>

// -----
!f = !modarith.elem<101>
// expected-error @below {{the array holds secrets of 8 bits, not elements}}
%0 = modarith.table [1] of !f in !modarith.ptr<!modarith.secret<8>>

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr<!modarith.secret<8>>, %i: i64) {
  // expected-error @below {{the array holds secrets of 8 bits, not elements}}
  %0 = modarith.advance %p by %i of !f in !modarith.ptr<!modarith.secret<8>>
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr<!modarith.secret<8>>, %a: !f) {
  // expected-error @below {{the array holds secrets of 8 bits, not elements}}
  modarith.store %a, %p : !f in !modarith.ptr<!modarith.secret<8>>
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr<!modarith.secret<8>>, %i: !modarith.secret<1>) {
  // expected-error @below {{the array holds secrets of 8 bits, not elements}}
  %0 = modarith.lookup %p[%i] among 2 : !modarith.secret<1> -> !f in !modarith.ptr<!modarith.secret<8>>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @f(%p: !modarith.ptr<!mont.wide<#s>>) {
  // expected-error @below {{the array holds wide values, not elements}}
  %0 = modarith.load %p : !mont.limbs<#s> in !modarith.ptr<!mont.wide<#s>>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @f(%a: !mont.limbs<#s>) {
  // expected-error @below {{mixes two systems}}
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#mont.system<p = 103, radix = 52, limbs = 1>>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @f(%a: !mont.limbs<#s>) {
  // expected-error @below {{needs a secret integer of 7 bits, not '!modarith.secret<8>'}}
  %0 = mont.to_integer %a : !mont.limbs<#s> -> !modarith.secret<8>
  return
}

// -----
#s = #mont.system<p = 101, radix = 52, limbs = 1>
func.func @f(%a: !mont.limbs<#s>) {
  // expected-error @below {{must be field element}}
  %0 = "modarith.mul"(%a, %a) : (!mont.limbs<#s>, !mont.limbs<#s>) -> !mont.limbs<#s>
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%x: !modarith.secret<2>, %a: !f) {
  // expected-error @below {{must be secret bit}}
  %0 = modarith.select %x, %a, %a : !modarith.secret<2>, !f
  return
}

// -----
func.func @f(%p: !modarith.ptr, %x: !modarith.secret<8>) {
  // expected-error @below {{must be 64-bit signless integer}}
  %0 = "modarith.advance"(%p, %x) {element = i8} : (!modarith.ptr, !modarith.secret<8>) -> !modarith.ptr
  return
}

// -----
!f = !modarith.elem<101>
// expected-error @below {{attribute 'count' failed to satisfy constraint}}
%0 = modarith.alloca 0 of !f

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr, %i: !modarith.secret<17>) {
  // expected-error @below {{whose maximum value is 65536}}
  %0 = modarith.lookup %p[%i] among 65537 : !modarith.secret<17> -> !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%p: !modarith.ptr, %i: !modarith.secret<1>) {
  // expected-error @below {{whose maximum value is 128}}
  %0 = modarith.lookup %p[%i] among 2 {stride = 129} : !modarith.secret<1> -> !f
  return
}

// -----
!f = !modarith.elem<101>
func.func @f(%a: !f) {
  // expected-error @below {{attribute 'lane' failed to satisfy constraint}}
  %0 = modarith.spread_lane %a[-1] : !f
  return
}

// -----
!f = !modarith.elem<101>
// expected-error @below {{expected 1 or more operands, but found 0}}
%0 = "modarith.merge_lanes"() : () -> !f

// -----
!e = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @f(%p: !modarith.ptr, %n: i64) {
  // expected-error @below {{is a C caller's memory, so it can state no bound}}
  %0 = modarith.carve %p at %n in !modarith.ptr<!e, bound = [400, 0, 400, 0]>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %n: i64) {
  // expected-error @below {{needs one index, or one for each lane, not 3}}
  %0 = modarith.load_rows %p[%n, %n, %n] : !modarith.elem<101>
  return
}

// -----
func.func @f(%p: !modarith.ptr, %a: !modarith.elem<101>) {
  // expected-error @below {{needs one index, or one for each lane, not 0}}
  modarith.store_rows %a, %p[] : !modarith.elem<101>
  return
}

// -----
func.func @f(%p: !modarith.ptr<!modarith.elem<101>>, %n: i64) {
  // expected-error @below {{the array holds elements, not secrets of 8 bits}}
  %0 = modarith.load_rows %p[%n] : !modarith.secret<8> in !modarith.ptr<!modarith.elem<101>>
  return
}

// -----
func.func @f(%p: !modarith.ptr<!modarith.elem<101>>, %n: i64, %s: !modarith.secret<8>) {
  // expected-error @below {{the array holds elements, not secrets of 8 bits}}
  modarith.store_rows %s, %p[%n] : !modarith.secret<8> in !modarith.ptr<!modarith.elem<101>>
  return
}

// -----
func.func @f(%a: !modarith.elem<101>) {
  // expected-error @below {{needs an index for each lane, not 3}}
  %0 = modarith.shuffle %a, %a [0, 1, 2] : !modarith.elem<101>
  return
}

// -----
func.func @f(%a: !modarith.elem<101>) {
  // expected-error @below {{has the index 4, which is outside [0, 4)}}
  %0 = modarith.shuffle %a, %a [0, 4] : !modarith.elem<101>
  return
}

// -----
func.func @f(%a: !modarith.elem<101>) {
  // expected-error @below {{has the index -1, which is outside [0, 2)}}
  %0 = modarith.shuffle %a, %a [-1] : !modarith.elem<101>
  return
}

// -----
func.func @f(%p: !modarith.ptr) {
  // expected-error @below {{of 1, 2, 4 or 8}}
  %0 = modarith.load_public 3 at %p
  return
}
