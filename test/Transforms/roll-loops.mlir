// RUN: pmns-opt --outline-each --place-buffers --roll-loops %s | FileCheck %s
// RUN: pmns-opt --outline-each --place-buffers --roll-loops %s -o /dev/null \
// RUN:   '--interpret=function=steps operands=&[[1,2,3]],&[[4,5,6]],&[[1]],&0' | FileCheck %s --check-prefix=VALUES

!a = tensor<3xi64>

// VALUES: = &{{\[\[}}0, 2, 7]], &{{\[\[}}4, 5, 6]], &{{\[\[}}1]]

// CHECK-LABEL: func @steps
// CHECK: call @select(
// CHECK: call @carry(
// CHECK: call @copy_3(
func.func @steps(%p: !modarith.ptr, %q: !modarith.ptr, %which: !modarith.ptr, %out: !modarith.ptr) {
  %a = modarith.load %p : !a
  %b = modarith.load %q : !a
  %bit = modarith.load %which : tensor<1xi64>
  %chosen = modarith.select %bit, %b, %a : tensor<1xi64>, !a
  %carried = limb.carry %chosen radix 2 : !a
  modarith.store %carried, %out : !a
  modarith.store %chosen, %q : !a
  return
}

// The bit is read before anything is written.
// CHECK-LABEL: func private @select
// CHECK: %[[BIT:.*]] = modarith.load %arg1 : tensor<1xi64>
// CHECK: scf.for
// CHECK: modarith.select %[[BIT]], {{.*}} : tensor<1xi64>, tensor<1xi64>

// A word of the result depends on others.
// CHECK-LABEL: func private @carry
// CHECK-NOT: scf.for

// CHECK-LABEL: func private @copy_3
// CHECK: scf.for
// CHECK: modarith.store {{.*}} : tensor<1xi64>
