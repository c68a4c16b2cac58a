// RUN: pmns-opt %s --verify-bounds=remarks --verify-diagnostics
// RUN: pmns-opt %s --verify-bounds 2>&1 | FileCheck %s --implicit-check-not=remark:
// CHECK: modarith.sub

!p = !pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64, delta = 0>>
func.func @grows(%a: !p, %bit: !modarith.secret<1>) {
  // expected-remark @below {{modarith.scale: |coefficients| <= 18 = 3.00 rho}}
  %0 = modarith.scale %a by -3 : !p
  // expected-remark @below {{modarith.select: |coefficients| <= 18 = 3.00 rho}}
  %1 = modarith.select %bit, %a, %0 : !modarith.secret<1>, !p
  // expected-remark @below {{modarith.sub: |coefficients| <= 24 = 4.00 rho}}
  %2 = modarith.sub %1, %a : !p
  return
}
