// RUN: pmns-opt %s --count-ops | FileCheck %s
// RUN: pmns-opt %s --rns-expand --count-ops | FileCheck %s

#mont = #mont.system<p = 101, radix = 52, limbs = 1>
#rns = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>
!l = !mont.limbs<#mont>
!w = !mont.wide<#mont>
!v = !rns.value<#rns>

func.func private @dot(%a: !l, %b: !l) -> !l {
  %p = mont.product %a, %b : !l -> !w
  %q = mont.square %a : !l -> !w
  %s = modarith.add %p, %q : !w
  %r = mont.redc %s : !w -> !l
  %c = mont.carry %r plus 0 {modarith.inserted} : !l -> !l
  return %c : !l
}

// CHECK: @five({{.*}}inserted_carries = 5 : i64, inserted_reductions = 1 : i64, products = 10 : i64, reductions = 5 : i64
func.func @five(%a: !l) -> !l {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%v = %a) -> (!l) : i64 {
    %w = func.call @dot(%v, %a) : (!l, !l) -> !l
    scf.yield %w : !l
  }
  %f = mont.fold %r {modarith.inserted} : !l -> !l
  return %f : !l
}

// The product by 1 inside an inserted reduction is not one of the formula's.
// CHECK: @refreshed({{.*}}inserted_carries = 0 : i64, inserted_reductions = 1 : i64, products = 0 : i64, reductions = 0 : i64
func.func @refreshed(%a: !v) -> !v {
  %r = rns.refresh %a {modarith.inserted} : (!v) -> !v
  return %r : !v
}
