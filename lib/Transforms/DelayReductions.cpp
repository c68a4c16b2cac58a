// In each block, a source is an element that a reduction gives. A linear op on sources, or on other such
// ops, could work on the wide values instead. The wide values that something else uses, the exits, then
// need a reduction each. Which ops to make wide is a minimum cut between the sources and those uses.
#include "pmns/Analysis/Contracts.h"
#include "pmns/Support/MinCut.h"
#include "pmns/Transforms/Passes.h"

#include "llvm/ADT/MapVector.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_DELAYREDUCTIONS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

bool isReduction(Operation *op) { return op && op->hasTrait<Delayable>(); }

class Delayer {
public:
  explicit Delayer(ModuleOp module) : b(module.getContext()) {
    module.walk([&](func::CallOp call) { calls[calleeOf(call, symbols)].push_back(call); });
    CallOrder order = calleesFirst(module, symbols);
    functions = std::move(order.functions);
    acrossCalls = !order.recursive;
  }

  void run() {
    for (func::FuncOp function : functions)
      function.walk([&](Block *block) { delay(*block); });
  }

private:
  /// What the callee returns for this result of a call, if nothing else uses that and it could be wide.
  Value widenable(OpResult result) {
    auto call = dyn_cast<func::CallOp>(result.getOwner());
    func::FuncOp callee = call && acrossCalls ? calleeOf(call, symbols) : nullptr;
    if (!callee || callee.isPublic() || callee.getResultAttr(result.getResultNumber(), kBoundAttr))
      return {};
    Value returned = callee.front().getTerminator()->getOperand(result.getResultNumber());
    return returned.hasOneUse() && splitPrice(returned) ? returned : Value();
  }

  /// For a source, the price of getting at its wide value.
  std::optional<int64_t> splitPrice(Value value) {
    auto result = dyn_cast<OpResult>(value);
    if (!result || !isEncoded(value) || isWide(value))
      return std::nullopt;
    if (isReduction(result.getOwner()))
      return 0;
    DelayPrices prices = representationOf(value).delayPrices();
    if (isa<FusedProductOp>(result.getOwner()))
      return prices.split;
    if (Value returned = widenable(result))
      return *splitPrice(returned) + prices.sum; // Twice the words go through memory.
    return std::nullopt;
  }

  /// The type of a source's wide value. A system may have several, which cannot be added.
  Type wideType(Value source) {
    Operation *op = source.getDefiningOp();
    if (isReduction(op))
      return op->getOperand(0).getType();
    auto fused = dyn_cast<FusedProductOp>(op);
    if (!fused)
      return wideType(widenable(cast<OpResult>(source)));
    Block scratch;
    OpBuilder aside(op->getContext());
    aside.setInsertionPointToEnd(&scratch);
    return fused.buildProduct(aside).getType();
  }

  Value reduceAfter(Value wide) {
    b.setInsertionPointAfterValue(wide);
    return representationOf(wide).buildReduction(b, wide);
  }

  /// Makes a value wide where it stands. Its uses get a reduction of it.
  void retype(Value value, Type wide) {
    value.setType(wide);
    Value reduced = reduceAfter(value);
    value.replaceAllUsesExcept(reduced, reduced.getDefiningOp());
  }

  /// The operand of a reduction, which goes if nothing else needs it.
  static void bypass(OpOperand &use) {
    Operation *reduction = use.get().getDefiningOp();
    use.set(reduction->getOperand(0));
    if (reduction->use_empty())
      reduction->erase();
  }

  /// Makes the source that `use` takes the result of a reduction of its own.
  void split(OpOperand &use) {
    auto source = cast<OpResult>(use.get());
    if (auto fused = dyn_cast<FusedProductOp>(source.getOwner())) {
      b.setInsertionPoint(fused);
      source.replaceAllUsesWith(reduceAfter(fused.buildProduct(b)));
      fused.erase();
    } else if (auto call = dyn_cast<func::CallOp>(source.getOwner())) {
      func::FuncOp callee = calleeOf(call, symbols);
      unsigned number = source.getResultNumber();
      OpOperand &returned = callee.front().getTerminator()->getOpOperand(number);
      split(returned);
      bypass(returned);
      updateSignature(callee);
      for (func::CallOp each : calls[callee])
        retype(each.getResult(number), returned.get().getType());
    }
  }

  /// The linear ops that are cheaper wide, in order.
  SmallVector<Operation *> choose(Block &block) {
    MinCut graph;
    llvm::MapVector<Value, unsigned> nodes;
    DenseMap<Value, Type> types;
    for (Operation &op : block) {
      Type type = isLinear(&op) ? types.lookup(op.getOperand(0)) : nullptr;
      if (type && llvm::all_of(op.getOperands(), [&](Value each) { return types.lookup(each) == type; })) {
        types[op.getResult(0)] = type;
        unsigned node = graph.addNode(representationOf(op.getResult(0)).delayPrices().sum, 0);
        for (Value operand : op.getOperands())
          graph.addEdge(node, nodes[operand], MinCut::kForbidden);
        nodes[op.getResult(0)] = node;
      }
      for (Value result : op.getResults())
        if (std::optional<int64_t> price = splitPrice(result)) {
          nodes[result] = graph.addNode(*price, representationOf(result).delayPrices().reduction);
          types[result] = wideType(result);
        }
    }
    for (auto [value, node] : nodes) {
      auto staysNarrow = [&](Operation *user) {
        return !isLinear(user) || !nodes.contains(user->getResult(0));
      };
      bool leaves = llvm::any_of(value.getUsers(), staysNarrow);
      unsigned allUsesWide = graph.addNode(leaves ? MinCut::kForbidden : 0, 0);
      graph.addEdge(node, allUsesWide, representationOf(value).delayPrices().reduction);
      if (!leaves)
        for (Operation *user : value.getUsers())
          graph.addEdge(allUsesWide, nodes.lookup(user->getResult(0)), MinCut::kForbidden);
    }
    llvm::BitVector wide = graph.solve();
    SmallVector<Operation *> chosen;
    for (auto [value, node] : nodes) {
      Operation *op = value.getDefiningOp();
      if (!isLinear(op))
        continue;
      if (Value input = op->getOperand(0); op->getNumOperands() == 1 && input.hasOneUse() &&
                                           representationOf(value).delayPrices().multiples &&
                                           (wide[nodes.lookup(input)] || isReduction(input.getDefiningOp())))
        wide.set(node);
      if (wide[node])
        chosen.push_back(op);
    }
    return chosen;
  }

  void delay(Block &block) {
    for (Operation *op : choose(block)) {
      for (OpOperand &use : op->getOpOperands()) {
        split(use);
        bypass(use);
      }
      retype(op->getResult(0), op->getOperand(0).getType());
    }
  }

  OpBuilder b;
  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<func::CallOp>> calls;
  SmallVector<func::FuncOp> functions;
  bool acrossCalls;
};

struct DelayReductions : impl::DelayReductionsBase<DelayReductions> {
  void runOnOperation() override {
    if (failed(verifyContracts(getOperation())))
      return signalPassFailure();
    Delayer(getOperation()).run();
  }
};
} // namespace
} // namespace mlir::pmns
