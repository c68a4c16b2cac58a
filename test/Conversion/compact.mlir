// RUN: pmns-opt %s --split-input-file --paff-to-limb=packed --verify-diagnostics | FileCheck %s

// Reduced coefficients are below 4p, and only those below 2p fit 32 bits.
!e = !paff.poly<#paff.system<p = 2013265921, degree = 4, nonresidue = 11, word = 52, socle = 4, reduce = end>>
module attributes {modarith.compact} {
// CHECK-LABEL: func @callers_memory
// CHECK: modarith.advance {{.*}} of tensor<4xi32>
// CHECK: modarith.load {{.*}} : tensor<4xi32>
// CHECK: modarith.alloca 1 of vector<4xi64>
// CHECK: modarith.store {{.*}} : vector<4xi64>
// CHECK: arith.constant dense<4026531842>
// CHECK-NEXT: limb.subtract_once
// CHECK-NOT: limb.subtract_once
// CHECK: modarith.store {{.*}} : tensor<4xi32>
func.func @callers_memory(%base: !modarith.ptr<!e>, %i: i64) {
  %place = modarith.advance %base by %i of !e in !modarith.ptr<!e>
  %a = modarith.load %place : !e in !modarith.ptr<!e>
  %own = modarith.alloca 1 of !e in !modarith.ptr<!e>
  modarith.store %a, %own : !e in !modarith.ptr<!e>
  modarith.store %a, %base : !e in !modarith.ptr<!e>
  return
}
}

// -----
!e = !paff.poly<#paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>>
!loose = !modarith.ptr<!e, bound = [1099511627776, 0]>
module attributes {modarith.compact} {
func.func @f(%base: !loose) {
  // expected-error @below {{uses compact memory, which holds only reduced elements, but has a bound}}
  %a = modarith.load %base : !e in !loose
  return
}
}
