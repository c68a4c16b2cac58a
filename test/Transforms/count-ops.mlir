// RUN: pmns-opt %s --count-ops | FileCheck %s

!f = !modarith.elem<101>

func.func private @squarings(%a: !f, %count: i64) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%v = %a) -> (!f) : i64 {
    %w = modarith.square %v : !f
    scf.yield %w : !f
  }
  return %r : !f
}

// CHECK: @triangle({{.*}}exact = true{{.*}}func.call = 10 : i64{{.*}}modarith.square = 45 : i64
func.func @triangle(%a: !f) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c10 = arith.constant 10 : i64
  %r = scf.for %i = %c0 to %c10 step %c1 iter_args(%v = %a) -> (!f) : i64 {
    %w = func.call @squarings(%v, %i) : (!f, i64) -> !f
    scf.yield %w : !f
  }
  return %r : !f
}

// CHECK: @varies({{.*}}exact = false
func.func @varies(%a: !f, %s: !modarith.secret<8>) -> !f {
  %count = modarith.declassify %s : !modarith.secret<8>
  %r = func.call @squarings(%a, %count) : (!f, i64) -> !f
  return %r : !f
}
