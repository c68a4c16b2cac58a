// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

// expected-error @below {{p must be an odd prime, not 20}}
#s = #pmns.system<p = 20, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>

// -----
// expected-error @below {{phi_bits must be 64, 52, 32 or 0, not 60}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 60>

// -----
// expected-error @below {{E must be monic or a X^n - b}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 2], G = [[-2, 3], [-3, -5]], phi_bits = 64>

// -----
// expected-error @below {{E(gamma) must be 0 modulo p, but is 5}}
#s = #pmns.system<p = 19, gamma = 6, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>

// -----
// expected-error @below {{G must be 2 by 2}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3]], phi_bits = 64>

// -----
// expected-error @below {{row 1 of G must be 0 at gamma, but is 7}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -4]], phi_bits = 64>

// -----
// expected-error @below {{G has no inverse modulo phi}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-6, -10]], phi_bits = 64>

// -----
// expected-error @below {{the rows of G are linearly dependent}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-4, 6]], phi_bits = 0>

// -----
// expected-error @below {{delta must be from 0 to 65535, not -1}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, delta = -1>

// -----
// expected-error @below {{the set fails at delta = 60000: no bound B}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32, delta = 60000>

// -----
// expected-error @below {{a column sum of |G| may reach 2^34.15, but must stay below 2^31}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[19000000019, 0], [-7, 1]], phi_bits = 32>

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
#t = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52>
func.func @f(%a: !pmns.poly<#s>) {
  // expected-error @below {{mixes two systems}}
  %0 = pmns.exact_reduce %a : !pmns.poly<#s> -> !pmns.poly<#t>
  return
}

// -----
// expected-error @below {{split_bits must be from 16 to 50, not 51}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 51, split_bits = 51>

// -----
// expected-error @below {{with split_bits = 48, phi_bits must be 48 or 0, not 52}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52, split_bits = 48>

// -----
// expected-error @below {{with split_bits, E may have degree 32 at most, not 33}}
#s = #pmns.system<p = 19, gamma = 1, E = [-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
                  G = [[19]], phi_bits = 48, split_bits = 48>

// -----
// expected-error @below {{E's leading coefficient, 19, has no inverse modulo p}}
#s = #pmns.system<p = 19, gamma = 7, E = [19, 0, 19], G = [[-2, 3], [-3, -5]], phi_bits = 64>

