// What every conversion from modarith asks of the module's systems.
// RUN: pmns-opt %s --split-input-file --modarith-to-mont --verify-diagnostics

// expected-error @below {{the module needs the attribute modarith.representation = #mont.system<...>}}
module {}

// -----
// expected-error @below {{modarith.representation takes number systems, not "mont"}}
module attributes {modarith.representation = "mont"} {}

// -----
// expected-error @below {{modarith.representation has two systems for '!modarith.elem<101>'}}
module attributes {modarith.representation = [#mont.system<p = 101, radix = 64, limbs = 1>, #mont.system<p = 101, radix = 52, limbs = 1>]} {}

// -----
module attributes {modarith.representation = #mont.system<p = 101, radix = 64, limbs = 1>} {
  // expected-error @below {{works modulo 103, but the module's representation is for 101}}
  %0 = modarith.table [1] of !modarith.elem<103>
}

// -----
module attributes {modarith.representation = #mont.system<p = 101, radix = 64, limbs = 1>} {
  // expected-error @below {{but the module's representation has degree 1 and nonresidue 0}}
  %0 = modarith.constant 1 : !modarith.elem<101, degree = 2, nonresidue = 2>
}

// -----
module attributes {modarith.representation = [#mont.system<p = 101, radix = 64, limbs = 1>, #mont.system<p = 103, radix = 64, limbs = 1>]} {
  // expected-error @below {{works in '!modarith.elem<107>', but none of the module's representations is for it}}
  %0 = modarith.constant 1 : !modarith.elem<107>
}

// -----
module attributes {modarith.representation = #mont.system<p = 101, radix = 64, limbs = 1>} {
  func.func @randomize(%a: !modarith.elem<101>, %random: !modarith.secret<8>) {
    // expected-error @below {{needs --repr pmns}}
    %0 = modarith.randomize %a, %random : !modarith.elem<101>, !modarith.secret<8>
    return
  }
}
