#include "Faults.h"

namespace mlir::pmns::interpreter {

char Fault::ID;

llvm::Error fault(Operation *op, const Twine &text, Fault::Kind kind) {
  return fault(op->getLoc(), "'" + op->getName().getStringRef() + "' op " + text, kind);
}

llvm::Error amend(llvm::Error error, function_ref<void(Fault &)> change) {
  return llvm::handleErrors(std::move(error), [&](std::unique_ptr<Fault> found) {
    change(*found);
    return llvm::Error(std::move(found));
  });
}

llvm::Error withNote(llvm::Error error, Location location, const Twine &text) {
  return amend(std::move(error), [&](Fault &found) { found.remarks.push_back({location, text.str()}); });
}

llvm::Error prefixed(const Twine &text, llvm::Error error) {
  return llvm::createStringError(text + llvm::toString(std::move(error)));
}

llvm::Error capture(Location location, function_ref<LogicalResult()> work) {
  std::optional<Fault::Remark> first;
  ScopedDiagnosticHandler handler(location.getContext(), [&](Diagnostic &diagnostic) {
    if (!first && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      first = {diagnostic.getLocation(), diagnostic.str()};
  });
  if (succeeded(work()))
    return llvm::Error::success();
  return first ? fault(first->location, first->text) : fault(location, "a pass failed");
}

} // namespace mlir::pmns::interpreter
