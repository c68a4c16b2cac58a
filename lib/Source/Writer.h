// Writes one function as C. Each group of members has a file of its own.
#pragma once

#include "Expression.h"
#include "Lines.h"
#include "Program.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns::c {

using Expressions = SmallVector<Expression>;

/// An index has 64.
inline unsigned widthOf(Value value) {
  return value.getType().isIndex() ? 64 : value.getType().getIntOrFloatBitWidth();
}

class Writer {
public:
  Writer(Program &program, func::FuncOp function, Lines &out);
  llvm::Error write();

private:
  /// A named pointer, plus some bytes.
  struct Address {
    std::string root;
    Access access;
    /// The size of the array that the root names, or 0 if it is a pointer.
    int64_t size = 0;
    int64_t bytes = 0;
    SmallVector<Multiple, 1> multiples = {};
  };

  // Statements.cpp
  void writeHead();
  llvm::Error write(Block &block, ArrayRef<std::string> targets = {});
  llvm::Error write(Operation *op);
  llvm::Error write(scf::ForOp loop);
  llvm::Error write(scf::IfOp choice);
  void write(func::CallOp op);
  void write(func::ReturnOp op);
  void assignAll(ArrayRef<std::string> targets, scf::YieldOp yield);
  bool reads(Value value, Value variable);
  /// Declares a variable for a value of this type.
  std::string declare(Type type, char letter, const std::string &initial = "");
  Expression variable(const Expression &word);
  /// The value is now known by this name.
  void name(Value value, const std::string &text);
  /// Gives a result a variable, unless it is folded or never used.
  void define(Value result, const Expression &expression);
  /// A pointer comes as one to bytes that may be written.
  Expression operator[](Value value);
  Expressions all(ValueRange values);

  // Addresses.cpp
  void write(word::SlotOp op);
  void write(word::TableOp op);
  void write(word::OffsetOp op);
  void write(word::StoreOp op);
  Expression load(word::LoadOp op);
  /// How far the address is from its root, in units of so many bytes. None if it may fall between two.
  std::optional<Expression> distance(const Address &address, int64_t unit);
  /// The address as a pointer of the `wanted` type. Memory must be accessed there.
  Expression pointer(const Address &address, Access wanted);
  /// The same for any address.
  Expression anyPointer(const Address &address, Access wanted);
  /// Word k from the address, or byte k.
  Expression element(Value address, int64_t k, bool isWord = true);
  Expressions elements(Value address, int64_t count);

  // Integers.cpp. Each gives nothing for an op that it does not know.
  std::optional<Expression> onWords(Operation *op);
  std::optional<Expression> onWideIntegers(Operation *op);
  std::optional<Expression> conversion(Operation *op);
  Expression shift(Operation *op);
  Expression compare(arith::CmpIOp op);
  Expression withSign(Value value);
  bool writeExtended(Operation *op);

  // Chains.cpp
  bool writeChain(Operation *op);
  /// The number of `wanted` is that of the words that result. A word that is not wanted gets no variable.
  Expressions addChain(StringRef step, ArrayRef<Expression> lhs, ArrayRef<Expression> rhs,
                       ArrayRef<bool> wanted);
  Expressions addRow(ArrayRef<Expression> sum, ArrayRef<Expression> row, const Expression &factor,
                     ArrayRef<bool> wanted);
  Expression step(StringRef helper, Expressions arguments, bool wanted);
  void clearCarry();
  void write(word::SelectOp op);

  Program &program;
  func::FuncOp function;
  Lines &out;
  DenseSet<Operation *> folds;
  DenseMap<Value, Expression> expressions;
  DenseMap<Value, Address> addresses;
  std::map<char, unsigned> counts;
  uint64_t frameBytes = 0, calleeBytes = 0;
};

} // namespace mlir::pmns::c
