// RUN: pmns-opt --split-extensions --split-input-file --verify-diagnostics %s | FileCheck %s

!f = !modarith.elem<103>
!g = !modarith.elem<103, degree = 2, nonresidue = 102>
module attributes {modarith.representation = #mont.system<p = 103, radix = 64, limbs = 1>} {
  // CHECK-LABEL: func @karatsuba
  // CHECK-COUNT-3: modarith.mul
  // CHECK-NOT: modarith.mul
  // CHECK: return
  func.func @karatsuba(%a: !g, %b: !g) -> !g {
    %r = modarith.mul %a, %b : !g
    return %r : !g
  }

  // CHECK-LABEL: func @square
  // CHECK-COUNT-2: modarith.mul
  // CHECK-NOT: modarith.{{mul|square}}
  // CHECK: return
  func.func @square(%a: !g) -> !g {
    %r = modarith.square %a : !g
    return %r : !g
  }

  // CHECK-LABEL: func @conjugate
  // CHECK-SAME: (%[[LOW:[^:]*]]: !fe, %[[HIGH:[^:]*]]: !fe)
  // CHECK-NEXT: %[[MINUS:.*]] = modarith.neg %[[HIGH]]
  // CHECK-NEXT: return %[[LOW]], %[[MINUS]]
  func.func @conjugate(%a: !g) -> !g {
    %r = modarith.frobenius %a power 1 : !g
    return %r : !g
  }

  // CHECK-LABEL: func @exchanged
  // CHECK-SAME: (%[[LOW:[^:]*]]: !fe, %[[HIGH:[^:]*]]: !fe)
  // CHECK-NEXT: return %[[HIGH]], %[[LOW]]
  func.func @exchanged(%a: !g) -> !g {
    %low = modarith.coefficient %a[0] : !g -> !f
    %high = modarith.coefficient %a[1] : !g -> !f
    %r = modarith.from_coefficients %high, %low : (!f, !f) -> !g
    return %r : !g
  }

  // CHECK-LABEL: func @scan
  // CHECK: modarith.table [5, 0, 7, 0]
  // CHECK-COUNT-2: modarith.lookup {{.*}} among 2 {stride = 2 : i64}
  func.func @scan(%i: !modarith.secret<1>) -> !g {
    %table = modarith.table [5, 7] of !g in !modarith.ptr<!g>
    %r = modarith.lookup %table[%i] among 2 : !modarith.secret<1> -> !g in !modarith.ptr<!g>
    return %r : !g
  }
}

// -----

!g = !modarith.elem<103, degree = 2, nonresidue = 102>
module attributes {modarith.representation = #mont.system<p = 103, radix = 64, limbs = 1>, modarith.karatsuba = 0} {
  // CHECK-LABEL: func @schoolbook
  // CHECK-COUNT-4: modarith.mul
  func.func @schoolbook(%a: !g, %b: !g) -> !g {
    %r = modarith.mul %a, %b : !g
    return %r : !g
  }
}

// -----

// The top level takes three products in GF(p^2), of four each, and both calls share them.
!g = !modarith.elem<101, degree = 4, nonresidue = 2>
module attributes {modarith.representation = #mont.system<p = 101, radix = 64, limbs = 1>, modarith.karatsuba = 4} {
  // CHECK-LABEL: func @by_level
  // CHECK-COUNT-2: call @mul
  // CHECK: func private @mul
  // CHECK-COUNT-12: modarith.mul
  // CHECK-NOT: modarith.mul
  // CHECK: return
  func.func @by_level(%a: !g, %b: !g) -> !g {
    %ab = modarith.mul %a, %b : !g
    %r = modarith.mul %ab, %b : !g
    return %r : !g
  }
}

// -----

// expected-error @below {{modarith.karatsuba takes a degree or 0, not "always"}}
module attributes {modarith.karatsuba = "always"} {}

// -----
!g = !modarith.elem<103, degree = 2, nonresidue = 102>
module attributes {modarith.representation = #mont.system<p = 103, radix = 64, limbs = 1>} {
  func.func @randomize(%a: !g, %random: !modarith.secret<16>) {
    // expected-error @below {{needs a prime field}}
    %r = modarith.randomize %a, %random : !g, !modarith.secret<16>
    return
  }
}

// -----
// An element takes a row for each coefficient.
// CHECK-LABEL: func @rows
// CHECK: modarith.carve %arg0 at %arg1 in !modarith.ptr<[[BASE:!fe[0-9]*]]>
// CHECK-COUNT-2: modarith.load_rows {{.*}} : [[BASE]]
// CHECK-COUNT-2: modarith.shuffle {{.*}} [1, 2] : [[BASE]]
// CHECK-COUNT-2: modarith.store_rows {{.*}} : [[BASE]]
!g = !modarith.elem<103, degree = 2, nonresidue = 102>
module attributes {modarith.representation = #mont.system<p = 103, radix = 64, limbs = 1>} {
  func.func @rows(%p: !modarith.ptr, %i: i64, %j: i64) {
    %part = modarith.carve %p at %i in !modarith.ptr<!g>
    %0 = modarith.load_rows %part[%i, %j] : !g in !modarith.ptr<!g>
    %1 = modarith.shuffle %0, %0 [1, 2] : !g
    modarith.store_rows %1, %part[%j] : !g in !modarith.ptr<!g>
    return
  }
}
