// RUN: pmns-opt %s --split-input-file --verify-diagnostics

func.func @short(%a: tensor<2xi64>) {
  // expected-error @below {{a result at least as long as the input}}
  %0 = limb.steps %a [] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
func.func @kind(%a: tensor<2xi64>) {
  // expected-error @below {{step 0 is of no known kind}}
  %0 = limb.steps %a [divide(0, 1, 3)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @word(%a: tensor<2xi64>) {
  // expected-error @below {{step 1 must name words below 2}}
  %0 = limb.steps %a [carry(1, 0, 29), carry(2, 1, 29)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @amount(%a: tensor<2xi64>) {
  // expected-error @below {{step 0: shift cannot take 3}}
  %0 = limb.steps %a [shift(0, 1, 3)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @number(%a: tensor<2xi64>) {
  // expected-error @below {{a number in a step has more than 64 bits}}
  %0 = limb.steps %a [add(0, 0, 18446744073709551616)] : tensor<2xi64> -> tensor<2xi64>
  return
}
