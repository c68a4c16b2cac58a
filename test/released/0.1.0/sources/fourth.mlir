!f = !modarith.elem<2305843009213693951>
func.func private @twice(%a: !f) -> !f {
  %r = modarith.add %a, %a : !f
  return %r : !f
}
// 2 a^4 if a is odd, and b otherwise
func.func @fourth(%a: !f, %b: !f) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %power = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a) -> (!f) : i64 {
    %square = modarith.mul %x, %x : !f
    scf.yield %square : !f
  }
  %doubled = func.call @twice(%power) : (!f) -> !f
  %integer = modarith.decode %a : !f -> !modarith.secret<61>
  %odd = modarith.bits %integer from 0 : !modarith.secret<61> -> !modarith.secret<1>
  %r = modarith.select %odd, %doubled, %b : !modarith.secret<1>, !f
  return %r : !f
}
