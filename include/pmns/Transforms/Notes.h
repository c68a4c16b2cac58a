// What a function does and relies on, in words. A target that writes C makes a comment of it.
#pragma once

#include "mlir/IR/Builders.h"

namespace mlir::pmns {

/// On a function: a list of lines.
constexpr StringLiteral kNotesAttr = "modarith.notes";

/// On an outlined function: its notes give the bounds of elements.
constexpr StringLiteral kOnElementsAttr = "modarith.on_elements";

/// On an outlined function: what to call it. Unlike its symbol, this need not be unique.
constexpr StringLiteral kTitleAttr = "modarith.title";

inline void addNote(Operation *function, const Twine &line) {
  Builder b(function);
  SmallVector<Attribute> lines;
  if (auto earlier = function->getAttrOfType<ArrayAttr>(kNotesAttr))
    llvm::append_range(lines, earlier);
  lines.push_back(b.getStringAttr(line));
  function->setAttr(kNotesAttr, b.getArrayAttr(lines));
}

} // namespace mlir::pmns
