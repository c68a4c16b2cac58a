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

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{cannot add products of 'i64' and 'i64' to 'i64' with the s64 multiplier}}
  %0 = limb.muladd s64 %a, %a, %a : tensor<2xi64>, tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xf64>) {
  // expected-error @below {{cannot add products of 'f64' and 'f64' to 'f64' with the wrap multiplier}}
  %0 = limb.muladd wrap %a, %a, %a : tensor<2xf64>, tensor<2xf64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{cannot add products of 'i64' and 'i32' to 'i64' with the u32 multiplier}}
  %0 = limb.matvec u32 %a, %a {matrix = dense<1> : tensor<1x1xi32>} : tensor<1xi64>, tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>, %v: vector<1xi64>) {
  // expected-error @below {{needs a packed sum for packed operands}}
  %0 = limb.matvec wrap %a, %v {matrix = dense<1> : tensor<1x1xi64>} : tensor<1xi64>, vector<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>, %b: tensor<3xi64>) {
  // expected-error @below {{needs operands shaped like 'tensor<2xi64>', not 'tensor<3xi64>'}}
  %0 = limb.muladd wrap %a, %b, %b : tensor<2xi64>, tensor<3xi64>
  return
}

// -----
func.func @f(%v: vector<2xi128>) {
  // expected-error @below {{must be array of i32, i64, i128 or f64, but got 'vector<2xi128>'}}
  %0 = limb.subtract_once %v, %v : vector<2xi128>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{has no multiplier for 64 bits of 'i64'}}
  %0:2 = limb.toeplitz %a, %a, %a word 64 run 1 : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{has no multiplier for 40 bits of 'i64'}}
  %0:2 = limb.toeplitz %a, %a, %a word 40 run 1 : tensor<2xi64>
  return
}

// -----
func.func @f(%v: vector<2xi64>) {
  // expected-error @below {{cannot be symmetric when packed}}
  %0:2 = limb.toeplitz %v, %v, %v word 52 run 1 {symmetric} : vector<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xf64>) {
  // expected-error @below {{needs integers}}
  %0 = limb.subtract_once %a, %a : tensor<2xf64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{index -2 is outside [-1, 2)}}
  %0 = limb.gather %a [-2] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{must be array of f64}}
  %0 = limb.round %a : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{whose maximum value is 52}}
  %0 = limb.carry %a radix 53 : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{whose maximum value is 64}}
  %0 = limb.repack %a radix 32 to 65 offset 0 : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{needs an odd modulus as long as the result, and a longer input}}
  %0 = limb.redc %a radix 52 mod [6] : tensor<2xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{needs an odd modulus as long as the result, and a longer input}}
  %0 = limb.redc %a radix 52 mod [7] : tensor<1xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<3xi64>) {
  // expected-error @below {{digit -4294967296 of the modulus does not fit a multiplier of 32 bits}}
  %0 = limb.redc %a radix 29 mod [7, -4294967296] : tensor<3xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<3xi64>) {
  // expected-error @below {{digit 4503599627370496 of the modulus does not fit a multiplier of 52 bits}}
  %0 = limb.redc %a radix 52 mod [7, 4503599627370496] : tensor<3xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<3xi64>) {
  // expected-error @below {{the modulus is as long as the operands, or half as long}}
  %0 = limb.sub_mod %a, %a mod [7] : tensor<3xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{the modulus is odd and as long as the operands}}
  %0 = limb.mont_mul %a, %a mod [6] : tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{the modulus is odd and as long as the operand}}
  %0 = limb.mont_square %a mod [7] : tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<10xi64>) {
  // expected-error @below {{the operand has at most nine words}}
  %0 = limb.mont_square %a mod [1, 1, 1, 1, 1, 1, 1, 1, 1, 1] : tensor<10xi64>
  return
}

// -----
func.func @f(%a: tensor<3xi64>) {
  // expected-error @below {{the modulus is odd, as long as the result and half as long as the input}}
  %0 = limb.mont_reduce %a mod [7] : tensor<3xi64> -> tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{`worth` has from one word to as many as the operands}}
  %0 = limb.add_wrap %a, %a worth [1, 1] : tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{the result has one word more than the input}}
  %0 = limb.scale_words %a by 3 : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{whose value is positive}}
  %0 = limb.scale_words %a by 0 : tensor<2xi64> -> tensor<3xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{the result is twice as long as the operands}}
  %0 = limb.mul_words %a, %a : tensor<2xi64> -> tensor<3xi64>
  return
}

