// A module is compared with its source, however it holds its elements.
// DEFINE: %{run} = pmns-opt %s -o /dev/null
// RUN: %{run} --split-extensions --interpret='against=%s trials=8 lanes=2' | FileCheck %s
// RUN: %{run} --mont-plan --interpret='against=%s trials=8 through=word' | FileCheck %s
// RUN: %{run} --mont-plan='abreast lanes=4' --interpret='against=%s trials=8 lanes=4' | FileCheck %s
// CHECK: @values: 8 calls
// CHECK: @memory: 8 calls

// RUN: sed 's/modarith.add %%ab/modarith.sub %%ab/' %s | not pmns-opt --interpret=against=%s 2>%t
// RUN: sed 's/modarith.store %%0/modarith.store %%a/' %s | not pmns-opt --mont-plan --interpret=against=%s 2>>%t
// RUN: sed 's/degree = 2, nonresidue = 2/degree = 4, nonresidue = 2/' %s | not pmns-opt --interpret=against=%s 2>>%t
// RUN: FileCheck %s --check-prefix=WRONG < %t
// WRONG: error: @values([100, 100], [100, 100]) gives [4, 3], but should give [2, 1]
// WRONG: error: @memory({{.*}}) gives &[{{.*}}], but should give &[
// WRONG: error: @values takes or gives other values than what it is compared with

!x = !modarith.elem<101, degree = 2, nonresidue = 2>
module attributes {modarith.representation = #mont.system<p = 101, radix = 28, limbs = 1>} {

func.func @values(%a: !x, %b: !x) -> !x {
  %ab = modarith.mul %a, %b : !x
  %0 = modarith.add %ab, %a : !x
  return %0 : !x
}

// Once it is simplified, it no longer uses its last address.
func.func @memory(%to: !modarith.ptr, %from: !modarith.ptr, %idle: !modarith.ptr) {
  %two = arith.constant 2 : i64
  %third = modarith.advance %from by %two of !x
  %a = modarith.load %third : !x
  %dead = modarith.load %idle : !x
  %0 = modarith.square %a : !x
  modarith.store %0, %to : !x
  return
}
}
