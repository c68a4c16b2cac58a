// RUN: pmns-opt %s | pmns-opt | FileCheck %s

// A word with its top bit set is printed as a negative number, which must parse again.
// CHECK: mod [-5044313057631688021, -1, 7]
func.func @f(%a: tensor<3xi64>) {
  %0 = limb.add_mod %a, %a mod [13402431016077863595, -1, 7] : tensor<3xi64>
  return
}
