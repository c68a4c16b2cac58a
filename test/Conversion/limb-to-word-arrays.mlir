// RUN: pmns-opt %s --limb-to-word='target=avx2 lanes=4' | FileCheck %s --implicit-check-not=modarith. \
// RUN:   --implicit-check-not=word.load --implicit-check-not=word.store --implicit-check-not=word.shuffle

// Fewer words than lanes are moved one by one.
// CHECK-LABEL: func @short
// CHECK-COUNT-8: word.load {{.*}} : i64
// CHECK-COUNT-8: word.store {{.*}} : i64
func.func @short(%p: !modarith.ptr, %i: i64, %j: i64, %k: i64, %l: i64) {
  %0 = modarith.load_rows %p[%i, %j, %k, %l] : tensor<2xi64>
  modarith.store_rows %0, %p[%l, %k, %j, %i] : tensor<2xi64>
  return
}

// A square of words and lanes is transposed in registers.
// CHECK-LABEL: func @square
// CHECK-COUNT-4: word.load {{.*}} : vector<4xi64>
// CHECK-COUNT-8: word.shuffle
// CHECK-COUNT-4: word.store {{.*}} : vector<4xi64>
func.func @square(%p: !modarith.ptr, %i: i64, %j: i64, %k: i64, %l: i64) {
  %0 = modarith.load_rows %p[%i, %j, %k, %l] : tensor<4xi64>
  modarith.store %0, %p : tensor<4xi64>
  return
}

// One row for all lanes is read once.
// CHECK-LABEL: func @shared
// CHECK-COUNT-5: word.load {{.*}} : i64
// CHECK-COUNT-5: word.store {{.*}} : vector<4xi64>
func.func @shared(%p: !modarith.ptr, %i: i64) {
  %0 = modarith.load_rows %p[%i] : tensor<5xi64>
  modarith.store %0, %p : tensor<5xi64>
  return
}

// The callee is declared once, for the linker to find.
// CHECK-LABEL: func @bytes
// CHECK: %[[PART:.*]] = word.offset %arg0{{.*}}%arg1
// CHECK: word.load %[[PART]]{{.*}} : i16
// CHECK: word.store {{.*}} : i32
// CHECK: word.prefetch %[[PART]]
// CHECK-COUNT-2: call @other.convert(
// CHECK: func.func private @other.convert(!word.ptr, !word.ptr, i64)
// CHECK-NOT: func.func
func.func @bytes(%p: !modarith.ptr, %n: i64) {
  %part = modarith.carve %p at %n
  %0 = modarith.load_public 2 at %part
  modarith.store_public %0, 4 at %p
  modarith.prefetch %part
  modarith.foreign_call "other.convert"(%p, %part, %n)
  modarith.foreign_call "other.convert"(%part, %p, %n)
  return
}
