// The ops for arrays, on elements, on their coefficients, encoded, and lowered.
// RUN: pmns-opt %s --interpret='calls trials=1 lanes=4' -o /dev/null | FileCheck %s
// RUN: pmns-opt %s --split-extensions --mont-plan --interpret='calls trials=1 lanes=4 through=word target=avx2' -o /dev/null | FileCheck %s

!f = !modarith.elem<103>
!g = !modarith.elem<103, degree = 2, nonresidue = 102>
module attributes {modarith.representation = #mont.system<p = 103, radix = 28, limbs = 1>} {

func.func private @counting() -> !f {
  %a = modarith.constant 10 : !f
  %b = modarith.constant 11 : !f
  %c = modarith.constant 12 : !f
  %d = modarith.constant 13 : !f
  %0 = modarith.merge_lanes %a, %b, %c, %d : !f
  return %0 : !f
}

// CHECK: @shuffle() = 26|10|20|10{{$}}
func.func @shuffle() -> !f {
  %a = call @counting() : () -> !f
  %b = modarith.add %a, %a : !f
  %0 = modarith.shuffle %a, %b [7, 0, 4, 0] : !f
  return %0 : !f
}

// Row 2 is written twice, and row 1 from the first lane alone.
// CHECK: @rows() = 11|20|13|12, {{13(\|13)*$}}
func.func @rows() -> (!f, !f) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c7 = arith.constant 7 : i64
  %a = call @counting() : () -> !f
  %b = modarith.add %a, %a : !f
  %space = modarith.alloca 2 of !f
  modarith.store_rows %a, %space[%c2, %c0, %c7, %c2] : !f
  modarith.store_rows %b, %space[%c1] : !f
  %0 = modarith.load_rows %space[%c0, %c1, %c2, %c7] : !f
  %1 = modarith.load_rows %space[%c2] : !f
  return %0, %1 : !f, !f
}

// CHECK: @extension() = 13|12|10|10, 26|24|20|20{{$}}
func.func @extension() -> (!f, !f) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c64 = arith.constant 64 : i64
  %a = call @counting() : () -> !f
  %b = modarith.add %a, %a : !f
  %x = modarith.from_coefficients %a, %b : (!f, !f) -> !g
  %bytes = modarith.alloca 4 of !modarith.secret<32>
  %space = modarith.carve %bytes at %c64 in !modarith.ptr<!g>
  modarith.store_rows %x, %space[%c3, %c2, %c1, %c0] : !g in !modarith.ptr<!g>
  %y = modarith.load_rows %space[%c0, %c1, %c2, %c3] : !g in !modarith.ptr<!g>
  %z = modarith.shuffle %y, %x [0, 1, 4, 3] : !g
  %0 = modarith.coefficient %z[0] : !g -> !f
  %1 = modarith.coefficient %z[1] : !g -> !f
  return %0, %1 : !f, !f
}

// They are little-endian, unsigned, and need no alignment.
// CHECK: @public_integers() = 254, 65278, 2264923902, -2{{$}}
func.func @public_integers() -> (i64, i64, i64, i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %c9 = arith.constant 9 : i64
  %minus = arith.constant -2 : i64
  %long = arith.constant 0x1186 : i64
  %bytes = modarith.alloca 1 of !modarith.secret<32>
  %at1 = modarith.carve %bytes at %c1
  %at2 = modarith.carve %at1 at %c1
  %at4 = modarith.carve %bytes at %c4
  %at9 = modarith.carve %bytes at %c9
  modarith.store_public %minus, 8 at %at9
  modarith.store_public %minus, 4 at %at1
  modarith.store_public %minus, 2 at %at2
  modarith.store_public %long, 1 at %at4
  modarith.prefetch %at1
  %0 = modarith.load_public 1 at %at1
  %1 = modarith.load_public 2 at %at1
  %2 = modarith.load_public 4 at %at1
  %3 = modarith.load_public 8 at %at9
  return %0, %1, %2, %3 : i64, i64, i64, i64
}
}
