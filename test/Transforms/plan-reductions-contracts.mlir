// RUN: pmns-opt %s --split-input-file --mont-plan | FileCheck %s
// RUN: pmns-opt %s --split-input-file --modarith-to-mont --plan-reductions=contracts=false --verify-bounds | FileCheck %s --check-prefix=REDUCED

// A sum goes out of one function and into another, whose product has room for it.
// CHECK: private @sum({{.*}}) -> (!mont.limbs<#mont> {modarith.bound = #modarith<ints [402, 0,
// CHECK: private @square(%arg0: !mont.limbs<#mont> {modarith.bound =
// CHECK-NOT: mont.fold
// REDUCED: private @sum
// REDUCED: mont.fold
!f = !modarith.elem<101>
module attributes {modarith.representation = #mont.system<p = 101, radix = 52, limbs = 1>} {
  func.func private @sum(%a: !f, %b: !f) -> !f {
    %0 = modarith.add %a, %b : !f
    return %0 : !f
  }
  func.func private @square(%a: !f) -> !f {
    %0 = modarith.square %a : !f
    return %0 : !f
  }
  func.func @calls(%a: !f, %b: !f) -> !f {
    %0 = call @sum(%a, %b) : (!f, !f) -> !f
    %1 = call @square(%0) : (!f) -> !f
    return %1 : !f
  }
}

// -----
// CHECK-LABEL: @array
// CHECK: modarith.alloca 1 of {{.*}} in !modarith.ptr<!mont.limbs<#mont>, bound = [
// CHECK-NOT: mont.fold
// CHECK: return
!f = !modarith.elem<101>
module attributes {modarith.representation = #mont.system<p = 101, radix = 52, limbs = 1>} {
  func.func @array(%a: !f, %b: !f) -> !f {
    %p = modarith.alloca 1 of !f
    %0 = modarith.add %a, %b : !f
    modarith.store %0, %p : !f
    %1 = modarith.load %p : !f
    %2 = modarith.square %1 : !f
    return %2 : !f
  }

  // CHECK-LABEL: @callers_memory(%arg0: !modarith.ptr<!mont.limbs<#mont>>)
  // CHECK: mont.fold
  func.func @callers_memory(%p: !modarith.ptr) {
    %a = modarith.load %p : !f
    %0 = modarith.scale %a by 3 : !f
    modarith.store %0, %p : !f
    return
  }
}

// -----
// 512 p is all that a fold takes, so the second sum of products cannot stay wide, even across a call.
// CHECK-LABEL: private @large({{.*}}) -> {{\(?}}!mont.limbs
// CHECK: modarith.scale {{.*}} : !mont.wide
// CHECK: mont.redc
// CHECK: modarith.scale {{.*}} : !mont.limbs
// CHECK-LABEL: @taken_back
// CHECK-NOT: !mont.wide
// CHECK: return
!f = !modarith.elem<1125899906842597>
module attributes {modarith.representation = #mont.system<p = 1125899906842597, radix = 52, limbs = 1>} {
  func.func private @large(%a: !f) -> !f {
    %0 = modarith.square %a : !f
    %1 = modarith.scale %0 by 64 : !f
    %2 = modarith.scale %1 by 64 : !f
    return %2 : !f
  }
  func.func @taken_back(%a: !f, %b: !f) -> !f {
    %0 = call @large(%a) : (!f) -> !f
    %1 = call @large(%b) : (!f) -> !f
    %2 = modarith.add %0, %1 : !f
    return %2 : !f
  }
}
