// Makes faults, and adds to them on their way out.
#pragma once

#include "pmns/Interpreter/Interpreter.h"

namespace mlir::pmns::interpreter {

inline llvm::Error fault(Location location, const Twine &text, Fault::Kind kind = Fault::Wrong) {
  return llvm::make_error<Fault>(location, text, kind);
}
/// As "'limb.carry' op ...".
llvm::Error fault(Operation *op, const Twine &text, Fault::Kind kind = Fault::Wrong);

/// An error that is no fault passes unchanged.
llvm::Error amend(llvm::Error error, function_ref<void(Fault &)> change);
llvm::Error withNote(llvm::Error error, Location location, const Twine &text);
/// Puts the text before the message, and gives an error that is no fault.
llvm::Error prefixed(const Twine &text, llvm::Error error);

/// If the work fails, its first diagnostic becomes a fault.
llvm::Error capture(Location location, function_ref<LogicalResult()> work);

} // namespace mlir::pmns::interpreter
