// RUN: pmns-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{p must be an odd prime, not 100}}
#s = #mont.system<p = 100, radix = 64, limbs = 1>

// -----
// expected-error @below {{the radix must be 64, 52, or from 24 to 30, not 40}}
#s = #mont.system<p = 101, radix = 40, limbs = 1>

// -----
// expected-error @below {{a 61-bit prime takes 2 or 3 limbs of 52 bits, not 1}}
#s = #mont.system<p = 2305843009213693951, radix = 52, limbs = 1>

// -----
// expected-error @below {{a product overflows: a limb may reach 2^63.17}}
#s = #mont.system<p = 57896044618658097711785492504343953926634992332820282019728792003956564819949, radix = 30, limbs = 9>

// -----
func.func @lazy_limbs_have_plain_sums(%a: !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>) {
  // expected-error @below {{must be limbs or a wide value of radix 64}}
  %0 = mont.add %a, %a : !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
  return
}
