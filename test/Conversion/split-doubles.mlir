// RUN: pmns-opt %s --limb-to-word="target=avx2 lanes=4" | FileCheck %s

// A term is two FMAs and two additions, and its function is spared LLVM's scheduler.
// CHECK-LABEL: @term
// CHECK-SAME: (%[[H:[^:]*]]: vector<4xf64>, %[[L:[^:]*]]: vector<4xf64>, %[[A:[^:]*]]: vector<4xf64>, %[[B:[^:]*]]:
// CHECK-SAME: passthrough = ["pmns-keep-order"]
// CHECK-NEXT: %[[U:.*]] = word.fma %[[A]], %[[B]], %[[H]]
// CHECK-NEXT: %[[STEP:.*]] = arith.subf %[[H]], %[[U]]
// CHECK-NEXT: %[[LOST:.*]] = word.fma %[[A]], %[[B]], %[[STEP]]
// CHECK-NEXT: %[[SUM:.*]] = arith.addf %[[L]], %[[LOST]]
// CHECK-NEXT: return %[[U]], %[[SUM]]
func.func @term(%h: tensor<1xf64>, %l: tensor<1xf64>, %a: tensor<1xf64>, %b: tensor<1xf64>)
    -> (tensor<1xf64>, tensor<1xf64>) {
  %0, %1 = limb.split_mac %h, %l, %a, %b {pattern = dense<0> : tensor<1x1xi32>}
      : tensor<1xf64>, tensor<1xf64>, tensor<1xf64>
  return %0, %1 : tensor<1xf64>, tensor<1xf64>
}
