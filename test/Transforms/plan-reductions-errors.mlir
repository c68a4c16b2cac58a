// RUN: pmns-opt %s --split-input-file --plan-reductions=fuse=false --verify-diagnostics

// No reduction helps an operand that is reduced already.
!p = !pmns.poly<#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32, delta = 0>>
func.func @reduced_already(%a: !p) {
  // expected-error @below {{may overflow: a coefficient may reach 2^32.58, but must stay below 2^31}}
  %0 = modarith.scale %a by 1073741824 : !p
  return
}

// -----
// The multiple has no room as a wide value, and its user takes nothing else.
#s = #mont.system<p = 1125899906842597, radix = 52, limbs = 1>
func.func @user_needs_a_wide_value(%a: !mont.limbs<#s>, %bit: !modarith.secret<1>) {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  %1 = modarith.scale %0 by 4096 : !mont.wide<#s>
  // expected-error @below {{takes a wide value that may overflow: in modarith.scale, a limb may reach 2^65.00, but must stay below 2^63}}
  %2 = modarith.select %bit, %0, %1 : !modarith.secret<1>, !mont.wide<#s>
  return
}

// -----
#s = #mont.system<p = 1125899906842597, radix = 52, limbs = 1>
func.func private @result_is_stated_wide(%a: !mont.limbs<#s>) -> (!mont.wide<#s> {modarith.bound = #modarith<ints [1, 0, 1, 0]>}) {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  %1 = modarith.scale %0 by 64 : !mont.wide<#s>
  %2 = modarith.scale %1 by 64 : !mont.wide<#s>
  // expected-error @below {{takes a wide value that may overflow: in modarith.scale, a limb may reach 2^65.00, but must stay below 2^63}}
  return %2 : !mont.wide<#s>
}

// -----
// A product that is not yet reduced modulo E needs two ops.
#s = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 32, delta = 0>
func.func @long_product(%a: !pmns.poly<#s>) {
  %0 = pmns.poly_square %a : !pmns.poly<#s> -> !pmns.long<#s>
  %1 = modarith.scale %0 by 2147483647 : !pmns.long<#s>
  // expected-error @below {{may overflow, and no one op reduces its operands: in modarith.scale, a wide coefficient may reach 2^67.58, but must stay below 2^63}}
  %2 = modarith.scale %1 by 2147483647 : !pmns.long<#s>
  return
}

// -----
func.func @two_blocks() {
  // expected-error @below {{must have a body of one block}}
  scf.execute_region {
    llvm.br ^next
  ^next:
    scf.yield
  }
  return
}

// -----
// The cause may lie in a callee.
#s = #mont.system<p = 1125899906842597, radix = 52, limbs = 1>
func.func private @multiple(%a: !mont.limbs<#s>) -> !mont.wide<#s> {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  %1 = modarith.scale %0 by 64 : !mont.wide<#s>
  %2 = modarith.scale %1 by 64 : !mont.wide<#s>
  return %2 : !mont.wide<#s>
}

func.func @caller_needs_a_wide_value(%a: !mont.limbs<#s>, %bit: !modarith.secret<1>) {
  %0 = call @multiple(%a) : (!mont.limbs<#s>) -> !mont.wide<#s>
  // expected-error @below {{takes a wide value that may overflow: in modarith.scale, a limb may reach 2^65.00}}
  %1 = modarith.select %bit, %0, %0 : !modarith.secret<1>, !mont.wide<#s>
  return
}
