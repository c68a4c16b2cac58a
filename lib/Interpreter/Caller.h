// Calls a module's functions on data.
#pragma once

#include "Lowered.h"

namespace mlir::pmns::interpreter {

/// What a function takes at one place.
struct Parameter {
  BlockArgument argument;
  /// Of the value, or for an address, of the values there. Null for an address that is never used.
  Type type;
  bool isBuffer;
  /// The contract, if the type is encoded and has one.
  MaybeBound bound;
};

struct Entry {
  func::FuncOp function;
  SmallVector<Parameter> parameters;
  Action direct;
  /// Empty unless the whole function is also run lowered.
  Action lowered;
};

struct Overrun {
  size_t operand;
  /// How many the access needed.
  size_t bytes;
};

class Caller {
public:
  static llvm::Expected<std::unique_ptr<Caller>> of(ModuleOp module, const Settings &settings);
  Caller(ModuleOp original, const Settings &settings);

  llvm::Expected<Entry &> find(StringRef name);
  llvm::Expected<Outcome> call(Entry &entry, ArrayRef<Datum> operands);

  OwningOpRef<ModuleOp> module;
  Session session;
  /// Set if the last call went past the end of a buffer.
  std::optional<Overrun> overrun;

private:
  llvm::Error checkContracts();
  llvm::Error prepareLowered(Entry &entry);
  llvm::Expected<Outcome> invoke(Session &runner, const Entry &entry, Action &action,
                                 ArrayRef<Datum> operands);

  Program program;
  /// The lowered module may lay out its memory in another way.
  Session lowSession;
  std::unique_ptr<Lowered> lowered;
  llvm::StringMap<Entry> entries;
};

/// The results, and then the buffers.
Data allOf(const Outcome &outcome);

} // namespace mlir::pmns::interpreter
