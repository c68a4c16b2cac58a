// A unit of outlining is a costly op, the wide values that feed it, and the
// cheap op that finishes it, if there is one. Long products are units of their
// own, and in a long function every other cheap op is one too.
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

#include <map>

namespace mlir::pmns {
#define GEN_PASS_DEF_OUTLINEPRODUCTS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

/// Several of LLVM's passes are quadratic in the length of a block, which shows past this many ops.
constexpr size_t kMaxInlineOps = 1024;

/// Whether the op is the whole or a part of a product that is kept apart from its reduction.
bool isLongProduct(Operation *op) {
  return op && op->getNumResults() == 1 && isWide(op->getResult(0)) &&
         !isa<ModArithDialect>(op->getDialect()) && representationOf(op->getResult(0)).hasLongProducts();
}

bool endsUnit(Operation *op) {
  return op->hasTrait<Outlined>() || (isLongProduct(op) && !llvm::all_of(op->getUsers(), isLongProduct));
}

class Unit {
public:
  explicit Unit(Operation *root) {
    add(root);
    if (!root->hasTrait<Outlined>())
      return;
    Operation *user = root->hasOneUse() ? *root->user_begin() : nullptr;
    if (user && user->getDialect() == root->getDialect() && user->getBlock() == root->getBlock() &&
        !user->hasTrait<Outlined>() && user->getResultTypes() == root->getResultTypes())
      ops.insert(user);
  }

  /// The values that come from outside, in order of first use.
  SetVector<Value> inputs() const {
    SetVector<Value> values;
    for (Operation *op : ops)
      for (Value operand : op->getOperands())
        if (!ops.contains(operand.getDefiningOp()))
          values.insert(operand);
    return values;
  }

  /// Equal for units that compute the same function of their inputs.
  std::vector<uintptr_t> shape() const {
    SetVector<Value> values = inputs();
    std::vector<uintptr_t> key;
    auto addPointer = [&](const void *pointer) { key.push_back(reinterpret_cast<uintptr_t>(pointer)); };
    for (Value value : values)
      addPointer(value.getType().getAsOpaquePointer());
    for (Operation *op : ops) {
      addPointer(op->getName().getAsOpaquePointer());
      addPointer(op->getPropertiesAsAttribute().getAsOpaquePointer());
      addPointer(op->getResult(0).getType().getAsOpaquePointer());
      for (Value operand : op->getOperands())
        key.push_back(llvm::find(values, operand) - values.begin());
      values.insert(op->getResult(0));
    }
    return key;
  }

  func::FuncOp makeFunction() const {
    SetVector<Value> values = inputs();
    OpBuilder b(ops.back()->getContext());
    auto function = func::FuncOp::create(
        ops.back()->getLoc(), ops.front()->getName().stripDialect(),
        b.getFunctionType(ValueRange(values.getArrayRef()).getTypes(), ops.back()->getResultTypes()));
    function.setPrivate();
    b.setInsertionPointToStart(function.addEntryBlock());
    IRMapping mapping;
    mapping.map(values, function.getArguments());
    for (Operation *op : ops)
      b.clone(*op, mapping);
    b.create<func::ReturnOp>(function.getLoc(), mapping.lookup(ops.back()->getResult(0)));
    return function;
  }

  void replaceWithCall(func::FuncOp function) {
    OpBuilder b(ops.back());
    ops.back()->replaceAllUsesWith(
        b.create<func::CallOp>(ops.back()->getLoc(), function, inputs().getArrayRef()));
    for (Operation *op : llvm::reverse(ops))
      if (op->use_empty())
        op->erase();
  }

private:
  void add(Operation *op) {
    for (Value operand : op->getOperands()) {
      Operation *source = operand.getDefiningOp();
      if (!source || !isWide(operand) || ops.contains(source))
        continue;
      if (!representationOf(operand).hasLongProducts() || (isLongProduct(source) && !endsUnit(source)))
        add(source);
    }
    ops.insert(op);
  }

  SetVector<Operation *> ops;
};

bool isCheap(Operation *op) {
  auto isElement = [](Value value) { return isEncoded(value) && !isWide(value); };
  return isa<BoundedOp>(op) && op->getNumResults() == 1 && isElement(op->getResult(0)) &&
         op->getNumOperands() > 0 && llvm::all_of(op->getOperands(), isElement);
}

SmallVector<Unit, 0> unitsOf(func::FuncOp function, function_ref<bool(Operation *)> isRoot) {
  SmallVector<Unit, 0> units;
  function.walk([&](Operation *op) {
    if (isRoot(op))
      units.emplace_back(op);
  });
  return units;
}

struct OutlineProducts : impl::OutlineProductsBase<OutlineProducts> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    std::map<std::vector<uintptr_t>, func::FuncOp> outlined;
    auto outline = [&](MutableArrayRef<Unit> units) {
      for (Unit &unit : units) {
        func::FuncOp &function = outlined[unit.shape()];
        if (!function) {
          function = unit.makeFunction();
          symbols.insert(function);
        }
        unit.replaceWithCall(function);
      }
    };
    for (func::FuncOp function : llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      if (function->hasAttr(kInlineAttr))
        continue;
      auto products = unitsOf(function, endsUnit);
      outline(products);
      if (auto rest = unitsOf(function, isCheap); rest.size() > kMaxInlineOps)
        outline(rest);
    }
  }
};
} // namespace
} // namespace mlir::pmns
