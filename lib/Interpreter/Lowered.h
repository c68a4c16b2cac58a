// A lowered copy of a module, whose functions are called as those of the original are.
#pragma once

#include "Program.h"

namespace mlir::pmns::interpreter {

class Lowered {
public:
  /// To `word`, or else to `limb`.
  static llvm::Expected<std::unique_ptr<Lowered>> of(Session &session, ModuleOp source, bool toWord);
  Lowered(Session &session, OwningOpRef<ModuleOp> lowered, bool toWord, unsigned packedWords)
      : packedWords(packedWords), session(session), module(std::move(lowered)), program(session, *module),
        toWord(toWord) {}

  /// The action leaves the meanings of encoded results as they are.
  llvm::Expected<Action> prepare(func::FuncOp source);
  bool has(function_ref<bool(Operation *)> wanted) const {
    return module.get().walk([&](Operation *op) { return WalkResult(failure(wanted(op))); }).wasInterrupted();
  }

  /// What its memory needs as `Machine::packedWords`.
  const unsigned packedWords;

private:
  Session &session;
  OwningOpRef<ModuleOp> module;
  Program program;
  bool toWord;
};

} // namespace mlir::pmns::interpreter
