// Whole functions in orders that no planner emits, against Python's integers. They are outlined, proved and
// lowered as a compiled file is.
// DEFINE: %{lower} = pmns-opt %t --split-input-file --outline-products --verify-bounds --encoded-to-limb
// RUN: %systems %s | %answers ask - --draws 2 > %t
// RUN: %{lower} --interpret='calls trials=1' | %answers check %t
// RUN: %systems %s 'width = [1-5]' | %answers ask - --draws 2 > %t
// RUN: %{lower}=packed --interpret='calls trials=1 through=word target=avx512-ifma' | %answers check %t
// RUN: %systems %s lazy | %answers ask - --draws 2 > %t
// RUN: %if host-avx512-ifma %{ %{lower}=packed --limb-to-llvm=target=avx512-ifma | %answers execute %t %}

// SYSTEM: sums of 64 bits
#s = #rns.system<p = 4294574087, width = 28, first = [1, 3], second = [5, 9, 15],
    montgomery(bajard_imbert, kawamura)>
!montgomery = !rns.value<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// SYSTEM: products in two halves
#s = #rns.system<p = 4294574087, width = 52, first = [1], second = [3, 5], montgomery(kawamura, mixed_radix)>
!montgomery = !rns.value<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// SYSTEM: sums of 128 bits
#s = #rns.system<p = 4294574087, width = 64, first = [1], second = [3, 5],
    montgomery(mixed_radix, shenoy_kumaresan)>
!montgomery = !rns.value<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// SYSTEM: pairs
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
!pair = !rns.value<#s>

// SYSTEM: lazy
#s = #rns.system<p = 4294574087, width = 44, first = [17, 129], second = [117, 149], lazy>
!montgomery = !rns.value<#s>
!lazy = !rns.value<#s>

// FUNCTIONS
!e = !rns.value<#s>
!w = !rns.wide<#s>
!i = !modarith.secret<32>
!bit = !modarith.secret<1>

func.func private @encode(%x: !i) -> !montgomery {
  %0 = rns.from_integer %x : (!i) -> !w
  %1 = rns.reduce %0 : (!w) -> !e
  return %1 : !e
}

// A lazy system lowers such a sum as a whole, by Horner's rule where one factor divides another.
// MEANS: (12 * x * y - 12 * y * y + 4 * x * x - 3 * y + 2 * (x * y if c else y)) % 4294574087
func.func private @wide(%x: !i, %y: !i, %c: !bit) -> !i {
  %a = call @encode(%x) : (!i) -> !montgomery
  %b = call @encode(%y) : (!i) -> !montgomery
  %ab = rns.mul %a, %b : (!e, !e) -> !w
  %bb = rns.mul %b, %b : (!e, !e) -> !w
  %aa = rns.mul %a, %a : (!e, !e) -> !w
  %v = rns.from_integer %y : (!i) -> !w
  %0 = modarith.sub %bb, %ab : !w
  %1 = modarith.neg %0 : !w
  %2 = modarith.scale %1 by 3 : !w
  %3 = modarith.add %2, %aa : !w
  %4 = modarith.scale %3 by 4 : !w
  %5 = modarith.scale %v by -3 : !w
  %6 = modarith.add %4, %5 : !w
  %7 = modarith.select %c, %ab, %v : !bit, !w
  %8 = modarith.scale %7 by 2 : !w
  %9 = modarith.add %6, %8 : !w
  %10 = rns.reduce %9 : (!w) -> !e
  %r = rns.to_integer %10 : (!e) -> !i
  return %r : !i
}

// MEANS: (1000 * x + 5) % 4294574087
func.func private @refreshed(%x: !i) -> !i {
  %a = call @encode(%x) : (!i) -> !montgomery
  %five = modarith.constant 5 : !e
  %0 = modarith.scale %a by 100 : !e
  %1 = rns.refresh %0 : (!e) -> !e
  %2 = modarith.scale %1 by 10 : !e
  %3 = modarith.add %2, %five : !e
  %4 = rns.refresh %3 : (!e) -> !e
  %r = rns.to_integer %4 : (!e) -> !i
  return %r : !i
}

// Two reductions share their first steps.
// MEANS: x * y % 4294574087, x * y % 4294574087
func.func private @steps(%x: !i, %y: !i) -> (!i, !i) {
  %a = call @encode(%x) : (!i) -> !e
  %b = call @encode(%y) : (!i) -> !e
  %s = rns.mul %a, %b : (!e, !e) -> !w
  %t1 = rns.quotient %s : (!w) -> !base1
  %t2 = rns.extend mixed_radix %t1 : (!base1) -> !base2
  %w = rns.divide %s, %t2 : (!w, !base2) -> !base2
  %u = rns.extend shenoy_kumaresan %w : (!base2) -> !base1
  %v = rns.extend kawamura %w : (!base2) -> !base1
  %0 = rns.join %u, %w : (!base1, !base2) -> !e
  %1 = rns.join %v, %w : (!base1, !base2) -> !e
  %q = rns.to_integer %0 : (!e) -> !i
  %r = rns.to_integer %1 : (!e) -> !i
  return %q, %r : !i, !i
}

// MEANS: (1000 * x - y) * y % 4294574087
func.func private @words(%x: !i, %y: !i) -> !i {
  %a = call @encode(%x) : (!i) -> !lazy
  %b = call @encode(%y) : (!i) -> !lazy
  %0 = modarith.scale %a by 1000 : !e
  %1 = modarith.sub %0, %b : !e
  %2 = rns.lift %1 by 3 : (!e) -> !e
  %3 = rns.trim %2 : (!e) -> !e
  %4 = rns.mul %3, %b : (!e, !e) -> !w
  %5 = rns.reduce %4 : (!w) -> !e
  %r = rns.to_integer %5 : (!e) -> !i
  return %r : !i
}

// MEANS: ((x + 5) ** 2 - 3 * y) % 4294574087
func.func private @pairs(%x: !i, %y: !i) -> !i {
  %u = rns.from_integer %x : (!i) -> !w
  %v = rns.from_integer %y : (!i) -> !w
  %a = rns.split %u : (!w) -> !pair
  %five = modarith.constant 5 : !e
  %0 = modarith.add %a, %five : !e
  %1 = rns.mul %0, %0 : (!e, !e) -> !w
  %2 = modarith.scale %v by 3 : !w
  %3 = modarith.sub %1, %2 : !w
  %4 = rns.split %3 : (!w) -> !e
  %5 = rns.compress %4 : (!e) -> !e
  %r = rns.to_integer %5 : (!e) -> !i
  return %r : !i
}
