// RUN: pmns-opt %s --analyse-secrecy | FileCheck %s

!f = !modarith.elem<101>
!bit = !modarith.secret<1>

func.func private @squarings(%a: !f, %count: i64) -> !f {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%v = %a) -> (!f) : i64 {
    %w = modarith.square %v : !f
    scf.yield %w : !f
  }
  return %r : !f
}

// CHECK: @secret_count({{.*}} attributes {modarith.one_lane, modarith.variable_time = "{{.*}}.mlir:9"}
func.func @secret_count(%a: !f, %b: !bit) -> !f {
  %count = modarith.declassify %b : !bit
  %r = func.call @squarings(%a, %count) : (!f, i64) -> !f
  return %r : !f
}

// The same callee is harmless with another count.
// CHECK: @public_count(%{{.*}}: !fe) -> !fe {
func.func @public_count(%a: !f) -> !f {
  %count = arith.constant 5 : i64
  %r = func.call @squarings(%a, %count) : (!f, i64) -> !f
  return %r : !f
}

// The mask reaches the address only in the third iteration.
// CHECK: @carried({{.*}} modarith.variable_time = "{{.*}}.mlir:[[@LINE+7]]"
func.func @carried(%base: !modarith.ptr, %b: !bit) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c9 = arith.constant 9 : i64
  %mask = modarith.to_mask %b : !bit
  %r:2 = scf.for %i = %c0 to %c9 step %c1 iter_args(%x = %c0, %y = %c0) -> (i64, i64) : i64 {
    %at = modarith.advance %base by %x of !f
    scf.yield %y, %mask : i64, i64
  }
  return
}

// CHECK: @direct({{.*}} attributes {modarith.variable_time = "{{.*}}.mlir:[[@LINE+2]]"}
func.func @direct(%base: !modarith.ptr, %b: !bit) -> !f {
  %a = modarith.lookup %base[%b] among 2 {modarith.direct} : !bit -> !f
  return %a : !f
}

// CHECK: @status({{.*}} -> i64 attributes {modarith.one_lane} {
func.func @status(%b: !bit) -> i64 {
  %mask = modarith.to_mask %b : !bit
  %twice = arith.addi %mask, %mask : i64
  return %twice : i64
}

// CHECK: @round_trip({{.*}} -> !modarith.secret<1> {
func.func @round_trip(%b: !bit) -> !bit {
  %mask = modarith.to_mask %b : !bit
  %again = modarith.from_mask %mask : !bit
  return %again : !bit
}

// Any memory may hold a secret.
// CHECK: @loaded_index({{.*}} attributes {modarith.variable_time = "{{.*}}.mlir:[[@LINE+3]]"}
func.func @loaded_index(%base: !modarith.ptr, %rows: !modarith.ptr) -> !f {
  %n = modarith.load_public 4 at %base
  %a = modarith.load_rows %rows[%n] : !f
  return %a : !f
}

// CHECK: @loaded_offset({{.*}} attributes {modarith.variable_time = "{{.*}}.mlir:[[@LINE+3]]"}
func.func @loaded_offset(%base: !modarith.ptr) {
  %n = modarith.load_public 8 at %base
  %part = modarith.carve %base at %n
  return
}

// CHECK: @copied_byte({{.*}} -> i64 {
func.func @copied_byte(%target: !modarith.ptr, %source: !modarith.ptr) -> i64 {
  %n = modarith.load_public 1 at %source
  modarith.store_public %n, 1 at %target
  return %n : i64
}

// An array may have 16 lanes.
// CHECK: @eight_of_the_lanes() {{.*}} attributes {modarith.eight_lanes} {
func.func @eight_of_the_lanes() -> !bit {
  %mask = arith.constant 255 : i64
  %bit = modarith.from_mask %mask : !bit
  return %bit : !bit
}
