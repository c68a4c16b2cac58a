// RUN: pmns-opt %s --split-input-file --verify-diagnostics --rns-expand --verify-bounds | FileCheck %s

#s = #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(mixed_radix, shenoy_kumaresan)>
!value = !rns.value<#s>
!wide = !rns.wide<#s>

// The extensions are the system's.
// CHECK-LABEL: @reduce
// CHECK-NEXT: %0 = rns.mul %arg0, %arg1
// CHECK-NEXT: %1 = rns.quotient %0
// CHECK-NEXT: %2 = rns.extend mixed_radix %1
// CHECK-NEXT: %3 = rns.divide %0, %2
// CHECK-NEXT: %4 = rns.extend shenoy_kumaresan %3
// CHECK-NEXT: %5 = rns.join %4, %3
// CHECK-NEXT: return %5
func.func @reduce(%a: !value, %b: !value) -> !value {
  %0 = rns.mul %a, %b : (!value, !value) -> !wide
  %1 = rns.reduce %0 : (!wide) -> !value
  return %1 : !value
}

// CHECK-LABEL: @refresh
// CHECK-NEXT: %0 = modarith.constant 1
// CHECK-NEXT: %1 = rns.mul %arg0, %0 {modarith.inserted}
// CHECK-NEXT: rns.quotient %1
// CHECK: rns.join {{.*}} {modarith.inserted}
func.func @refresh(%a: !value) -> !value {
  %0 = rns.refresh %a {modarith.inserted} : (!value) -> !value
  return %0 : !value
}

// -----

#s = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!value = !rns.value<#s>
!wide = !rns.wide<#s>

// A lazy reduction stays one op.
// CHECK-LABEL: @alone
// CHECK-NEXT: %0 = modarith.constant 1
// CHECK-NEXT: %1 = rns.mul %arg0, %0
// CHECK-NEXT: %2 = rns.reduce %1
// CHECK-NEXT: return %2
func.func @alone(%a: !value) -> !value {
  %0 = rns.refresh %a : (!value) -> !value
  return %0 : !value
}

// The multiple becomes a product that joins the first, so one reduction serves.
// CHECK-LABEL: @absorbed
// CHECK-NEXT: %0 = rns.mul %arg0, %arg0
// CHECK-NEXT: %1 = modarith.constant 99
// CHECK-NEXT: %2 = rns.mul %arg1, %1
// CHECK-NEXT: %3 = modarith.add %0, %2 : !rns.wide
// CHECK-NEXT: %4 = rns.reduce %3
// CHECK-NEXT: return %4
func.func @absorbed(%a: !value, %x: !value) -> !value {
  %0 = rns.mul %a, %a : (!value, !value) -> !wide
  %1 = rns.reduce %0 : (!wide) -> !value
  %2 = modarith.scale %x by -2 : !value
  %3 = modarith.add %1, %2 : !value
  %4 = rns.lift %3 by 8 : (!value) -> !value
  %5 = rns.refresh %4 : (!value) -> !value
  return %5 : !value
}

// So large a multiple of the product would overflow its low words.
// CHECK-LABEL: @no_room
// CHECK-NEXT: rns.mul
// CHECK-NEXT: rns.reduce
// CHECK-NEXT: modarith.scale
// CHECK-NEXT: modarith.constant 1
// CHECK-NEXT: rns.mul
// CHECK-NEXT: rns.reduce
func.func @no_room(%a: !value) -> !value {
  %0 = rns.mul %a, %a : (!value, !value) -> !wide
  %1 = rns.reduce %0 : (!wide) -> !value
  %2 = modarith.scale %1 by 2000 : !value
  %3 = rns.refresh %2 : (!value) -> !value
  return %3 : !value
}

// -----

// The pass needs the bounds, so it proves them.
!value = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>
func.func @negative(%a: !value) -> !value {
  %0 = modarith.neg %a : !value
  // expected-error @below {{a factor's word may reach -2^40.00, but must not be negative}}
  %1 = rns.refresh %0 : (!value) -> !value
  return %1 : !value
}

// -----

// An outlined function has no bounds to merge by, so its refresh stays.
!value = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>

// CHECK-LABEL: @outlined
// CHECK-NEXT: rns.refresh
func.func private @outlined(%a: !value) -> !value attributes {modarith.outlined} {
  %0 = rns.refresh %a : (!value) -> !value
  return %0 : !value
}
