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

// -----
// expected-error @below {{p must be an odd prime, not 100}}
#s = #rns.system<p = 100, width = 28, first = [1], second = [3], sbmm>

// -----
// expected-error @below {{the width must be from 12 to 64, not 65}}
#s = #rns.system<p = 101, width = 65, first = [1], second = [3], sbmm>

// -----
// expected-error @below {{a base has 1 to 160 moduli, not 0}}
#s = #rns.system<p = 101, width = 28, first = [], second = [3], sbmm>

// -----
// expected-error @below {{an extension is bajard_imbert, kawamura, shenoy_kumaresan or mixed_radix, not barrett}}
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(barrett, kawamura)>

// -----
// expected-error @below {{expected 'montgomery}}
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], barrett>

// -----
// expected-error @below {{Shenoy and Kumaresan's extension needs a spare modulus and |v| < 1, but v may reach 50}}
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(kawamura, shenoy_kumaresan)>

// -----
// expected-error @below {{the mixed-radix extension takes up to 32 channels, not 33}}
#s = #rns.system<p = 101, width = 28,
    first = [1, 3, 5, 9, 15, 17, 27, 33, 35, 39, 45, 53, 57, 63, 75, 77, 83, 89, 95, 99,
             105, 119, 123, 125, 129, 143, 153, 155, 165, 167, 183, 189, 195],
    second = [209], montgomery(mixed_radix, kawamura)>

// -----
// expected-error @below {{Kawamura's extension is exact in [-32765, 32767], but the value may lie in [-2^16.23, 2^16.23]}}
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm>

// -----
// expected-error @below {{a product must be reduced (value in [-2.00 p, 3.00 p]), but has only value in [-1465.09 p, 2199.45 p]}}
#s = #rns.system<p = 1000003, width = 12, first = [1], second = [3, 5, 9], montgomery(bajard_imbert, kawamura)>

// -----
// expected-error @below {{M2 must be at least 8 p, but is only 2^40.00}}
#s = #rns.system<p = 274877906951, width = 40, first = [293], second = [213], lazy>

// -----
// expected-error @below {{a half is in base 1 or 2 of a montgomery system}}
!half = !rns.half<#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>, 3>

// -----
// expected-error @below {{a half is in base 1 or 2 of a montgomery system}}
!half = !rns.half<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>, 1>

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!base1 = !rns.half<#s, 1>
func.func private @same_base(%a: !base1) {
  // expected-error @below {{must go to the other base}}
  %0 = rns.extend kawamura %a : (!base1) -> !base1
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>
!value = !rns.value<#s>
func.func private @strangers(%a: !base1, %b: !base2) {
  // expected-error @below {{needs the extension of its second operand as its first}}
  %0 = rns.join %a, %b : (!base1, !base2) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!wide = !rns.wide<#s>
!base2 = !rns.half<#s, 2>
func.func private @wrong_base(%a: !wide) {
  // expected-error @below {{result #0 must be integer in base 1}}
  %0 = rns.quotient %a : (!wide) -> !base2
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!wide = !rns.wide<#s>
!value = !rns.value<#s>
func.func private @not_a_pair(%a: !wide) {
  // expected-error @below {{result #0 must be element of an sbmm system}}
  %0 = rns.split %a : (!wide) -> !value
  return
}

// -----
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
!wide = !rns.wide<#s>
!value = !rns.value<#s>
func.func private @not_montgomery(%a: !wide) {
  // expected-error @below {{result #0 must be element of a montgomery system}}
  %0 = rns.reduce %a : (!wide) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!value = !rns.value<#s>
func.func private @not_lazy(%a: !value) {
  // expected-error @below {{operand #0 must be element of a lazy system}}
  %0 = rns.trim %a : (!value) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!value = !rns.value<#s>
func.func private @no_lift(%a: !value) {
  // expected-error @below {{attribute 'multiple' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive}}
  %0 = rns.lift %a by 0 : (!value) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!base1 = !rns.half<#s, 1>
func.func private @half_constant() {
  // expected-error @below {{cannot have the wide type}}
  %0 = modarith.constant 1 : !base1
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!base1 = !rns.half<#s, 1>
func.func private @half_sum(%a: !base1 {modarith.bound = #modarith<ints [1, 0, 0]>}) {
  // expected-error @below {{a value in one base takes part in no sum}}
  %0 = modarith.neg %a : !base1
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!value = !rns.value<#s>
func.func private @not_reduced(%a: !value) {
  %0 = modarith.add %a, %a : !value
  // expected-error @below {{the input must be reduced (value in [-2.00 p, 2.99 p]), but has only value in [-4.00 p, 5.98 p]}}
  %1 = rns.to_integer %0 : (!value) -> !modarith.secret<7>
  return
}

// -----
#s = #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(kawamura, kawamura)>
!base2 = !rns.half<#s, 2>
!base1 = !rns.half<#s, 1>
func.func private @no_spare_room(%a: !base2 {modarith.bound = #modarith<ints [0, 0x10000000, 0]>}) {
  // expected-error @below {{Shenoy and Kumaresan's extension needs a spare modulus and |v| < 2^28.00, but v may reach 2^28.00}}
  %0 = rns.extend shenoy_kumaresan %a : (!base2) -> !base1
  return
}

// -----
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
!wide = !rns.wide<#s>
!value = !rns.value<#s>
func.func private @long_quotient(%a: !wide {modarith.bound = #modarith<ints [0x800000000000, 0]>}) {
  // expected-error @below {{Kawamura's extension is exact in [-2^31.00, 2^31.00], but the value may lie in [-2^31.00, 2^31.00]}}
  %0 = rns.split %a : (!wide) -> !value
  return
}

// -----
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
!value = !rns.value<#s>
func.func private @compressed_quotient(%a: !value {modarith.bound = #modarith<ints [0, 0x80000000]>}) {
  // expected-error @below {{a quotient by M1 may reach 32770, but m_gamma tells only those up to 16384}}
  %0 = rns.compress %a : (!value) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!value = !rns.value<#s>
func.func private @long_word(%a: !value {modarith.bound = #modarith<ints [0, 0, 0x8000000000000000, 0]>}) {
  // expected-error @below {{a word may reach 2^63.00, but must stay below 2^63}}
  %0 = rns.trim %a : (!value) -> !value
  return
}

// -----
#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!wide = !rns.wide<#s>
!value = !rns.value<#s>
func.func private @high_word(%a: !wide {modarith.bound = #modarith<ints [0, 0, 0, 0, 0, 0x1000000000000000]>}) {
  // expected-error @below {{a high word may reach 2^60.00, but must stay below 2^60}}
  %0 = rns.reduce %a : (!wide) -> !value
  return
}

// -----
// expected-error @below {{extra_bits must be from 2 to 16, not 17}}
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm(extra_bits = 17)>
