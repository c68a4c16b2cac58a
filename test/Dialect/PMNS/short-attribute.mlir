// RUN: pmns-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// G and phi_bits may be left out, and the keys after E come in any order.
// CHECK{LITERAL}: #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-5, -2]], phi_bits = 64, delta = 65535>
// CHECK: #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = {{.*}}, phi_bits = 32, delta = 3>
func.func private @f(!pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1]>>,
                     !pmns.poly<#pmns.system<p = 19, gamma = -12, E = [1, 1, 1], delta = 3, phi_bits = 32>>)

// -----

// Five rounds of the reduction. The rows are the carries of a radix of 2^43.
// CHECK{LITERAL}: E = [-4, 0, 0, 1], G = [[-1, 0, 2199023255552], [-8796093022208, 1, 0], [0, -8796093022208, 1]], phi_bits = 64, delta = 569>
func.func private @f(!pmns.poly<#pmns.system<p = 170141183460469231731687303715884105727, gamma = 8796093022208, E = [-4, 0, 0, 1]>>)

// -----

// expected-error @below {{after E may come G, phi_bits, split_bits, wrap, delta and random_bits, not rho}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], rho = 2>

// -----

// expected-error @below {{G must be 2 by 2}}
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = []>

// -----

// X - 1 is so short that the other row must be as long as p.
// expected-error @below {{no G fits words: the lattice of gamma has no basis with entries below 2^80}}
#s = #pmns.system<p = 170141183460469231731687303715884105727, gamma = 1, E = [-1, 0, 1]>

// -----

// expected-error @below {{a column sum of |G| may reach 2^88.00, but must stay below 2^63}}
#s = #pmns.system<p = 618970019642690137449562111, gamma = 1, E = [-1, 0, 1]>

// -----

// expected-error @below {{G may be left out up to degree 128 and 4096 bits of p, not at degree 129 and 5 bits}}
#s = #pmns.system<p = 19, gamma = 1, E = [-1,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  1]>
