// Runs the functions of one module. No function is recursive, so each value has one place for its words.
#pragma once

#include "Session.h"
#include "pmns/Analysis/Bounds.h"

#include "mlir/IR/AsmState.h"

namespace mlir::pmns::interpreter {

class EncodedOps;

class Program {
public:
  /// The module must outlive it. Only the user's own is traced.
  Program(Session &session, ModuleOp module, bool traced = false);
  ~Program();

  /// What calls the function. It fails if an op cannot be run, or a bound cannot be proved.
  llvm::Expected<Action> prepare(func::FuncOp function);
  func::FuncOp find(StringRef name) { return symbols.getSymbolTable(module).lookup<func::FuncOp>(name); }

private:
  struct Step {
    Operation *op;
    Action action;
    SmallVector<In, 2> operands;
    SmallVector<Out, 1> results;
  };
  struct Body {
    SmallVector<Out> arguments;
    std::vector<Step> steps;
    Operation *terminator = nullptr;
    SmallVector<In> results;
  };
  /// What is known of the values of the function that is being prepared.
  struct Frame {
    DenseMap<Value, Out> places;
    modarith::BoundMap bounds;
  };

  llvm::Expected<Action> prepareCall(func::FuncOp function, SmallVector<modarith::Bound> given);
  llvm::Error prove(func::FuncOp function, ArrayRef<modarith::Bound> given, modarith::BoundMap &bounds);
  llvm::Error place(ValueRange values, Operation *owner, Frame &frame, SmallVectorImpl<Out> &places);
  llvm::Error prepareBody(Region &region, Frame &frame, Body &body);
  llvm::Expected<Action> prepareOp(Operation *op, Frame &frame);
  llvm::Expected<Action> prepareRegions(Operation *op, Frame &frame);

  llvm::Error run(Body &body);
  llvm::Error runFor(Body &body, unsigned bits, ArrayRef<In> operands, ArrayRef<Out> results);
  llvm::Error runWhile(Body &test, Body &body, ArrayRef<In> operands, ArrayRef<Out> results);
  llvm::Error blame(const Step &step, llvm::Error error);
  void trace(const Step &step);

  Session &session;
  ModuleOp module;
  SymbolTableCollection symbols;
  modarith::Prover prover;
  modarith::BoundRules rules;
  std::unique_ptr<EncodedOps> encodedOps;
  /// An outlined function has a body for each list of bounds that it is called with. One that is null is
  /// being prepared.
  std::map<std::pair<Operation *, SmallVector<modarith::Bound>>, std::unique_ptr<Body>> bodies;
  llvm::BumpPtrAllocator words;
  std::unique_ptr<AsmState> names;
};

} // namespace mlir::pmns::interpreter
