// What each `arith` op gives. The expected values come from Python's integers.
// RUN: pmns-opt %s -o /dev/null --interpret | FileCheck %s

!v = vector<2xi64>

// Each width has a loop of its own. The operands are 5 - 2^(w - 1) and w - 1.
// CHECK: @bits_8() = -116, 126, -93, 5, -121, -126, -128, 1, -1{{$}}
func.func @bits_8() -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %a = arith.constant -123 : i8
  %b = arith.constant 7 : i8
  %addi = arith.addi %a, %b : i8
  %subi = arith.subi %a, %b : i8
  %muli = arith.muli %a, %b : i8
  %andi = arith.andi %a, %b : i8
  %ori = arith.ori %a, %b : i8
  %xori = arith.xori %a, %b : i8
  %shli = arith.shli %a, %b : i8
  %shrui = arith.shrui %a, %b : i8
  %shrsi = arith.shrsi %a, %b : i8
  return %addi, %subi, %muli, %andi, %ori, %xori, %shli, %shrui, %shrsi : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK: @bits_64() = -9223372036854775740, 9223372036854775750, -9223372036854775493, 5, -9223372036854775745,
// CHECK-SAME: -9223372036854775750, -9223372036854775808, 1, -1{{$}}
func.func @bits_64() -> (i64, i64, i64, i64, i64, i64, i64, i64, i64) {
  %a = arith.constant 0x8000000000000005 : i64
  %b = arith.constant 63 : i64
  %addi = arith.addi %a, %b : i64
  %subi = arith.subi %a, %b : i64
  %muli = arith.muli %a, %b : i64
  %andi = arith.andi %a, %b : i64
  %ori = arith.ori %a, %b : i64
  %xori = arith.xori %a, %b : i64
  %shli = arith.shli %a, %b : i64
  %shrui = arith.shrui %a, %b : i64
  %shrsi = arith.shrsi %a, %b : i64
  return %addi, %subi, %muli, %andi, %ori, %xori, %shli, %shrui, %shrsi : i64, i64, i64, i64, i64, i64, i64, i64, i64
}

// CHECK: @bits_128() = -170141183460469231731687303715884105596, 170141183460469231731687303715884105606,
// CHECK-SAME: -170141183460469231731687303715884105093, 5, -170141183460469231731687303715884105601,
// CHECK-SAME: -170141183460469231731687303715884105606, -170141183460469231731687303715884105728, 1, -1{{$}}
func.func @bits_128() -> (i128, i128, i128, i128, i128, i128, i128, i128, i128) {
  %a = arith.constant 0x80000000000000000000000000000005 : i128
  %b = arith.constant 127 : i128
  %addi = arith.addi %a, %b : i128
  %subi = arith.subi %a, %b : i128
  %muli = arith.muli %a, %b : i128
  %andi = arith.andi %a, %b : i128
  %ori = arith.ori %a, %b : i128
  %xori = arith.xori %a, %b : i128
  %shli = arith.shli %a, %b : i128
  %shrui = arith.shrui %a, %b : i128
  %shrsi = arith.shrsi %a, %b : i128
  return %addi, %subi, %muli, %andi, %ori, %xori, %shli, %shrui, %shrsi : i128, i128, i128, i128, i128, i128, i128, i128, i128
}

// CHECK: @bits_192() = -3138550867693340381917894711603833208051177722232017256252,
// CHECK-SAME: 3138550867693340381917894711603833208051177722232017256262,
// CHECK-SAME: -3138550867693340381917894711603833208051177722232017255493, 5,
// CHECK-SAME: -3138550867693340381917894711603833208051177722232017256257,
// CHECK-SAME: -3138550867693340381917894711603833208051177722232017256262,
// CHECK-SAME: -3138550867693340381917894711603833208051177722232017256448, 1, -1{{$}}
func.func @bits_192() -> (i192, i192, i192, i192, i192, i192, i192, i192, i192) {
  %a = arith.constant 0x800000000000000000000000000000000000000000000005 : i192
  %b = arith.constant 191 : i192
  %addi = arith.addi %a, %b : i192
  %subi = arith.subi %a, %b : i192
  %muli = arith.muli %a, %b : i192
  %andi = arith.andi %a, %b : i192
  %ori = arith.ori %a, %b : i192
  %xori = arith.xori %a, %b : i192
  %shli = arith.shli %a, %b : i192
  %shrui = arith.shrui %a, %b : i192
  %shrsi = arith.shrsi %a, %b : i192
  return %addi, %subi, %muli, %andi, %ori, %xori, %shli, %shrui, %shrsi : i192, i192, i192, i192, i192, i192, i192, i192, i192
}

