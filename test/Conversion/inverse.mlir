// RUN: pmns-opt %s --limb-to-word='target=avx2 lanes=4' --split-input-file --verify-diagnostics | FileCheck %s

// 31 bits need 72 divsteps: three batches of 30 in vectors, or two of 60 in scalar words.
// CHECK-LABEL: func @apart
// CHECK: %[[BATCHES:.*]] = arith.constant 3 : i64
// CHECK-NOT: word.extract
// CHECK: scf.for %{{.*}} to %[[BATCHES]]
// CHECK-NOT: i128
// CHECK: word.mul_wide signed {{.*}} -> vector<4xi64>
func.func @apart(%a: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.inverse %a mod [1073741823, 1] : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// CHECK-LABEL: func @uniform
// CHECK: %[[BATCHES:.*]] = arith.constant 2 : i64
// CHECK-COUNT-2: word.extract
// CHECK: scf.for %{{.*}} to %[[BATCHES]]
// CHECK: word.mul_wide signed {{.*}} : i64 -> i128
// CHECK-COUNT-2: word.broadcast
func.func @uniform(%a: tensor<2xi64>) -> tensor<2xi64> {
  %0 = limb.inverse uniform %a mod [1073741823, 1] : tensor<2xi64>
  return %0 : tensor<2xi64>
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{the modulus is odd and as long as the operand}}
  %0 = limb.inverse %a mod [6, 1] : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{the modulus has digits of 30 bits}}
  %0 = limb.inverse %a mod [1073741825] : tensor<1xi64>
  return
}
