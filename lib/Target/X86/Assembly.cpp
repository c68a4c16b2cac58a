#include "Assembly.h"

using namespace mlir;
using mlir::pmns::Values;
using mlir::pmns::x86::Assembly;

/// Brackets the index of an input, whose number is not known until all words in memory are.
constexpr char kInputMark = '@';

Assembly::Assembly(Instructions &b, size_t registers, ValueRange initial) : b(b), registers(registers) {
  for (auto [j, value] : llvm::enumerate(initial))
    input(value, std::to_string(j));
}

std::string Assembly::input(Value value, StringRef constraint) {
  constraints += constraint.str() + ",";
  inputs.push_back(value);
  return kInputMark + std::to_string(inputs.size() - 1) + kInputMark;
}

std::string Assembly::memory(Value address, size_t index) {
  addresses.push_back(b.offset(address, b.index(8 * static_cast<int64_t>(index))));
  return reg(registers + addresses.size() - 1);
}

// The addresses come first, since MLIR can give a type only to the leading operands.
Values Assembly::run() {
  std::string text, all;
  for (auto [k, piece] : llvm::enumerate(llvm::to_vector(llvm::split(lines, kInputMark))))
    text += k % 2 ? reg(registers + addresses.size() + std::stoul(piece.str())) : piece.str();
  for (size_t j = 0; j < registers + addresses.size(); ++j)
    all += j < registers ? "=&r," : "*m,";
  Type word = b.getI64Type();
  Type type = registers == 1
                  ? word
                  : LLVM::LLVMStructType::getLiteral(b.getContext(), SmallVector<Type>(registers, word));
  Attribute toWord =
      b.getDictionaryAttr(b.getNamedAttr(LLVM::InlineAsmOp::getElementTypeAttrName(), TypeAttr::get(word)));
  Values operands(llvm::to_vector(llvm::concat<Value>(addresses, inputs)));
  Value results = b.create<LLVM::InlineAsmOp>(
                       type, operands, text, all + constraints + "~{flags}" + clobbered,
                       /*has_side_effects=*/StringRef(clobbered).contains("memory"), /*is_align_stack=*/false,
                       nullptr, b.getArrayAttr(SmallVector<Attribute>(addresses.size(), toWord)))
                      .getRes();
  if (registers == 1)
    return {results};
  return llvm::map_to_vector(llvm::seq(static_cast<int64_t>(registers)),
                             [&](int64_t i) -> Value { return b.create<LLVM::ExtractValueOp>(results, i); });
}
