// RUN: pmns-opt %s --split-input-file --verify-diagnostics --rns-to-microcode

!v = !rns.value<#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>>
func.func @unproved(%a: !v) -> !v {
  %0 = modarith.scale %a by 1000 : !v
  // expected-error @below {{operand 0 must be reduced}}
  return %0 : !v
}

// -----

!v = !rns.value<#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>>
func.func @unexpanded(%a: !v) -> !v {
  // expected-error @below {{cannot run rns.refresh: run rns-expand first}}
  %0 = rns.refresh %a : (!v) -> !v
  return %0 : !v
}

// -----

// expected-error @below {{it holds elements only in rns or sbmm, as rns-plan leaves them}}
func.func @unconverted(%a: !modarith.elem<101>) -> !modarith.elem<101> {
  return %a : !modarith.elem<101>
}

// -----

!v = !rns.value<#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>>
!w = !rns.value<#rns.system<p = 103, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>>
// expected-error @below {{it works in one field, with one system}}
func.func @two_fields(%a: !v, %b: !w) -> !v {
  return %a : !v
}

// -----

// expected-error @below {{runs one public function, not 0}}
module {}

// -----

!v = !rns.value<#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>>
// expected-error @below {{has no calls, and without them the function has over 65536 ops}}
func.func @recursive(%a: !v) -> !v {
  %0 = call @recursive(%a) : (!v) -> !v
  return %0 : !v
}
