// RUN: pmns-opt %s --split-input-file | pmns-opt --split-input-file | FileCheck %s
// RUN: pmns-opt %s --split-input-file --mlir-print-op-generic | pmns-opt --split-input-file | FileCheck %s

// CHECK: #rns = #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(bajard_imbert, kawamura)>
#s = #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(bajard_imbert, kawamura)>
!value = !rns.value<#s>
!wide = !rns.wide<#s>
!base1 = !rns.half<#s, 1>
!base2 = !rns.half<#s, 2>

// CHECK-LABEL: @montgomery(%arg0: !rns.value<#rns>, %arg1: !rns.value<#rns>)
func.func @montgomery(%a: !value, %b: !value) {
  // CHECK-NEXT: %0 = rns.mul %arg0, %arg1 : (!rns.value<#rns>, !rns.value<#rns>) -> !rns.wide<#rns>
  %0 = rns.mul %a, %b : (!value, !value) -> !wide
  // CHECK-NEXT: %1 = rns.reduce %0 : (!rns.wide<#rns>) -> !rns.value<#rns>
  %1 = rns.reduce %0 : (!wide) -> !value
  // CHECK-NEXT: %2 = rns.refresh %1 : (!rns.value<#rns>) -> !rns.value<#rns>
  %2 = rns.refresh %1 : (!value) -> !value
  // CHECK-NEXT: %3 = rns.to_integer %2 : (!rns.value<#rns>) -> !modarith.secret<7>
  %3 = rns.to_integer %2 : (!value) -> !modarith.secret<7>
  // CHECK-NEXT: %4 = rns.from_integer %3 : (!modarith.secret<7>) -> !rns.wide<#rns>
  %4 = rns.from_integer %3 : (!modarith.secret<7>) -> !wide
  return
}

// CHECK-LABEL: @steps
func.func @steps(%s: !wide) {
  // CHECK-NEXT: %0 = rns.quotient %arg0 : (!rns.wide<#rns>) -> !rns.half<#rns, 1>
  %0 = rns.quotient %s : (!wide) -> !base1
  // CHECK-NEXT: %1 = rns.extend bajard_imbert %0 : (!rns.half<#rns, 1>) -> !rns.half<#rns, 2>
  %1 = rns.extend bajard_imbert %0 : (!base1) -> !base2
  // CHECK-NEXT: %2 = rns.divide %arg0, %1 : (!rns.wide<#rns>, !rns.half<#rns, 2>) -> !rns.half<#rns, 2>
  %2 = rns.divide %s, %1 : (!wide, !base2) -> !base2
  // CHECK-NEXT: %3 = rns.extend kawamura %2 : (!rns.half<#rns, 2>) -> !rns.half<#rns, 1>
  %3 = rns.extend kawamura %2 : (!base2) -> !base1
  // CHECK-NEXT: %4 = rns.extend shenoy_kumaresan %2 :
  %4 = rns.extend shenoy_kumaresan %2 : (!base2) -> !base1
  // CHECK-NEXT: %5 = rns.extend mixed_radix %2 :
  %5 = rns.extend mixed_radix %2 : (!base2) -> !base1
  // CHECK-NEXT: %6 = rns.join %3, %2 : (!rns.half<#rns, 1>, !rns.half<#rns, 2>) -> !rns.value<#rns>
  %6 = rns.join %3, %2 : (!base1, !base2) -> !value
  return
}

// -----

// CHECK: #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(mixed_radix, shenoy_kumaresan)>
module attributes {modarith.representation =
    #rns.system<p = 101, width = 28, first = [1], second = [3, 5], montgomery(mixed_radix, shenoy_kumaresan)>} {
}

// -----

// CHECK: #rns = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>
!value = !rns.value<#rns.system<p = 101, width = 40, first = [293], second = [213], lazy>>

// CHECK-LABEL: @lazy
func.func @lazy(%a: !value) {
  // CHECK-NEXT: %0 = rns.lift %arg0 by 2 : (!rns.value<#rns>) -> !rns.value<#rns>
  %0 = rns.lift %a by 2 : (!value) -> !value
  // CHECK-NEXT: %1 = rns.trim %0 : (!rns.value<#rns>) -> !rns.value<#rns>
  %1 = rns.trim %0 : (!value) -> !value
  return
}

// -----

// CHECK: #rns = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>

// CHECK-LABEL: @pairs
func.func @pairs(%s: !rns.wide<#s>) {
  // CHECK-NEXT: %0 = rns.split %arg0 : (!rns.wide<#rns>) -> !rns.value<#rns>
  %0 = rns.split %s : (!rns.wide<#s>) -> !rns.value<#s>
  // CHECK-NEXT: %1 = rns.compress %0 : (!rns.value<#rns>) -> !rns.value<#rns>
  %1 = rns.compress %0 : (!rns.value<#s>) -> !rns.value<#s>
  return
}

// -----

// CHECK: #rns = #rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm(extra_bits = 6)>
#s = #rns.system<p = 4294574087, width = 16, first = [3], second = [1], sbmm(extra_bits = 6)>

// CHECK-LABEL: @extra_channel
func.func @extra_channel(%a: !rns.value<#s>) {
  return
}
