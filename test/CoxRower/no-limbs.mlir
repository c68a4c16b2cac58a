// RUN: pmns-opt %s --verify-diagnostics --encoded-to-limb

!v = !rns.value<#rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm(extra_bits = 6)>>
func.func @negate(%a: !v) -> !v {
  // expected-error @below {{has a system with extra_bits, which only --target cox-rower takes}}
  %0 = modarith.neg %a : !v
  return %0 : !v
}
