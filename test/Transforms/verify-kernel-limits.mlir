// The limit on nesting, and one past it. `repeat` writes each line that is marked N so many times.
// DEFINE: %{repeat} = %python -c "import re, sys; print(re.sub(r'(?m)^ *// N (.*)', lambda line: line[1] * int(sys.argv[1]), sys.stdin.read()))"
// RUN: %{repeat} 64 < %s | pmns-opt --verify-kernel -o /dev/null
// RUN: %{repeat} 65 < %s | not pmns-opt --verify-kernel 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: error: loops and branches are nested more than 64 deep
func.func @nested() {
  %true = arith.constant true
  // N scf.if %true {
  // N }
  return
}
