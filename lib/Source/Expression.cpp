#include "Expression.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mlir::pmns::c {

Expression literal(const APInt &value) {
  constexpr uint64_t kLargestDecimal = 9999;
  if (value.getBitWidth() > 64)
    return call("wide", {literal(value.extractBitsAsZExtValue(64, 64)), literal(value.trunc(64))});
  uint64_t word = value.getZExtValue();
  return {word <= kLargestDecimal ? utostr(word) : "0x" + utohexstr(word, /*LowerCase=*/true), "", true};
}

Expression call(const Twine &function, ArrayRef<Expression> arguments) {
  return {
      (function + "(" + join(map_range(arguments, [](auto &each) { return each.text; }), ", ") + ")").str()};
}

static std::string enclosed(const Expression &value) {
  return value.joint.empty() ? value.text : "(" + value.text + ")";
}

Expression cast(StringRef type, const Expression &value) {
  return {("(" + type + ")" + enclosed(value)).str()};
}

// Only the precedence of school arithmetic is relied on, for compilers warn of the rest.
Expression binary(const Expression &lhs, StringRef joint, const Expression &rhs) {
  auto isSum = [](StringRef each) { return each == "+" || each == "-"; };
  bool isShift = joint == "<<" || joint == ">>", chains = is_contained({"*", "&", "|", "^"}, joint);
  bool isLeftBare = isSum(joint) ? isSum(lhs.joint) || lhs.joint == "*" : chains && lhs.joint == joint;
  std::string left = lhs.isNarrow && (rhs.isNarrow || isShift) ? cast("u64", lhs).text
                     : isLeftBare                              ? lhs.text
                                                               : enclosed(lhs);
  std::string right = isSum(joint) && rhs.joint == "*" ? rhs.text : enclosed(rhs);
  return {(left + " " + joint + " " + right).str(), joint};
}

Expression hide(const Expression &value) {
  return value.isHidden ? value : Expression{call("hide", value).text, "", false, true};
}

} // namespace mlir::pmns::c
