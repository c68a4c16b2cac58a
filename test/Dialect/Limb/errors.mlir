// RUN: pmns-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{cannot add products of 'i64' and 'i64' to 'i64' with the fma multiplier}}
  %0 = limb.matvec fma %a, %a {matrix = dense<1> : tensor<2x2xi64>} : tensor<2xi64>, tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{needs a 2 by 2 matrix}}
  %0 = limb.matvec wrap %a, %a {matrix = dense<1> : tensor<3x2xi64>} : tensor<2xi64>, tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{index 2 is outside [-1, 2)}}
  %0 = limb.mac wrap %a, %a, %a {pattern = dense<2> : tensor<2x2xi32>} : tensor<2xi64>, tensor<2xi64>, tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{gives 1 words of its input's type}}
  %0 = limb.gather %a [0] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{has no multiplier for radix 40}}
  %0 = limb.redc %a radix 40 mod [7] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{the modulus is as long as the operands}}
  %0 = limb.add_mod %a, %a mod [7, 7, 7] : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{a digit of the modulus has more than 64 bits}}
  %0 = limb.add_mod %a, %a mod [18446744073709551617] : tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<4xi64>) {
  // expected-error @below {{needs a modulus nearer to a power of two}}
  %0 = limb.solinas_reduce %a bits 256 mod [7, 7] : tensor<4xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<4xi64>) {
  // expected-error @below {{needs more bits than the modulus has, in as few words as hold them}}
  %0 = limb.solinas_reduce %a bits 192 mod [-1, 7] : tensor<4xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<4xi64>) {
  // expected-error @below {{needs an odd modulus as long as the result, whose last word is not zero}}
  %0 = limb.solinas_reduce %a bits 256 mod [-1, 0] : tensor<4xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xf64>) {
  // expected-error @below {{index 2 is outside [-1, 2)}}
  %h, %l = limb.split_mac %a, %a, %a, %a {pattern = dense<[[0, 1], [2, -1]]> : tensor<2x2xi32>}
      : tensor<2xf64>, tensor<2xf64>, tensor<2xf64>
  return
}

// -----
func.func @f(%a: tensor<2xf64>) {
  // expected-error @below {{needs a 2 by 2 matrix, not 'tensor<1x2xf64>'}}
  %0 = limb.lost_sum %a, %a, %a {left = dense<1.0> : tensor<2x2xf64>, right = dense<1.0> : tensor<1x2xf64>}
      : tensor<2xf64>, tensor<2xf64>
  return
}
