// The functions of one C file: which there are, their names, and the types of their parameters.
#pragma once

#include "pmns/Target/Source.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::pmns::c {

/// How a function uses the memory behind a pointer.
struct Access {
  /// Whether it takes only aligned words. The pointer is then to u64, and otherwise to u8.
  bool words = true;
  bool writes = false;

  std::string type() const { return std::string(writes ? "" : "const ") + (words ? "u64 *" : "u8 *"); }
};

/// A number of bytes, as a value times a constant.
struct Multiple {
  Value value;
  int64_t factor;
};
Multiple multipleOf(Value bytes);

class Program {
public:
  struct Function {
    std::string name;
    /// One for each parameter.
    SmallVector<Access> accesses;
    /// Whether it must have a frame of its own, so that the frame can be wiped.
    bool isApart = false;
    /// An estimate, for it and what it calls. It is known once the function is written.
    uint64_t stackBytes = 0;
  };

  Program(ArrayRef<ModuleOp> modules, const LinkOptions &options);

  /// Keeps a name from the file's own functions and tables.
  void reserve(StringRef name) { taken.insert(name); }
  /// A new name, with an underscore and without the exports' prefix.
  std::string nameFor(const Twine &wish);
  /// Adds a public function and those that it calls. It gives the one that does its work.
  llvm::Expected<func::FuncOp> add(StringRef symbol);
  func::FuncOp calleeOf(func::CallOp call) { return callees.at(call); }
  StringRef nameOf(ElementsAttr table);

  /// Each comes after those that it calls.
  llvm::MapVector<func::FuncOp, Function> functions;
  llvm::MapVector<ElementsAttr, std::string> tables;

private:
  void defineRelay(const Relay &relay);
  func::FuncOp find(func::CallOp call);
  llvm::Expected<func::FuncOp> add(func::FuncOp function, StringRef name);
  void follow(Value pointer, Access &access);

  std::string prefix;
  OwningOpRef<ModuleOp> relays;
  llvm::StringMap<func::FuncOp> publics;
  SymbolTableCollection symbols;
  DenseMap<Operation *, func::FuncOp> callees;
  DenseSet<Operation *> entered;
  llvm::StringSet<> taken;
};

} // namespace mlir::pmns::c
