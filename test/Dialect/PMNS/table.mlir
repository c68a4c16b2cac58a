// RUN: pmns-opt --pmns-plan --split-input-file --verify-diagnostics %s | FileCheck %s

#pmns = #pmns.system<p = 2305843009213693951, gamma = 2147483648, E = [-2, 0, 1], G = [[-2147483648, 1], [-1, 1073741824]], phi_bits = 0, split_bits = 31, wrap = table>
!f = !modarith.elem<2305843009213693951>
module attributes {modarith.representation = #pmns} {
  // CHECK-LABEL: func @alone
  // CHECK-NEXT: pmns.table_mul
  // CHECK-NEXT: return
  func.func @alone(%a: !f, %b: !f) -> !f {
    %r = modarith.mul %a, %b : !f
    return %r : !f
  }

  // CHECK-LABEL: func @added
  // CHECK-COUNT-2: pmns.digit_mul
  // CHECK-NEXT: modarith.sub {{.*}} !pmns.digits
  // CHECK-NEXT: pmns.table_reduce
  // CHECK-NEXT: return
  func.func @added(%a: !f, %b: !f, %c: !f) -> !f {
    %ab = modarith.mul %a, %b : !f
    %bc = modarith.mul %b, %c : !f
    %r = modarith.sub %ab, %bc : !f
    return %r : !f
  }
}

// -----

#pmns = #pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>
func.func @no_table(%a: !pmns.poly<#pmns>) {
  // expected-error @below {{the system has `wrap = table`}}
  %d = pmns.digit_mul %a, %a : !pmns.poly<#pmns> -> !pmns.digits<#pmns>
  return
}
