// The text of a C expression, with what it takes to set parentheses and barriers.
#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace mlir::pmns::c {

/// Its type is u64 or u128, unless it `isNarrow`. A u64 holds a narrower integer with zeros above it.
struct Expression {
  std::string text;
  /// Its outermost binary operator, if it has one.
  llvm::StringRef joint = "";
  /// Whether C may give it a type such as int. It is then never negative.
  bool isNarrow = false;
  /// Whether a compiler can know nothing of its bits.
  bool isHidden = false;
};

Expression literal(const llvm::APInt &value);
inline Expression literal(uint64_t value) { return literal(llvm::APInt(64, value)); }
Expression call(const llvm::Twine &function, llvm::ArrayRef<Expression> arguments);
Expression cast(llvm::StringRef type, const Expression &value);
/// The operator's text must last.
Expression binary(const Expression &lhs, llvm::StringRef joint, const Expression &rhs);
Expression hide(const Expression &value);

} // namespace mlir::pmns::c
