// The interpreter has one module. The tests of N_vec run this op in finished objects.
// RUN: pmns-opt %s --interpret --verify-diagnostics

func.func @convert(%target: !modarith.ptr, %source: !modarith.ptr, %count: i64) {
  // expected-error @below {{calls other.convert in another module, which the interpreter cannot follow}}
  modarith.foreign_call "other.convert"(%target, %source, %count)
  return
}