// -7 is 249 to an unsigned op.
// CHECK: @signs() = 2, -7, -7, 2, 124, 1, 125, -3, -1, -3, -4{{$}}
func.func @signs() -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %minui = arith.minui %a, %b : i8
  %minsi = arith.minsi %a, %b : i8
  %maxui = arith.maxui %a, %b : i8
  %maxsi = arith.maxsi %a, %b : i8
  %divui = arith.divui %a, %b : i8
  %remui = arith.remui %a, %b : i8
  %ceildivui = arith.ceildivui %a, %b : i8
  %divsi = arith.divsi %a, %b : i8
  %remsi = arith.remsi %a, %b : i8
  %ceildivsi = arith.ceildivsi %a, %b : i8
  %floordivsi = arith.floordivsi %a, %b : i8
  return %minui, %minsi, %maxui, %maxsi, %divui, %remui, %ceildivui, %divsi, %remsi, %ceildivsi, %floordivsi : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK: @choices() = [-1, 0], [1, 0], [-1, 0], [-1, 1]{{$}}
func.func @choices() -> (!v, !v, !v, !v) {
  %a = arith.constant dense<[-1, 1]> : !v
  %b = arith.constant dense<[0, 0]> : !v
  %zero = arith.constant 0 : i64
  %less = arith.cmpi slt, %a, %b : !v
  %0 = arith.select %less, %a, %b : vector<2xi1>, !v
  %1 = arith.extui %less : vector<2xi1> to !v
  %2 = arith.extsi %less : vector<2xi1> to !v
  %never = arith.cmpi ult, %zero, %zero : i64
  %3 = arith.select %never, %b, %a : !v
  return %0, %1, %2, %3 : !v, !v, !v, !v
}

// CHECK: @widths() = 4294967294, -2, -2, -2, 4294967294{{$}}
func.func @widths() -> (i128, i128, i16, index, index) {
  %a = arith.constant -2 : i32
  %0 = arith.extui %a : i32 to i128
  %1 = arith.extsi %a : i32 to i128
  %2 = arith.trunci %0 : i128 to i16
  %3 = arith.index_cast %a : i32 to index
  %4 = arith.index_castui %a : i32 to index
  return %0, %1, %2, %3, %4 : i128, i128, i16, index, index
}

// CHECK: @doubles() = -5.5, -9.5, -15, -3.75, 7.5{{$}}
func.func @doubles() -> (f64, f64, f64, f64, f64) {
  %a = arith.constant -7.5 : f64
  %b = arith.constant 2.0 : f64
  %addf = arith.addf %a, %b : f64
  %subf = arith.subf %a, %b : f64
  %mulf = arith.mulf %a, %b : f64
  %divf = arith.divf %a, %b : f64
  %negf = arith.negf %a : f64
  return %addf, %subf, %mulf, %divf, %negf : f64, f64, f64, f64, f64
}

// 2^53 + 3 is a tie.
// CHECK: @conversions() = 9007199254740996, 255, -1180591620717411303424, -9223372036854775808, -1,
// CHECK-SAME: -4332462841530417152{{$}}
func.func @conversions() -> (f64, f64, i128, i64, i8, i64) {
  %tie = arith.constant 0x20000000000003 : i64
  %ones = arith.constant -1 : i8
  %wide = arith.constant 0xffffffffffffffc00000000000000000 : i128
  %least = arith.constant -9.223372036854776e+18 : f64
  %a = arith.constant 255.75 : f64
  %0 = arith.sitofp %tie : i64 to f64
  %1 = arith.uitofp %ones : i8 to f64
  %2 = arith.sitofp %wide : i128 to f64
  %3 = arith.fptosi %2 : f64 to i128
  %4 = arith.fptosi %least : f64 to i64
  %5 = arith.fptoui %a : f64 to i8
  %6 = arith.bitcast %least : f64 to i64
  return %0, %1, %3, %4, %5, %6 : f64, f64, i128, i64, i8, i64
}
