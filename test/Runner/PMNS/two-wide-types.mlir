// With a table, a conversion and a product are reduced from different wide types, so their sum must wait for both.
// RUN: pmns-opt %s --pmns-plan --interpret='against=%s trials=8' | FileCheck %s

!f = !modarith.elem<2174353970712491>
#s = #pmns.system<p = 2174353970712491, gamma = 67108864, E = [1351510, -2308066, 1],
    G = [[67108864, -1], [675755, 32400399]], phi_bits = 0, split_bits = 28, wrap = table, delta = 846>
module attributes {modarith.representation = #s} {

// CHECK: @sum: 8 calls
// CHECK: modarith.add {{.*}} : !pmns.poly
func.func @sum(%x: !modarith.secret<51>, %a: !f, %b: !f) -> !f {
  %0 = modarith.encode %x : !modarith.secret<51> -> !f
  %1 = modarith.mul %a, %b : !f
  %2 = modarith.add %0, %1 : !f
  return %2 : !f
}
}
