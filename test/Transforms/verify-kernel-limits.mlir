// Inputs too long to write out. `repeat NAME N` writes each line that is marked NAME N times.
// DEFINE: %{repeat} = %python -c "import re, sys; print(re.sub(f'(?m)^ *// {sys.argv[1]} (.*)', lambda line: line[1] * int(sys.argv[2]), sys.stdin.read()))" < %s
// RUN: %{repeat} nest 64 | pmns-opt --verify-kernel -o /dev/null
// RUN: %{repeat} nest 65 | not pmns-opt --verify-kernel 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: %{repeat} call 250 | not pmns-opt --verify-kernel 2>&1 | FileCheck %s --check-prefix=LONG

// DEEP: error: loops and branches are nested more than 64 deep
func.func @nested() {
  %true = arith.constant true
  // nest scf.if %true {
  // nest }
  return
}

// LONG: error: the kernel's calls and loops are too many to check
func.func private @leaf() {
  %array = modarith.alloca 1048576 of !modarith.elem<101>
  return
}
func.func private @branch() {
  // call call @leaf() : () -> ()
  return
}
func.func @tree() {
  // call call @branch() : () -> ()
  return
}
