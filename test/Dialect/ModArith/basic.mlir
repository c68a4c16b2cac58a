// Every op, type and attribute, written as it is printed. So each form must give this very text again.
// RUN: sed '1,/^$/d' %s > %t
// RUN: pmns-opt %s | pmns-opt | sed '$d' | diff - %t
// RUN: pmns-opt %s --mlir-print-op-generic | pmns-opt | sed '$d' | diff - %t
// RUN: pmns-opt %s --emit-bytecode | pmns-opt | sed '$d' | diff - %t

!fe = !modarith.elem<115792089237316195423570985008687907853269984665640564039457584007913129639747>
!fe1 = !modarith.elem<101, degree = 2, nonresidue = 2>
!fe2 = !modarith.elem<101>
#mont = #mont.system<p = 101, radix = 52, limbs = 1>
module attributes {modarith.karatsuba = 4 : i64, modarith.representation = #mont} {
  func.func @field(%arg0: !fe, %arg1: !modarith.secret<256>) -> !modarith.secret<256> {
    %0 = modarith.constant  115792089237316195423570985008687907853269984665640564039457584007913129639746 : !fe
    %1 = modarith.encode %arg1 : !modarith.secret<256> -> !fe
    %2 = modarith.add %arg0, %0 : !fe
    %3 = modarith.sub %2, %1 : !fe
    %4 = modarith.neg %3 : !fe
    %5 = modarith.scale %4 by -2147483648 : !fe
    %6 = modarith.mul %5, %arg0 : !fe
    %7 = modarith.square %6 : !fe
    %8 = modarith.randomize %7, %arg1 : !fe, !modarith.secret<256>
    %9 = modarith.decode %8 : !fe -> !modarith.secret<256>
    return %9 : !modarith.secret<256>
  }
  func.func @extension(%arg0: !fe1, %arg1: !modarith.ptr, %arg2: i64, %arg3: i64, %arg4: i64) {
    %0 = modarith.coefficient %arg0[0] : !fe1 -> !fe2
    %1 = modarith.coefficient %arg0[1] : !fe1 -> !fe2
    %2 = modarith.from_coefficients %1, %0 : (!fe2, !fe2) -> !fe1
    %3 = modarith.frobenius %2 power 3 : !fe1
    %4 = modarith.mul_base %3, %arg0 : !fe1
    %5 = modarith.decode %4 : !fe1 -> !modarith.secret<39>
    %6 = modarith.read_digits %arg4 at %arg1, %arg2, %arg3 for !fe1 : !modarith.secret<39>
    return
  }
  func.func @secrets(%arg0: !modarith.secret<8>, %arg1: !modarith.secret<8>) {
    %0 = modarith.constant  255 : !modarith.secret<8>
    %1 = modarith.and %arg0, %0 : !modarith.secret<8>
    %2 = modarith.or %1, %arg1 : !modarith.secret<8>
    %3 = modarith.xor %2, %arg1 : !modarith.secret<8>
    %4 = modarith.int_add %3, %arg1 : !modarith.secret<8>
    %5 = modarith.int_sub %4, %arg1 : !modarith.secret<8>
    %6 = modarith.int_mul %5, %arg1 : !modarith.secret<8>
    %7 = modarith.int_inverse %6 mod  251 : !modarith.secret<8>
    %8 = modarith.int_inverse %7 mod  251 {modarith.uniform} : !modarith.secret<8>
    %9 = modarith.bits %8 from 7 : !modarith.secret<8> -> !modarith.secret<1>
    %10 = modarith.bits %8 from -3 : !modarith.secret<8> -> !modarith.secret<65536>
    %11 = modarith.is_zero %8 : !modarith.secret<8> -> !modarith.secret<1>
    %12 = modarith.declassify %8 : !modarith.secret<8>
    return
  }
  func.func @choices(%arg0: i64, %arg1: !fe2, %arg2: !fe2) -> i64 {
    %0 = modarith.from_mask %arg0 : !modarith.secret<1>
    %1 = modarith.select %0, %arg1, %arg2 : !modarith.secret<1>, !fe2
    %first, %second = modarith.swap %0, %1, %arg2 : !modarith.secret<1>, !fe2
    %2 = modarith.merge_lanes %first, %second, %arg1 : !fe2
    %3 = modarith.spread_lane %2[2] : !fe2
    %4 = modarith.to_mask %0 : !modarith.secret<1>
    return %4 : i64
  }
  func.func @memory(%arg0: i64, %arg1: !modarith.secret<8>) {
    %0 = modarith.table  [0, 1, 100] of !fe2 in !modarith.ptr<!fe2>
    %1 = modarith.lookup %0[%arg1] among 3 : !modarith.secret<8> -> !fe2 in !modarith.ptr<!fe2>
    %2 = modarith.public_entry [4, -1, 2147483647][%arg0]
    %3 = modarith.alloca 4 of !fe2
    %4 = modarith.advance %3 by %2 of !fe2
    modarith.store %1, %4 : !fe2
    %5 = modarith.load %4 : !fe2
    %6 = modarith.lookup %3[%arg1] among 2 {stride = 2 : i64} : !modarith.secret<8> -> !fe2
    %7 = modarith.alloca 2 of !modarith.secret<8> in !modarith.ptr<!modarith.secret<8>>
    return
  }
  func.func @bytes(%arg0: !modarith.ptr, %arg1: i64, %arg2: i64) {
    %0 = modarith.read 1 at %arg0, %arg1, %arg2 : !modarith.secret<8>
    %1 = modarith.read 5 at %arg0, %arg1, %arg2 {little} : !modarith.secret<40>
    %2 = modarith.advance %arg0 by %arg1 of i8
    modarith.write %0, 1 at %2, %arg1, %arg2 {little} : !modarith.secret<8>
    modarith.write %1, 5 at %2, %arg1, %arg2 : !modarith.secret<40>
    return
  }
  func.func @arrays(%arg0: !modarith.ptr, %arg1: i64, %arg2: !modarith.secret<8>) {
    %0 = modarith.carve %arg0 at %arg1
    %1 = modarith.carve %0 at %arg1 in !modarith.ptr<!modarith.secret<8>>
    %2 = modarith.shuffle %arg2, %arg2 [0, 7, 2, 2] : !modarith.secret<8>
    modarith.store_rows %2, %1[%arg1, %arg1] : !modarith.secret<8> in !modarith.ptr<!modarith.secret<8>>
    %3 = modarith.load_rows %0[%arg1] : tensor<3xf64>
    %4 = modarith.load_public 4 at %arg0
    modarith.store_public %4, 8 at %0
    modarith.prefetch %1 in !modarith.ptr<!modarith.secret<8>>
    modarith.foreign_call "other.convert"(%0, %arg0, %4)
    return
  }
  func.func private @contracts(%arg0: !mont.limbs<#mont> {modarith.bound = #modarith<ints [400, 0, 400, 0]>}, %arg1: i64) {
    %0 = modarith.alloca 2 of !mont.limbs<#mont> in !modarith.ptr<!mont.limbs<#mont>, bound = [400, 0, 400, 0]>
    %1 = modarith.advance %0 by %arg1 of !mont.limbs<#mont> in !modarith.ptr<!mont.limbs<#mont>, bound = [400, 0, 400, 0]>
    modarith.store %arg0, %1 : !mont.limbs<#mont> in !modarith.ptr<!mont.limbs<#mont>, bound = [400, 0, 400, 0]>
    %2 = modarith.load %1 : !mont.limbs<#mont> in !modarith.ptr<!mont.limbs<#mont>, bound = [400, 0, 400, 0]>
    %3 = scf.for %arg2 = %arg1 to %arg1 step %arg1 iter_args(%arg3 = %2) -> (!mont.limbs<#mont>)  : i64 {
      scf.yield %arg3 : !mont.limbs<#mont>
    } {modarith.invariant = [#modarith<ints [400, 0, 400, 0]>]}
    return
  }
  func.func @lowered(%arg0: tensor<1xi64>, %arg1: tensor<3xf64>, %arg2: !modarith.ptr, %arg3: i64) {
    %0 = modarith.select %arg0, %arg1, %arg1 : tensor<1xi64>, tensor<3xf64>
    %1 = modarith.read 5 at %arg2, %arg3, %arg3 : tensor<2xi64>
    %2 = modarith.lookup %arg2[%arg0] among 2 : tensor<1xi64> -> vector<8xi64>
    return
  }
  func.func private @attributes() attributes {a.int = #modarith<int -18446744073709551617>, a.ints = #modarith<ints [18446744073709551616, -1, 0]>, a.none = #modarith<ints []>}
}
