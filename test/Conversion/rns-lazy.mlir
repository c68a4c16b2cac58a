// RUN: pmns-opt %s --rns-plan | FileCheck %s
// RUN: pmns-opt %s --rns-plan --rns-to-limb=packed | FileCheck %s --check-prefix=LIMB

!f = !modarith.elem<101>
module attributes {modarith.representation = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>} {
  // A factor's words must not be negative, and a sum of products needs nothing.
  // CHECK-LABEL: @difference
  // CHECK-NEXT: modarith.sub
  // CHECK-NEXT: rns.lift {{.*}} by 2
  // CHECK-NOT: rns.trim
  // CHECK: modarith.add {{.*}} !rns.wide
  // CHECK-NEXT: modarith.sub {{.*}} !rns.wide
  // CHECK-NEXT: rns.reduce
  // CHECK-NEXT: {{^ *}}return

  // The second product accumulates onto the first.
  // LIMB-LABEL: @difference
  // LIMB: %[[LOW:.*]] = limb.muladd lo52
  // LIMB-NEXT: %[[HIGH:.*]] = limb.muladd hi52
  // LIMB-NEXT: limb.muladd lo52 %[[LOW]]
  // LIMB-NEXT: limb.muladd hi52 %[[HIGH]]
  func.func @difference(%a: !f, %b: !f, %c: !f) -> !f {
    %d = modarith.sub %a, %b : !f
    %0 = modarith.mul %d, %c : !f
    %1 = modarith.mul %a, %b : !f
    %2 = modarith.mul %a, %c : !f
    %3 = modarith.add %0, %1 : !f
    %4 = modarith.sub %3, %2 : !f
    return %4 : !f
  }

  // The result is too large to return. Its second term joins the product, so one reduction serves.
  // CHECK-LABEL: @absorbed
  // CHECK-NOT: rns.reduce
  // CHECK: rns.mul %arg1, {{.*}}modarith.inserted
  // CHECK-NEXT: modarith.sub {{.*}} !rns.wide
  // CHECK-NEXT: rns.reduce
  // CHECK-NEXT: {{^ *}}return
  func.func @absorbed(%a: !f, %x: !f) -> !f {
    %0 = modarith.square %a : !f
    %1 = modarith.scale %x by 2 : !f
    %2 = modarith.sub %0, %1 : !f
    return %2 : !f
  }

  // Here the reduced square is needed too, so its reduction stays.
  // CHECK-LABEL: @shared
  // CHECK-COUNT-2: rns.reduce
  func.func @shared(%a: !f, %x: !f) -> (!f, !f) {
    %0 = modarith.square %a : !f
    %1 = modarith.sub %0, %x : !f
    return %0, %1 : !f, !f
  }
}
