// RUN: pmns-opt %s --split-input-file | pmns-opt --split-input-file | FileCheck %s
// RUN: pmns-opt %s --split-input-file --mlir-print-op-generic | pmns-opt --split-input-file | FileCheck %s

// CHECK: #mont = #mont.system<p = 101, radix = 64, limbs = 1>
#s = #mont.system<p = 101, radix = 64, limbs = 1>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @full_words(%arg0: !mont.limbs<#mont>, %arg1: !mont.limbs<#mont>, %arg2: !mont.wide<#mont>)
func.func @full_words(%a: !l, %b: !l, %w: !w) {
  // CHECK-NEXT: mont.mul %arg0, %arg1 : !mont.limbs<#mont> -> !mont.limbs<#mont>
  %0 = mont.mul %a, %b : !l -> !l
  // CHECK-NEXT: mont.mul %arg0, %arg1 {lazy} : !mont.limbs<#mont> -> !mont.limbs<#mont>
  %1 = mont.mul %a, %b {lazy} : !l -> !l
  // CHECK-NEXT: mont.add %arg0, %arg1 : !mont.limbs<#mont>
  %2 = mont.add %a, %b : !l
  // CHECK-NEXT: mont.add %arg2, %arg2 : !mont.wide<#mont>
  %3 = mont.add %w, %w : !w
  // CHECK-NEXT: mont.sub %arg0, %arg1 plus 4294967296 : !mont.limbs<#mont>
  %4 = mont.sub %a, %b plus 4294967296 : !l
  // CHECK-NEXT: mont.add_wrap %arg0, %arg1 words 1 : !mont.limbs<#mont>
  %5 = mont.add_wrap %a, %b words 1 : !l
  // CHECK-NEXT: mont.scale %arg0 by 3 : !mont.limbs<#mont>
  %6 = mont.scale %a by 3 : !l
  // CHECK-NEXT: mont.scale %arg2 by 2147483647 : !mont.wide<#mont>
  %7 = mont.scale %w by 2147483647 : !w
  return
}

// -----
// CHECK: #mont = #mont.system<p = 2305843009213693951, radix = 52, limbs = 2>
#s = #mont.system<p = 0x1fffffffffffffff, radix = 52, limbs = 2>
!l = !mont.limbs<#s>
!w = !mont.wide<#s>

// CHECK-LABEL: @lazy_limbs
func.func @lazy_limbs(%a: !l, %b: !l, %x: !modarith.secret<61>) {
  // CHECK-NEXT: %0 = mont.product %arg0, %arg1 : !mont.limbs<#mont> -> !mont.wide<#mont>
  %0 = mont.product %a, %b : !l -> !w
  // CHECK-NEXT: mont.square %arg0 : !mont.limbs<#mont> -> !mont.wide<#mont>
  %1 = mont.square %a : !l -> !w
  // CHECK-NEXT: mont.redc %0 : !mont.wide<#mont> -> !mont.limbs<#mont>
  %2 = mont.redc %0 : !w -> !l
  // CHECK-NEXT: mont.carry %arg0 plus 2 : !mont.limbs<#mont> -> !mont.limbs<#mont>
  %3 = mont.carry %a plus 2 : !l -> !l
  // CHECK-NEXT: mont.fold %arg0 : !mont.limbs<#mont> -> !mont.limbs<#mont>
  %4 = mont.fold %a : !l -> !l
  // CHECK-NEXT: mont.from_integer %arg2 : !modarith.secret<61> -> !mont.limbs<#mont>
  %5 = mont.from_integer %x : !modarith.secret<61> -> !l
  // CHECK-NEXT: mont.to_integer %arg0 : !mont.limbs<#mont> -> !modarith.secret<61>
  %6 = mont.to_integer %a : !l -> !modarith.secret<61>
  return
}

// -----
// Each system has an alias of its own.
// CHECK-DAG: #[[NARROW:mont.?]] = #mont.system<p = 101, radix = 24, limbs = 2>
// CHECK-DAG: #[[FULL:mont.?]] = #mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>
// CHECK-DAG: #[[LANES:mont.?]] = #mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>
// CHECK: @systems(!mont.limbs<#[[NARROW]]>, !mont.wide<#[[FULL]]>, !mont.limbs<#[[LANES]]>)
func.func private @systems(
    !mont.limbs<#mont.system<p = 101, radix = 24, limbs = 2>>,
    !mont.wide<#mont.system<p = 170141183460469231731687303715884105727, radix = 64, limbs = 2, solinas>>,
    !mont.limbs<#mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>>)
