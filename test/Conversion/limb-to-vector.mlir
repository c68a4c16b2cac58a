// The pipeline is the two passes, and both get its options.
// RUN: pmns-opt %s --limb-to-word='target=avx512-ifma lanes=4' --word-to-llvm=target=avx512-ifma > %t
// RUN: pmns-opt %s --limb-to-vector='target=avx512-ifma lanes=4' | diff - %t
// RUN: FileCheck %s < %t

// CHECK: func.func @f
// CHECK: llvm.x86.avx512.vpmadd52l.uq.256
func.func @f(%a: tensor<1xi64>) -> tensor<1xi64> {
  %0 = limb.muladd lo52 %a, %a, %a : tensor<1xi64>, tensor<1xi64>
  return %0 : tensor<1xi64>
}
