// What each op on doubles gives, directly and after limb-to-word.
// The expected values come from Python's integers and fractions.
// RUN: pmns-opt %s -o /dev/null --interpret | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx2' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx2 lanes=4' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=avx512 lanes=8' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='through=word target=aarch64 lanes=2' | FileCheck %s
// RUN: pmns-opt %s -o /dev/null --interpret='function=round rounding=up' | FileCheck %s --check-prefix=ROUND
// RUN: pmns-opt %s -o /dev/null --interpret='function=round rounding=down' | FileCheck %s --check-prefix=ROUND

!x2 = tensor<2xf64>
!x3 = tensor<3xf64>

// The product is not rounded before it is added: (2^53 - 1)^2 = 2^106 - 2^54 + 1.
// CHECK: @fma() = [1, 2.75]{{$}}
func.func @fma() -> !x2 {
  %acc = arith.constant dense<[-8.112963841460666e+31, 0.5]> : !x2
  %a = arith.constant dense<[9007199254740991.0, -1.5]> : !x2
  %0 = limb.muladd fma %acc, %a, %a : !x2, !x2
  return %0 : !x2
}

// CHECK: @matvec() = [100.5, 179, 301]{{$}}
func.func @matvec() -> !x3 {
  %acc = arith.constant dense<[100.0, 200.0, 300.0]> : !x3
  %a = arith.constant dense<[2.0, -3.0]> : !x2
  %0 = limb.matvec fma %acc, %a {matrix = dense<[[1.0, 0.0, -1.0], [0.5, 7.0, -1.0]]> : tensor<2x3xf64>} : !x3, !x2
  return %0 : !x3
}

// Ties go to the even integer, and the double just below 1/2 does not go up.
// CHECK: @round() = [0, 2, -2, 0, 4503599627370496, 4503599627370497]{{$}}
// ROUND: @round() = [0, 2, -2, 0, 4503599627370496, 4503599627370497]{{$}}
func.func @round() -> tensor<6xf64> {
  %a = arith.constant dense<[0.5, 1.5, -2.5, 0.49999999999999994, 4503599627370495.5, 4503599627370497.0]> : tensor<6xf64>
  %0 = limb.round %a : tensor<6xf64>
  return %0 : tensor<6xf64>
}

// The high parts start at 3 2^99, so their last place is 2^48. The parts sum to that and the product.
// CHECK: @split_mac() = [7.9228162514262649e+28, -1.9807040628565803e+28, -9.9035203142833237e+27],
// CHECK-SAME: [5, -211106232532978, -70368744177667]{{$}}
func.func @split_mac() -> (!x3, !x3) {
  %high = arith.constant dense<[1.901475900342344e+30, 1.901475900342344e+30, 1.901475900342344e+30]> : !x3
  %low = arith.constant dense<[0.0, 0.0, 0.0]> : !x3
  %a = arith.constant dense<[281474976710655.0, -140737488355331.0]> : !x2
  %b = arith.constant dense<[281474976710651.0, 70368744177665.0]> : !x2
  %0:2 = limb.split_mac %high, %low, %a, %b {pattern = dense<[[0, 1, -1], [-1, 0, 1]]> : tensor<2x3xi32>}
      : !x3, !x2, !x2
  %1 = arith.subf %0#0, %high : !x3
  return %1, %0#1 : !x3, !x3
}

// (2^52 + 3) 1.25 ends in .75 and is rounded up. (2^52 + 1) (-1.25) ends in .25 and is rounded towards zero.
// CHECK: @lost_sum() = [9.75, 19.75]{{$}}
func.func @lost_sum() -> !x2 {
  %acc = arith.constant dense<[10.0, 20.0]> : !x2
  %a = arith.constant dense<[1.0]> : tensor<1xf64>
  %b = arith.constant dense<[0.25]> : tensor<1xf64>
  %0 = limb.lost_sum %acc, %a, %b {left = dense<[[4503599627370498.0, 4503599627370496.0]]> : tensor<1x2xf64>,
      right = dense<[[1.0, -1.5]]> : tensor<1x2xf64>} : !x2, tensor<1xf64>
  return %0 : !x2
}