// -----
!w = !pmns.wide<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>>
func.func @f(%a: !w) {
  // expected-error @below {{needs a system with split_bits}}
  %0 = pmns.carry %a : !w -> !w
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
func.func @f(%a: !pmns.poly<#s>) {
  // expected-error @below {{can be split only once in split doubles, not 2 times}}
  %0 = pmns.toeplitz_mul %a, %a {splits = 2 : i32} : !pmns.poly<#s> -> !pmns.wide<#s>
  return
}

// -----
// expected-error @below {{wrap needs split_bits, and phi_bits = 0}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-7, 1], [19, 0]], phi_bits = 0, wrap = down>

// -----
// expected-error @below {{expected 'down', 'up' or 'table'}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-7, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = left>

// -----
// expected-error @below {{wrap needs a power of two up to 2^20 as gamma, not 7}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-7, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = down>

// -----
// expected-error @below {{wrap needs a monic E, not one with a leading 2}}
#s = #pmns.system<p = 19, gamma = 8, E = [5, 0, 2], G = [[-8, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = down>

// -----
// expected-error @below {{wrap = up needs p to be 1 or -1 modulo gamma, not 3}}
#s = #pmns.system<p = 19, gamma = 8, E = [12, 0, 1], G = [[-8, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = up>

// -----
// expected-error @below {{wrap = down needs an E with no term of degree 1}}
#s = #pmns.system<p = 19, gamma = 8, E = [4, 1, 1], G = [[-8, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = down>

// -----
// expected-error @below {{a factor of a word may reach 2^54.25, but must stay below 2^53}}
#s = #pmns.system<p = 19, gamma = 8, E = [21392098230009868, 0, 1], G = [[-8, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = down>

// -----
// expected-error @below {{wrap = table leaves no room for random_bits}}
#s = #pmns.system<p = 19, gamma = 8, E = [12, 0, 1], G = [[-8, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = table, random_bits = 1>

// -----
// expected-error @below {{wrap = table needs p to have 2 digits of 5 bits, but it has 5 bits}}
#s = #pmns.system<p = 19, gamma = 32, E = [2, 0, 1], G = [[-32, 1], [19, 0]], phi_bits = 0, split_bits = 20, wrap = table>

// -----
// expected-error @below {{random_bits must be from 0 to 8, not 9}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, random_bits = 9>

// -----
// expected-error @below {{E may have degree 256 at most, not 257}}
#s = #pmns.system<p = 19, gamma = 7, E = [-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1], G = [[19]], phi_bits = 64>

// -----
// expected-error @below {{a coefficient of X^k mod E may reach 2^34.15, but must stay below 2^31}}
#s = #pmns.system<p = 19, gamma = 7, E = [19000000001, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>

// -----
// expected-error @below {{G is too skewed to round against: 1/G has an entry of 1.58e+04}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-200003, 299995]], phi_bits = 64>

// -----
// expected-error @below {{the set fails at delta = 0: no bound B on the coefficients has (delta + 1)^2 (B B mod E) / phi + c / 2 <= B, with c the column sums of |G| (at most 2^31.00) and phi = 2^0; a wide coefficient may reach 2^60.67, but must stay below 2^53}}
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0>

// -----
// expected-error @below {{only a system with `wrap = table` has digits}}
!digits = !pmns.digits<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>>

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
func.func private @no_table(%a: !poly) {
  // expected-error @below {{failed to verify that the system has `wrap = table`}}
  %0 = pmns.table_mul %a, %a : !poly -> !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @not_toeplitz(%a: !poly) {
  // expected-error @below {{can be split only if E = X^n - lambda}}
  %0 = pmns.toeplitz_mul %a, %a {splits = 1 : i32} : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 17, gamma = 4, E = [1, 0, 1], G = [[-4, 1], [1, 4]], phi_bits = 32>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @many_splits(%a: !poly) {
  // expected-error @below {{custom op 'pmns.toeplitz_mul' 'pmns.toeplitz_mul' op attribute 'splits' failed to satisfy constraint: 32-bit signless integer attribute whose value is non-negative whose maximum value is 4}}
  %0 = pmns.toeplitz_mul %a, %a {splits = 5 : i32} : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, random_bits = 1>
!poly = !pmns.poly<#s>
func.func private @few_bytes(%a: !poly, %z: !modarith.secret<15>) {
  // expected-error @below {{needs a system with random_bits, and 2 random bytes}}
  %0 = pmns.randomize %a, %z : !poly, !modarith.secret<15>
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
func.func private @wrong_width(%a: !poly) {
  // expected-error @below {{needs a secret integer of 5 bits}}
  %0 = pmns.to_integer %a : !poly -> !modarith.secret<6>
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!long = !pmns.long<#s>
func.func private @wide_constant() {
  // expected-error @below {{cannot have the wide type}}
  %0 = modarith.constant 1 : !long
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 31, wrap = table>
!digits = !pmns.digits<#s>
func.func private @wide_table() {
  // expected-error @below {{cannot have the wide type}}
  %0 = modarith.table [1] of !digits
  return
}

// -----
// From here on, the conditions of the bounds. test/Runner/PMNS shows that each lies just where it should.
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
func.func private @sum(%a: !poly {modarith.bound = #modarith<ints [0x4000000000000000, 0x1, 0]>}) {
  // expected-error @below {{a coefficient may reach 2^63.00, but must stay below 2^63}}
  %0 = modarith.add %a, %a : !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32>
!wide = !pmns.wide<#s>
func.func private @wide_multiple(%a: !wide {modarith.bound = #modarith<ints [0x1, 0x4000000000000000, 0]>}) {
  // expected-error @below {{a wide coefficient may reach 2^63.58, but must stay below 2^63}}
  %0 = modarith.scale %a by -3 : !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 0>
!poly = !pmns.poly<#s>
!long = !pmns.long<#s>
func.func private @product(%a: !poly {modarith.bound = #modarith<ints [0x4000000, 0x4000000, 0]>}) {
  // expected-error @below {{a wide coefficient may reach 2^53.00, but must stay below 2^53}}
  %0 = pmns.poly_mul %a, %a : !poly -> !long
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52>
!wide = !pmns.wide<#s>
func.func private @estimate(%a: !wide {modarith.bound = #modarith<ints [0x40000000000000000000000000000000, 0x1, 0]>}) {
  // expected-error @below {{a wide coefficient may reach 2^127.00, but must stay below 2^127}}
  %0 = modarith.sub %a, %a : !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32>
!poly = !pmns.poly<#s>
!long = !pmns.long<#s>
func.func private @square(%a: !poly {modarith.bound = #modarith<ints [0x40000000, 0x1, 0]>}) {
  // expected-error @below {{twice a coefficient may reach 2^31.00, but must stay below 2^31}}
  %0 = pmns.poly_square %a : !poly -> !long
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @matrix(%a: !poly, %b: !poly {modarith.bound = #modarith<ints [0x40000000, 0x40000000, 0]>}) {
  // expected-error @below {{a coefficient of X^i B mod E may reach 2^31.00, but must stay below 2^31}}
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 17, gamma = 4, E = [1, 0, 1], G = [[-4, 1], [1, 4]], phi_bits = 32>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @parts(%a: !poly {modarith.bound = #modarith<ints [0x20000000, 0x1, 0]>}, %b: !poly) {
  // expected-error @below {{a sum of parts of A may reach 2^31.00, but must stay below 2^31}}
  %0 = pmns.toeplitz_mul %a, %b {splits = 2 : i32} : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32>
!wide = !pmns.wide<#s>
!poly = !pmns.poly<#s>
func.func private @montgomery(%a: !wide {modarith.bound = #modarith<ints [0x7fffffffffffffff, 0, 0]>}) {
  // expected-error @below {{a coefficient of V + Q G may reach 2^63.00, but must stay below 2^63}}
  %0 = pmns.internal_reduce %a : !wide -> !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 52>
!wide = !pmns.wide<#s>
!poly = !pmns.poly<#s>
func.func private @rounding_error(%a: !wide {modarith.bound = #modarith<ints [0x20000000000000000000000000, 0x1, 3]>}) {
  // expected-error @below {{(V + Q G) / phi may be off by 0.88 in doubles, but must be within 0.5}}
  %0 = pmns.internal_reduce %a : !wide -> !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
func.func private @quotient(%a: !poly {modarith.bound = #modarith<ints [0x40000000, 0x40000000, 0]>}) {
  // expected-error @below {{A / G may reach 2^28.75, but must stay below 2^21}}
  %0 = pmns.exact_reduce %a : !poly -> !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 0>
!wide = !pmns.wide<#s>
!poly = !pmns.poly<#s>
func.func private @partial_sum(%a: !wide {modarith.bound = #modarith<ints [0x1fffffffffffff, 0x1fffffffffffff, 0]>}) {
  // expected-error @below {{a partial sum of V - Q G may reach 2^53.40, but must stay below 2^53}}
  %0 = pmns.internal_reduce %a : !wide -> !poly
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
!poly = !pmns.poly<#s>
func.func private @not_reduced(%a: !poly) {
  %0 = modarith.add %a, %a : !poly
  // expected-error @below {{the input must be reduced (|coefficients| <= 6 = 1.00 rho), but has only |coefficients| <= 12 = 2.00 rho}}
  %1 = pmns.to_integer %0 : !poly -> !modarith.secret<5>
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
!wide = !pmns.wide<#s>
func.func private @low_part(%a: !wide {modarith.bound = #modarith<ints [0x1, 0x1, 5]>}) {
  // expected-error @below {{a low part may reach 2^53.32, but must stay within 2^53}}
  %0 = modarith.add %a, %a : !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
!wide = !pmns.wide<#s>
func.func private @high_part(%a: !wide {modarith.bound = #modarith<ints [0x40000000000000000000000000, 0x1, 1]>}) {
  // expected-error @below {{a high part may reach 2^53.00, but must stay below 2^53}}
  %0 = modarith.add %a, %a : !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @exponent(%a: !poly {modarith.bound = #modarith<ints [0x4000000000000, 0x4000000000000, 0]>},
                            %b: !poly {modarith.bound = #modarith<ints [0x4000000000000, 0x4000000000000, 0]>}) {
  // expected-error @below {{a sum of products in split doubles may reach 2^101.58, but must stay below 2^101}}
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @factor(%a: !poly,
                          %b: !poly {modarith.bound = #modarith<ints [0x10000000000000, 0x10000000000000, 0]>}) {
  // expected-error @below {{a factor of a term may reach 2^53.00, but must stay below 2^53}}
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 48>
!wide = !pmns.wide<#s>
!poly = !pmns.poly<#s>
func.func private @fold(%a: !wide {modarith.bound = #modarith<ints [0x40000000000000000000000, 0x40000000000000000000000, 1]>}) {
  // expected-error @below {{a folded coefficient may reach 2^60.00, but must stay below 2^53}}
  %0 = pmns.internal_reduce %a : !wide -> !poly
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 48, wrap = down>
!poly = !pmns.poly<#s>
!wide = !pmns.wide<#s>
func.func private @wrapped_word(%a: !poly {modarith.bound = #modarith<ints [0x40000000000, 0x40000000000, 0]>},
                                %b: !poly {modarith.bound = #modarith<ints [0x40000000000, 0x40000000000, 0]>}) {
  // expected-error @below {{a word of the product may reach 2^53.00, but must stay below 2^53}}
  %0 = pmns.toeplitz_mul %a, %b : !poly -> !wide
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 48, wrap = down>
!poly = !pmns.poly<#s>
!long = !pmns.long<#s>
!wide = !pmns.wide<#s>
func.func private @wrapped_external(%a: !poly) {
  %0 = pmns.poly_mul %a, %a : !poly -> !long
  // expected-error @below {{a system with `wrap` multiplies only by toeplitz_mul}}
  %1 = pmns.external_reduce %0 : !long -> !wide
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 31, wrap = table>
!digits = !pmns.digits<#s>
!poly = !pmns.poly<#s>
func.func private @carried_word(%a: !digits {modarith.bound = #modarith<ints [0x1fffffffffffff, 0, 0, 0x20000000000000, 0]>}) {
  // expected-error @below {{a word that is carried may reach 2^53.00, but must stay below 2^53}}
  %0 = pmns.table_reduce %a : !digits -> !poly
  return
}

// -----
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 34, wrap = table>
!poly = !pmns.poly<#s>
func.func private @upper_word(%a: !poly {modarith.bound = #modarith<ints [0x40000000000, 0x40000000000, 0]>}) {
  // expected-error @below {{a sum of products in split doubles may reach 2^85.00, but must stay below 2^85}}
  %0 = pmns.table_mul %a, %a : !poly -> !poly
  return
}

// -----
// A description has only the largest coefficient, so the message names the entry that is passed.
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 50, split_bits = 50>
!wide = !pmns.wide<#s>
func.func private @hidden_excess(%a: !wide {modarith.bound = #modarith<ints [90, 90, 3]>})
    -> (!wide {modarith.bound = #modarith<ints [100, 100, 2]>}) {
  // expected-error @below {{where entry 2 of the bound is too large by 1}}
  return %a : !wide
}

// -----
// The second word fits, but not with the first one's carry.
#s = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]],
                  phi_bits = 0, split_bits = 31, wrap = table>
!digits = !pmns.digits<#s>
func.func private @carry_taken(%a: !digits {modarith.bound = #modarith<ints [0x100000000, 0x1fffffffffffff, 0, 0, 0]>}) {
  // expected-error @below {{a word that is carried may reach 2^53.00, but must stay below 2^53}}
  %0 = pmns.table_reduce %a : !digits -> !pmns.poly<#s>
  return
}