// -----
func.func @f(%a: tensor<10xi64>) {
  // expected-error @below {{the result is twice as long as the input, which has at most nine words}}
  %0 = limb.square_words %a : tensor<10xi64> -> tensor<20xi64>
  return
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

// -----
func.func @f() {
  // expected-error @below {{needs rows of type 'tensor<2xi64>', not 'tensor<2x3xi64>'}}
  %0 = limb.table tensor<2xi64> {values = dense<1> : tensor<2x3xi64>} : !modarith.ptr
  return
}

// -----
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

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{step 0 must name words below 2: the same one twice for add, and otherwise two}}
  %0 = limb.steps %a [add(0, 1, 3)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{step 0: carry cannot take 64}}
  %0 = limb.steps %a [carry(1, 0, 64)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{step 0: s32 cannot take 2147483648}}
  %0 = limb.steps %a [s32(1, 0, 2147483648)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{step 0: hi52 cannot take -4503599627370496}}
  %0 = limb.steps %a [hi52(1, 0, -4503599627370496)] : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<2xi64>) {
  // expected-error @below {{needs four integers for each step}}
  %0 = "limb.steps"(%a) <{code = array<i64: 0, 0, 0>}> : (tensor<2xi64>) -> tensor<2xi64>
  return
}

// -----
func.func @f(%acc: vector<1xi64>, %a: tensor<1xi64>) {
  // expected-error @below {{needs a packed second factor for a packed sum}}
  %0 = limb.mac wrap %acc, %a, %a {pattern = dense<0> : tensor<1x1xi32>} : vector<1xi64>, tensor<1xi64>, tensor<1xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi64>) {
  // expected-error @below {{needs its words listed, not a resource}}
  %0 = limb.matvec wrap %a, %a {matrix = dense_resource<blob> : tensor<1x1xi64>} : tensor<1xi64>, tensor<1xi64>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs its words listed, not a resource}}
  %0 = limb.table tensor<1xi64> {values = dense_resource<blob> : tensor<1x1xi64>} : !modarith.ptr
  return
}

// -----
func.func @f() {
  // expected-error @below {{gives a !modarith.ptr, not 'i64'}}
  %0 = limb.table tensor<1xi64> {values = dense<1> : tensor<1x1xi64>} : i64
  return
}

// -----
func.func @f(%a: tensor<?xi64>) {
  // expected-error @below {{must be unpacked array of i64, but got 'tensor<?xi64>'}}
  %0 = limb.steps %a [] : tensor<?xi64> -> tensor<?xi64>
  return
}

// -----
func.func @f(%a: tensor<0xf64>) {
  // expected-error @below {{must be unpacked array of f64, but got 'tensor<0xf64>'}}
  %0 = limb.lost_sum %a, %a, %a {left = dense<> : tensor<0x0xf64>, right = dense<> : tensor<0x0xf64>}
      : tensor<0xf64>, tensor<0xf64>
  return
}

// -----
func.func @f(%a: tensor<3xi32>) {
  // expected-error @below {{or of one or two i32}}
  %0 = limb.add_words %a, %a : tensor<3xi32>
  return
}

// -----
func.func @f(%a: tensor<2xi32>) {
  // expected-error @below {{the modulus is as long as the operands}}
  %0 = limb.add_mod %a, %a mod [7, 1] : tensor<2xi32>
  return
}

// -----
func.func @f(%a: tensor<1xi32>) {
  // expected-error @below {{the modulus is odd and as long as the operands}}
  %0 = limb.mont_mul %a, %a mod [4294967311] : tensor<1xi32>
  return
}

// -----
func.func @f(%a: tensor<1xi32>) {
  // expected-error @below {{requires the same element type}}
  %0 = limb.mul_words %a, %a : tensor<1xi32> -> tensor<2xi64>
  return
}

// -----
func.func @f(%a: tensor<1xi32>) {
  // expected-error @below {{needs words of 64 or 128 bits}}
  %0 = limb.subtract_once %a, %a : tensor<1xi32>
  return
}

// -----
func.func @f(%a: tensor<1xi32>) {
  // expected-error @below {{cannot add products of 'i32' and 'i32' to 'i32'}}
  %0 = limb.muladd wrap %a, %a, %a : tensor<1xi32>, tensor<1xi32>
  return
}
