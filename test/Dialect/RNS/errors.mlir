// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

// expected-error @below {{must be odd and in (0, 2^14), not 2}}
#s = #rns.system<p = 101, width = 28, first = [2], second = [3], sbmm>

// -----
// expected-error @below {{2^28 - 7 shares a factor with p or with another modulus}}
#s = #rns.system<p = 101, width = 28, first = [1], second = [7], sbmm>

// -----
// expected-error @below {{sbmm needs p = M1^2 - 2, but M1 is 268435455}}
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], sbmm>

// -----
// expected-error @below {{the second extension must be exact}}
#s = #rns.system<p = 2147483647, width = 28, first = [1], second = [3], montgomery(kawamura, kawamura)>

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(kawamura, kawamura)>
func.func @inexact(%a: !rns.value<#s>) {
  %s = rns.mul %a, %a : (!rns.value<#s>, !rns.value<#s>) -> !rns.wide<#s>
  %q = rns.quotient %s : (!rns.wide<#s>) -> !rns.half<#s, 1>
  %t = rns.extend mixed_radix %q : (!rns.half<#s, 1>) -> !rns.half<#s, 2>
  %w = rns.divide %s, %t : (!rns.wide<#s>, !rns.half<#s, 2>) -> !rns.half<#s, 2>
  %v = rns.extend bajard_imbert %w : (!rns.half<#s, 2>) -> !rns.half<#s, 1>
  // expected-error @below {{the second extension must be exact, but is not for a value in [-0.50 p, 0.50 p]}}
  %r = rns.join %v, %w : (!rns.half<#s, 1>, !rns.half<#s, 2>) -> !rns.value<#s>
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(kawamura, kawamura)>
func.func @foreign_quotient(%s: !rns.wide<#s>, %t: !rns.half<#s, 2>) {
  // expected-error @below {{divides exactly only with the extended quotient of its own input}}
  %w = rns.divide %s, %t : (!rns.wide<#s>, !rns.half<#s, 2>) -> !rns.half<#s, 2>
  return
}

// -----
// expected-error @+1 {{a lazy system's width must be from 40 to 50, not 52}}
#rns = #rns.system<p = 101, width = 52, first = [1], second = [3], lazy>

// -----
// expected-error @+1 {{a lazy system has two bases of one size, up to 16, not of 1 and 2}}
#rns = #rns.system<p = 101, width = 40, first = [293], second = [213, 437], lazy>

// -----
// expected-error @+1 {{the modulus 2^40 - 213 has no scale}}
#rns = #rns.system<p = 101, width = 40, first = [213], second = [293], lazy>

// -----
!v = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
!w = !rns.wide<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
func.func @negative_factor(%a: !v) {
  %0 = modarith.neg %a : !v
  %1 = rns.lift %0 by 1 : (!v) -> !v
  // expected-error @+1 {{but must not be negative}}
  %2 = rns.mul %1, %a : (!v, !v) -> !w
  return
}

// -----
!v = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
!w = !rns.wide<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
func.func @long_factor(%a: !v) {
  %0 = modarith.scale %a by 4096 : !v
  // expected-error @+1 {{a factor's word may reach 2^52.00, but must stay below 2^52}}
  %1 = rns.mul %a, %0 : (!v, !v) -> !w
  return
}

// -----
!v = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
!w = !rns.wide<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
func.func @long_sum(%a: !v) {
  %0 = rns.mul %a, %a : (!v, !v) -> !w
  %1 = modarith.scale %0 by 1025 : !w
  // expected-error @+1 {{a low word may reach 2^62.00, but must stay below 2^62}}
  %2 = rns.reduce %1 : (!w) -> !v
  return
}

// -----
!v = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
!w = !rns.wide<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
func.func @large_integer(%a: !v) {
  %0 = modarith.scale %a by 4194304 : !v
  %1 = rns.trim %0 : (!v) -> !v
  %2 = modarith.scale %1 by 4096 : !v
  %3 = rns.trim %2 : (!v) -> !v
  %4 = rns.mul %3, %3 : (!v, !v) -> !w
  // expected-error @+1 {{but the second extension is exact only up to 2^38.00}}
  %5 = rns.reduce %4 : (!w) -> !v
  return
}
