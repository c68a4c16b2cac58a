// Each bad option or operand gets an error that says what is wrong.
// DEFINE: %{refuse} = not pmns-opt %s -o /dev/null 2>>%t
// RUN: rm -f %t
// RUN: %{refuse} --interpret=lanes=3
// CHECK: error: lanes must be 1, 2, 4, 8 or 16, not 3
// RUN: %{refuse} --interpret='lanes=2 packed'
// CHECK: error: packed takes one lane, not 2
// RUN: %{refuse} --interpret=through=llvm
// CHECK: error: through must be limb or word, not 'llvm'
// RUN: %{refuse} --interpret=target=z80
// CHECK: error: unknown target 'z80': use x86-64,
// RUN: %{refuse} --interpret=rounding=odd
// CHECK: error: rounding must be nearest, up, down or zero, not 'odd'
// RUN: %{refuse} --interpret=trials=0
// CHECK: error: trials must be at least 1
// RUN: %{refuse} --interpret=function=h
// CHECK: error: there is no function @h
// RUN: %{refuse} --interpret=through=limb
// CHECK: error: 'modarith.store' op has the type {{.*}}, which this pass does not lower
// RUN: %{refuse} --interpret=against=%t.missing
// CHECK: error: could not open input file
// RUN: %{refuse} --interpret='function=f operands=1 against=%s'
// CHECK: error: against= draws its own operands
// RUN: echo | not pmns-opt --interpret 2>>%t
// CHECK: error: there is no public function to run: name one with function=, or add all

// RUN: %{refuse} --interpret=operands=1
// CHECK: error: operands are for one function: name it with function=
// RUN: %{refuse} --interpret='function=f operands=1,two'
// CHECK: error: cannot read the operands from 'two' on
// RUN: %{refuse} --interpret='function=f operands=1,'
// CHECK: error: the operands end too soon
// RUN: %{refuse} --interpret='function=f operands=[[[1]]]'
// CHECK: error: cannot read the operands from '1]]]' on
// RUN: %{refuse} --interpret='function=f operands=1'
// CHECK: error: @f takes 2 operands, but is given 1
// RUN: %{refuse} --interpret='function=f operands=101,&[]'
// CHECK: error: operand 0 of @f has 101, which is outside [0, 101)
// RUN: %{refuse} --interpret='function=f operands=1.5,&[]'
// CHECK: error: operand 0 of @f has 1.5 where an integer belongs
// RUN: %{refuse} --interpret='function=f operands=1|2,&[]'
// CHECK: error: operand 0 of @f has 2 lanes, but must have 1
// RUN: %{refuse} --interpret='function=f operands=1,2'
// CHECK: error: operand 1 of @f is an address, so it must be a buffer such as &[1, 2], but is 2
// RUN: %{refuse} --interpret='function=f operands=1,&[-1]'
// CHECK: error: operand 1 of @f has -1, which is outside [0, 101)
// RUN: %{refuse} --interpret='function=f operands=1,&0'
// CHECK: error: operand 1 of @f is &0, but that is no earlier buffer
// RUN: %{refuse} --interpret='function=g operands=16,[1,2]'
// CHECK: error: operand 0 of @g has 16, which is outside [0, 16)
// RUN: %{refuse} --interpret='function=g operands=1,[1]'
// CHECK: error: operand 1 of @g must be a list of 2 numbers, but is [1]
// RUN: %{refuse} --interpret='function=g operands=1,[1,256]'
// CHECK: error: operand 1 of @g has 256, which is outside [-128, 256)
// RUN: FileCheck %s < %t

func.func @f(%a: !modarith.elem<101>, %address: !modarith.ptr) {
  modarith.store %a, %address : !modarith.elem<101>
  return
}

func.func @g(%a: !modarith.secret<4>, %b: vector<2xi8>) {
  return
}
