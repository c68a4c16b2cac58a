// RUN: pmns-opt %s --split-input-file --verify-bounds --verify-diagnostics

!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func private @callee(%a: !l {modarith.bound = #modarith<ints [200, 0, 0, 0]>}) {
  return
}
func.func @the_caller_proves_an_argument(%a: !l) {
  %0 = mont.add %a, %a : !l
  call @callee(%0) : (!l) -> ()
  %1 = mont.add %0, %a : !l
  // expected-error @below {{operand 0 must keep to the stated bound (value in [0, 1.98 p]}}
  call @callee(%1) : (!l) -> ()
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func private @the_callee_relies_on_no_more(%a: !l {modarith.bound = #modarith<ints [101, 0, 0, 0]>}) -> !l {
  // expected-error @below {{operand 0 must be reduced}}
  return %a : !l
}

// -----
#s = #mont.system<p = 101, radix = 64, limbs = 1>
func.func private @the_callee_proves_a_result(%a: !mont.limbs<#s>)
    -> (!mont.wide<#s> {modarith.bound = #modarith<ints [9999, 0, 18446744073709551615, 0]>}) {
  %0 = mont.square %a : !mont.limbs<#s> -> !mont.wide<#s>
  // expected-error @below {{operand 0 must keep to the stated bound}}
  return %0 : !mont.wide<#s>
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
// expected-error @below {{is public, so argument 0 can state no bound}}
func.func @public(%a: !l {modarith.bound = #modarith<ints [200, 0, 0, 0]>}) {
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
// expected-error @below {{is public, so argument 0 can state no bound}}
func.func @public(%p: !modarith.ptr<!l, bound = [200, 0, 0, 0]>) {
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
// expected-error @below {{needs a bound of 4 integers for argument 0}}
func.func private @short(%a: !l {modarith.bound = #modarith<ints [200]>}) {
  return
}

// -----
// expected-error @below {{states a bound for argument 0, which is not encoded}}
func.func private @integer(%a: i64 {modarith.bound = #modarith<ints [200]>}) {
  return
}

// -----
// expected-error @below {{cannot pass on a wide value: reduce it first, or state its bound}}
func.func private @wide(%a: !mont.wide<#mont.system<p = 101, radix = 64, limbs = 1>>) {
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
!p = !modarith.ptr<!l, bound = [200, 0, 0, 0]>
func.func @a_load_has_the_bound_of_its_pointer(%a: !l) {
  %p = modarith.alloca 1 of !l in !p
  modarith.store %a, %p : !l in !p
  %0 = modarith.load %p : !l in !p
  %1 = mont.add %0, %a : !l
  // expected-error @below {{operand 0 must keep to the stated bound}}
  modarith.store %1, %p : !l in !p
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 2305843009213693951, radix = 28, limbs = 3>>
func.func @pun() -> !l {
  %p = modarith.alloca 1 of !l
  %x = modarith.constant 79228162514264337593543950335 : !modarith.secret<96>
  // expected-error @below {{the array holds elements, not secrets of 96 bits}}
  modarith.store %x, %p : !modarith.secret<96>
  %v = modarith.load %p : !l
  return %v : !l
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
func.func private @same(%p: !modarith.ptr) -> !modarith.ptr {
  return %p : !modarith.ptr
}
func.func @pun_by_bytes_through_a_call_and_a_loop(%p: !modarith.ptr, %x: !modarith.secret<64>, %n: i64) -> !l {
  %q = scf.for %i = %n to %n step %n iter_args(%r = %p) -> !modarith.ptr : i64 {
    %s = func.call @same(%r) : (!modarith.ptr) -> !modarith.ptr
    scf.yield %s : !modarith.ptr
  }
  // expected-error @below {{the array holds elements, not bytes}}
  modarith.write %x, 8 at %q, %n, %n : !modarith.secret<64>
  %v = modarith.load %p : !l
  return %v : !l
}

// -----
func.func @pun_of_a_secret_that_does_not_fill_its_word(%x: !modarith.secret<32>) -> !modarith.secret<7> {
  %p = modarith.alloca 1 of !modarith.secret<32>
  modarith.store %x, %p : !modarith.secret<32>
  // expected-error @below {{the array holds secrets of 32 bits, not secrets of 7 bits}}
  %v = modarith.load %p : !modarith.secret<7>
  return %v : !modarith.secret<7>
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 2>>
func.func @half_of_each_of_two_elements(%n: i64) -> !l {
  %p = modarith.alloca 2 of !l
  // expected-error @below {{the array holds elements, not bytes}}
  %q = modarith.advance %p by %n of i8
  %v = modarith.load %q : !l
  return %v : !l
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func @cast() -> !l {
  %p = modarith.alloca 1 of !l in !modarith.ptr<!l, bound = [200, 0, 0, 0]>
  // expected-error @below {{has no rule for pointers}}
  %q = builtin.unrealized_conversion_cast %p : !modarith.ptr<!l, bound = [200, 0, 0, 0]> to !modarith.ptr
  %v = modarith.load %q : !l
  return %v : !l
}

// -----
!l = !mont.limbs<#mont.system<p = 9223372036854775783, radix = 64, limbs = 1>>
func.func private @square(%a: !l) -> !l attributes {modarith.outlined} {
  %0 = mont.mul %a, %a : !l -> !l
  return %0 : !l
}
func.func @an_outlined_function_is_proved_at_each_call(%a: !l) {
  %0 = call @square(%a) : (!l) -> !l
  %1 = mont.add %0, %a : !l
  // expected-error @below {{'mont.mul' op may overflow: a value may reach 2^128.00, but must stay below p R}}
  %2 = call @square(%1) : (!l) -> !l
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>
func.func private @keep(%a: !l, %p: !modarith.ptr) attributes {modarith.outlined} {
  // expected-error @below {{cannot be in an outlined function}}
  modarith.store %a, %p : !l
  return
}
func.func @outlined_store(%a: !l, %p: !modarith.ptr) {
  call @keep(%a, %p) : (!l, !modarith.ptr) -> ()
  return
}

// -----
// expected-error @below {{must end with func.return}}
func.func @no_return() {
  llvm.unreachable
}

// -----
func.func @outer() {
  return
}
module {
  // expected-error @below {{must not be in a nested module}}
  func.func @unproved() {
    return
  }
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
!loose = !modarith.ptr<!l, bound = [1000, 0, 0x40000000000000, 0]>
func.func @a_row_keeps_to_its_memory(%p: !modarith.ptr, %i: i64) {
  %part = modarith.carve %p at %i in !modarith.ptr<!l>
  %a = modarith.load_rows %part[%i] : !l in !modarith.ptr<!l>
  modarith.store_rows %a, %part[%i] : !l in !modarith.ptr<!l>
  %own = modarith.alloca 1 of !l in !loose
  %triple = modarith.scale %a by 3 : !l
  modarith.store_rows %triple, %own[%i] : !l in !loose
  %b = modarith.load_rows %own[%i] : !l in !loose
  // expected-error @below {{operand 0 must be reduced}}
  modarith.store_rows %b, %part[%i] : !l in !modarith.ptr<!l>
  return
}

// -----
!l = !mont.limbs<#mont.system<p = 101, radix = 52, limbs = 1>>
func.func @a_shuffle_has_the_larger_bound(%a: !l) -> !l {
  %triple = modarith.scale %a by 3 : !l
  %0 = modarith.shuffle %a, %triple [0, 3] : !l
  // expected-error @below {{operand 0 must be reduced}}
  return %0 : !l
}
