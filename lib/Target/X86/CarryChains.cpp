#include "CarryChains.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pmns;

namespace {
/// Assembly whose operands are numbered: the outputs, the inputs tied to the first of those, then the rest.
struct Text {
  template <typename... Operands>
  void emit(const char *format, Operands... operands) {
    lines += llvm::formatv(format, operands...).str() + "\n";
  }

  /// This also clears the carry and overflow flags.
  void clear(size_t operand) { emit("xorl ${{{0}:k}, ${{{0}:k}", operand); }
  void clearKeepingFlags(size_t operand) { emit("movl $$0, ${{{0}:k}", operand); }

  Values run(Instructions &b, size_t outputs, ValueRange tied, StringRef others, ValueRange inputs) const {
    std::string constraints;
    for (size_t j = 0; j < outputs; ++j)
      constraints += "=&r,";
    for (size_t j = 0; j < tied.size(); ++j)
      constraints += std::to_string(j) + ",";
    Values operands(tied);
    llvm::append_range(operands, inputs);
    return b.assembly(lines, constraints + others.str() + ",~{flags}", outputs, operands);
  }

  std::string lines;
};
} // namespace

Values x86::addRow(Instructions &b, ValueRange sum, Value row, size_t n, Value factor, size_t size,
                   bool clears) {
  size_t low = size, high = size + 1, address = size + 2 + sum.size(), top = size - 1;
  bool freshTop = sum.size() < size;
  Text text;
  text.clear(freshTop && !sum.empty() ? top : low);
  for (size_t j = 0; j < n; ++j) {
    if (sum.empty()) {
      text.emit("mulxq {0}(${1}), ${2}, ${3}", 8 * j, address, j ? low : 0, j + 1);
      if (j)
        text.emit("adcq ${0}, ${1}", low, j);
      continue;
    }
    text.emit("mulxq {0}(${1}), ${2}, ${3}", 8 * j, address, low, high);
    text.emit("adoxq ${0}, ${1}", low, j);
    if (j + 1 < sum.size())
      text.emit("adcxq ${0}, ${1}", high, j + 1);
  }
  if (sum.empty()) {
    text.emit("adcq $$0, ${0}", n);
  } else if (sum.size() == n) {
    // The last high half becomes the top word, which till then is a zero to add the flags with.
    text.emit("adcxq ${0}, ${1}\nadoxq ${0}, ${1}", top, high);
  } else {
    size_t zero = clears ? 0 : low;
    if (!clears)
      text.clearKeepingFlags(low);
    text.emit("adoxq ${0}, ${1}", zero, n);
    if (top > n)
      text.emit("adcxq ${0}, ${1}\nadoxq ${0}, ${1}", zero, top);
  }
  Values result = text.run(b, size + 2, sum, "r,{rdx},~{memory}", {row, factor});
  if (sum.size() == n)
    result[top] = result[high];
  result.truncate(size);
  return result;
}

void x86::addRowInMemory(Instructions &b, Value sum, Value row, size_t n, Value factor) {
  Text text;
  text.clear(2);
  for (size_t j = 0; j < n; ++j) // Operands 1 and 2 take turns holding the high half.
    text.emit("mulxq {0}($4), $0, ${1}\nadcxq ${2}, $0\nadoxq {0}($3), $0\nmovq $0, {0}($3)", 8 * j,
              1 + j % 2, 2 - j % 2);
  text.clearKeepingFlags(0);
  text.emit("adcxq $0, ${0}\nadoxq {1}($3), ${0}\nmovq ${0}, {1}($3)", 2 - n % 2, 8 * n);
  text.emit("adoxq {0}($3), $0\nmovq $0, {0}($3)", 8 * n + 8);
  text.run(b, 3, {}, "r,r,{rdx},~{memory}", {sum, row, factor});
}

Values x86::subtractOnce(Instructions &b, ValueRange value, Value modulus, size_t n) {
  size_t less = value.size(), address = 2 * value.size() + n;
  Text text;
  for (size_t j = 0; j < n; ++j)
    text.emit("movq ${0}, ${1}\n{2}q {3}(${4}), ${1}", j, less + j, j ? "sbb" : "sub", 8 * j, address);
  if (value.size() > n)
    text.emit("sbbq $$0, ${0}", n);
  for (size_t j = 0; j < n; ++j)
    text.emit("cmovaeq ${0}, ${1}", less + j, j);
  Values result = text.run(b, less + n, value, "r", modulus);
  result.truncate(n);
  return result;
}

Values x86::subtractOnceWithCopy(Instructions &b, ValueRange value, Value copy, Value modulus, size_t n) {
  size_t address = 2 * value.size();
  Text text;
  for (size_t j = 0; j < n; ++j)
    text.emit("{0}q {1}(${2}), ${3}", j ? "sbb" : "sub", 8 * j, address, j);
  if (value.size() > n)
    text.emit("sbbq $$0, ${0}", n);
  for (size_t j = 0; j < n; ++j) // Each word is loaded, whether or not it is moved.
    text.emit("cmovbq {0}(${1}), ${2}", 8 * j, address + 1, j);
  Values result = text.run(b, value.size(), value, "r,r,~{memory}", {modulus, copy});
  result.truncate(n);
  return result;
}
