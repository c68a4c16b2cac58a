// The oracle refuses what is wrong or missing.
// RUN: %answers ask %s > %t
// DEFINE: %{run} = pmns-opt --interpret='calls trials=1'
// RUN: %{run} %t | %answers check %t
// RUN: sed s/modarith.int_sub/modarith.int_add/ %t > %t.wrong
// RUN: %{run} %t.wrong | not %answers check %t 2>&1 | FileCheck %s
// RUN: %if host-x86-64 %{ pmns-opt %t.wrong --encoded-to-limb --limb-to-llvm | not %answers execute %t 2>&1 | FileCheck %s %}
// CHECK: result 1 of @difference.0, for the operands {{\[\[}}1, 1]], is [2], not [0]

// RUN: echo | not %answers check %t 2>&1 | FileCheck %s --check-prefix=SILENT
// SILENT: no call of @difference.0 was printed
// RUN: %{run} %t | not %answers check %s 2>&1 | FileCheck %s --check-prefix=UNASKED
// UNASKED: no function has a line

// MEANS: x - y
func.func private @difference(%x: !modarith.secret<40>, %y: !modarith.secret<40>) -> !modarith.secret<40> {
  %0 = modarith.int_sub %x, %y : !modarith.secret<40>
  return %0 : !modarith.secret<40>
}
