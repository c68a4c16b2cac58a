// RUN: pmns-opt %s --split-input-file --verify-diagnostics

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
