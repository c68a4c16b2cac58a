// The options of the pass, and how operands and results are written.
// RUN: pmns-opt %s --interpret='function=muladd operands=7,50,100' | FileCheck %s --check-prefix=GIVEN
// GIVEN:      @muladd(7, 50, 100) = 46
// GIVEN:      module {
// GIVEN:      modarith.mul

// DEFINE: %{run} = pmns-opt %s -o /dev/null
// RUN: %{run} --interpret='function=muladd operands="0x10, 1|2, 0" lanes=2' \
// RUN:   --interpret='function=extension operands=[0,1],[3,4]' \
// RUN:   --interpret='function=registers operands=255,[-1,0xffffffffffffffff],-2.5' \
// RUN:   --interpret='function=copy operands=&[_,_,_],&[5,6],2' \
// RUN:   --interpret='function=copy operands=&[4,9],&0,2' \
// RUN:   --interpret='function=unused operands=&[[1,2],300]' \
// RUN:   --interpret='function=halvings operands=40' | FileCheck %s --check-prefix=KINDS --match-full-lines
// KINDS:      @muladd(16, 1|2, 0) = 16|32
// KINDS-NEXT: @extension([0, 1], [3, 4]) = [8, 3]
// KINDS-NEXT: @registers(255, [-1, 18446744073709551615], -2.5) = -1, [-1, -1], -2.5
// KINDS-NEXT: @copy(&[_, _, _], &[5, 6], 2) = &[25, 36, _], &[5, 6]
// KINDS-NEXT: @copy(&[4, 9], &0, 2) = &[16, 81]
// KINDS-NEXT: @unused(&{{\[\[}}1, 2], 300]) = &{{\[\[}}1, 2], 300]
// KINDS-NEXT: @halvings(40) = 5, 1

// RUN: %{run} --interpret | FileCheck %s --check-prefix=PUBLIC --implicit-check-not=@hidden
// PUBLIC:      @muladd: 64 calls{{$}}
// PUBLIC:      @copy: 64 calls{{$}}
// PUBLIC:      @entry: {{[0-9]+}} calls, {{[0-9]+}} skipped
// PUBLIC-NEXT: @third() = 0.33333333333333331
// RUN: %{run} --interpret='all trials=8' | FileCheck %s --check-prefix=ALL
// ALL: @hidden: 8 calls{{$}}

// The first draw is the largest of all, and a seed fixes the rest.
// RUN: %{run} --interpret='function=muladd calls trials=9' > %t.0
// RUN: FileCheck %s --check-prefix=CALLS < %t.0
// RUN: %{run} --interpret='function=muladd calls trials=9 seed=0' | cmp - %t.0
// RUN: %{run} --interpret='function=muladd calls trials=9 seed=1' | not cmp -s - %t.0
// CALLS:         @muladd(100, 100, 100) = 0
// CALLS-COUNT-8: @muladd({{.*}}) =
// CALLS-NEXT:    @muladd: 9 calls

// RUN: %{run} --interpret='function=third rounding=up' --interpret='function=third rounding=zero' \
// RUN:   | FileCheck %s --check-prefix=ROUND
// ROUND:      0.33333333333333337
// ROUND-NEXT: 0.33333333333333331

// RUN: %{run} --interpret='function=muladd operands=7,50,100 trace' | FileCheck %s --check-prefix=TRACE

!f = !modarith.elem<101>
!x = !modarith.elem<101, degree = 2, nonresidue = 2>

func.func @muladd(%a: !f, %b: !f, %c: !f) -> !f {
  // TRACE: line [[@LINE+1]]: %0 = modarith.mul gives 47
  %0 = modarith.mul %a, %b : !f
  // TRACE-NEXT: line [[@LINE+1]]: %1 = modarith.add gives 46
  %1 = modarith.add %0, %c : !f
  return %1 : !f
}

func.func @extension(%a: !x, %b: !x) -> !x {
  %0 = modarith.mul %a, %b : !x
  return %0 : !x
}

func.func @registers(%a: i8, %b: vector<2xi64>, %c: f64) -> (i8, vector<2xi64>, f64) {
  return %a, %b, %c : i8, vector<2xi64>, f64
}

// Drawn buffers grow until they are long enough.
func.func @copy(%to: !modarith.ptr, %from: !modarith.ptr, %count: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %zero to %count step %one : i64 {
    %source = modarith.advance %from by %i of !f
    %target = modarith.advance %to by %i of !f
    %0 = modarith.load %source : !f
    %1 = func.call @hidden(%0) : (!f) -> !f
    modarith.store %1, %target : !f
  }
  return
}

func.func private @hidden(%a: !f) -> !f {
  %0 = modarith.square %a : !f
  return %0 : !f
}

func.func @unused(%address: !modarith.ptr) {
  return
}

func.func private @halvings(%n: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %0:2 = scf.while (%count = %zero, %rest = %n) : (i64, i64) -> (i64, i64) {
    %more = arith.cmpi sgt, %rest, %one : i64
    scf.condition(%more) %count, %rest : i64, i64
  } do {
  ^bb0(%count: i64, %rest: i64):
    %next = arith.addi %count, %one : i64
    %half = arith.shrui %rest, %one : i64
    scf.yield %next, %half : i64, i64
  }
  return %0#0, %0#1 : i64, i64
}

func.func @entry(%i: i64) -> i64 {
  %0 = modarith.public_entry [4, 1, 5][%i]
  return %0 : i64
}

func.func @third() -> f64 {
  %one = arith.constant 1.0 : f64
  %three = arith.constant 3.0 : f64
  %0 = arith.divf %one, %three : f64
  return %0 : f64
}
