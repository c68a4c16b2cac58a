// An encoded value must keep to its proved bound, and stand for what its op means.
// DEFINE: %{run} = pmns-opt %s -o /dev/null
// RUN: %{run} --interpret='function=product operands=3,words[1] trace' | FileCheck %s --check-prefix=TRACE
// RUN: %{run} --interpret='function=product through=word lanes=2 target=avx2' --interpret=function=shared \
// RUN:   | FileCheck %s --check-prefix=DRAWN
// DRAWN:      @product: 64 calls, 384 values within their bounds, up to 100%
// DRAWN-NEXT: @shared: 64 calls, 192 values within their bounds, up to 100%

// RUN: not %{run} --interpret='function=product operands=words[202],1' 2>%t
// RUN: not %{run} --interpret='function=product operands=words[1,2],1' 2>>%t
// RUN: not %{run} --interpret='function=reduce operands=1' 2>>%t
// RUN: not %{run} --interpret='function=smuggle operands=&[_],&0' 2>>%t
// RUN: not %{run} --interpret='function=overflow' 2>>%t
// RUN: not %{run} --interpret='function=overflow proof=false operands=words[100]' 2>>%t
// RUN: not %{run} --interpret='function=unbounded proof=false' 2>>%t
// RUN: FileCheck %s < %t
// CHECK: error: operand 0 of @product passes its bound: the value is 202, above 201
// CHECK: error: operand 0 of @product must have 1 words, but has 2
// CHECK: error: operand 0 of @reduce is wide, so it must be given as words[...]

#s = #mont.system<p = 101, radix = 28, limbs = 1>
!e = !mont.limbs<#s>
!w = !mont.wide<#s>

// The word 1 stands for 1 / 2^28, which is 24 modulo 101.
func.func @product(%a: !e, %b: !e) -> !e {
  // TRACE: line [[@LINE+1]]: %0 = mont.product gives 72 as words[38, 0]
  %0 = mont.product %a, %b : !e -> !w
  %1 = mont.redc %0 : !w -> !e
  %2 = mont.carry %1 plus 0 : !e -> !e
  // TRACE: @product(3, words[1]) = 72
  return %2 : !e
}

func.func private @reduce(%a: !w {modarith.bound = #modarith<ints [1000, 0, 1000, 0]>}) {
  %0 = mont.redc %a : !w -> !e
  return
}

// The second call has larger bounds than the first.
func.func private @twice(%a: !e) -> !e attributes {modarith.outlined} {
  %0 = modarith.add %a, %a : !e
  return %0 : !e
}
func.func @shared(%a: !e) {
  %0 = call @twice(%a) : (!e) -> !e
  %1 = call @twice(%0) : (!e) -> !e
  %2 = call @twice(%a) : (!e) -> !e
  return
}

// The proof takes it that a caller's two addresses do not mix elements with other data.
func.func @smuggle(%elements: !modarith.ptr<!e>, %other: !modarith.ptr) {
  %large = modarith.constant 1000 : !modarith.secret<32>
  modarith.store %large, %other : !modarith.secret<32>
  // CHECK: :[[@LINE+1]]:8: error: 'modarith.load' op passes its bound: the value is 1000, above 201
  %0 = modarith.load %elements : !e in !modarith.ptr<!e>
  return
}

// The proof refuses it, and without the proof, the op that first gives a wrong element is found.
func.func @overflow(%a: !e) {
  %0 = modarith.scale %a by 1000000000 : !e
  // CHECK: error: '{{.*}}' op may overflow:
  // CHECK: :[[@LINE+3]]:8: error: 'modarith.scale' op gives words that stand for {{[0-9]+}}, but should give {{[0-9]+}}
  // CHECK: note: its operands are words[100000000000]
  // CHECK: note: in the call @overflow(words[100])
  %1 = modarith.scale %0 by 1000000000 : !e
  return
}

// CHECK: error: 'func.func' op states no bound to draw operand 0 within
func.func private @unbounded(%a: !w) {
  return
}

// An outlined function has no contract, so it is run only from its callers.
// RUN: not %{run} --interpret=function=twice 2>&1 | FileCheck %s --check-prefix=OUTLINED
// OUTLINED: error: 'func.func' op states no bound to draw operand 0 within
