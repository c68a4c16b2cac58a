// How an encoded value lies in words: its `limb` arrays in a row, then the element that it stands for, and
// then a word that is 1 if that is known.
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Interpreter/Forms.h"
#include "pmns/Interpreter/Interpreter.h"
#include "pmns/Interpreter/Machine.h"

namespace mlir::pmns::interpreter {

class Encoding {
public:
  Encoding(Type type, SmallVector<Type> arrays, bool packed, const Machine &machine);

  size_t size() const { return starts.back() + plain.words() + 1; }
  template <typename Words>
  Words array(Words value, size_t k) const {
    return value.slice(starts[k], shapes[k].words());
  }
  template <typename Words>
  Words meaning(Words value) const {
    return value.slice(starts.back(), plain.words());
  }
  static bool isKnown(In value) { return value.back(); }

  /// Fails for a double that is no integer.
  llvm::Expected<Form> formOf(In value, size_t lane) const;
  /// Words that the form lacks are zero.
  void setForm(Out value, size_t lane, ArrayRef<BigInt> form) const;

  /// Checks a value's words against the bound, if there is one, and against its meaning if that is known.
  /// Otherwise the words give the meaning, if they can. The error reads on from the name of an op.
  llvm::Error check(Out value, const modarith::Bound *bound, Tally &tally) const;

  const SmallVector<Type> arrays;
  const modarith::ElemType field;
  const Shape plain;
  const std::unique_ptr<Forms> forms;
  SmallVector<Shape> shapes;
  /// How many words a form has.
  size_t length = 0;

private:
  llvm::Expected<std::optional<BigVector>> elementOf(In value, size_t lane, const modarith::Bound *bound,
                                                     Tally &tally) const;
  SmallVector<size_t> starts{0};
};

} // namespace mlir::pmns::interpreter
