// A unit of outlining is an op with the trait Outlined, the wide values that only it needs, and the cheap
// op that finishes it, if there is one. A wide value ends a unit of its own if several units need it, if
// it leaves the block, or if it is a long product. In a long function every other cheap op is one too.
#include "pmns/Analysis/Frequencies.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

#include <map>

namespace mlir::pmns {
#define GEN_PASS_DEF_OUTLINEPRODUCTS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

/// Several of LLVM's passes are quadratic in the length of a block, which shows past this many ops.
constexpr size_t kMaxInlineOps = 1024;
/// A unit is straight-line code with a copy of each of its products, so a longer sum takes several.
constexpr unsigned kMaxSumsInUnit = 15;

bool isSum(Operation *op) {
  return op->getNumOperands() && op->getOperand(0).getType() == op->getResult(0).getType();
}

/// Whether the op is the whole or a part of a product that is kept apart from its reduction.
bool isLongProduct(Operation *op) {
  return isa<BoundedOp>(op) && isWide(op->getResult(0)) && !isa<ModArithDialect>(op->getDialect()) &&
         !isSum(op) && representationOf(op->getResult(0)).hasLongProducts();
}

/// Whether the op is a product, or a sum of them, that takes only a few instructions when packed.
bool isBriefWhenPacked(Operation *op) {
  return (op->hasTrait<Multiplies>() || isLinear(op)) && isWide(op->getResult(0)) &&
         packingOf(op->getResult(0).getType()).inlineProducts;
}

/// Which ops end a unit, and which belong to the unit of their users.
class Partition {
public:
  Partition(func::FuncOp function, bool packed) {
    size_t brief = 0;
    function.walk([&](Operation *op) { brief += packed && isBriefWhenPacked(op); });
    DenseMap<Operation *, Operation *> rootOf;
    DenseMap<Operation *, unsigned> sums;
    function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      bool wide = isa<BoundedOp>(op) && op->getNumResults() == 1 && isWide(op->getResult(0));
      if (!wide && !op->hasTrait<Outlined>())
        return;
      if (brief && brief <= 2 * kMaxInlineOps && isBriefWhenPacked(op))
        return;
      // Between long products and their reduction, sums stay where they are.
      if (wide && !isLongProduct(op) && representationOf(op->getResult(0)).hasLongProducts())
        return;
      Operation *root = wide && !op->use_empty() ? rootOf.lookup(*op->user_begin()) : nullptr;
      auto follows = [&](Operation *user) {
        return rootOf.lookup(user) == root && user->getBlock() == op->getBlock() &&
               isLongProduct(user) == isLongProduct(op);
      };
      bool full = root && isLinear(op) && ++sums[root] > kMaxSumsInUnit;
      if (root && !full && llvm::all_of(op->getUsers(), follows))
        inner.insert(op);
      else
        roots.insert(root = op);
      rootOf[op] = root;
    });
  }

  DenseSet<Operation *> roots, inner;
};

class Unit {
public:
  Unit(Operation *root, const DenseSet<Operation *> &inner) {
    add(root, inner);
    if (!root->hasTrait<Outlined>())
      return;
    Operation *user = root->hasOneUse() ? *root->user_begin() : nullptr;
    if (user && (user->hasTrait<Carries>() || user->hasTrait<Reduces>()) &&
        user->getBlock() == root->getBlock() && !user->hasTrait<Outlined>() &&
        user->getResultTypes() == root->getResultTypes())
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
    function->setAttr(kOutlinedAttr, b.getUnitAttr());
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
  void add(Operation *op, const DenseSet<Operation *> &inner) {
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp(); inner.contains(source) && !ops.contains(source))
        add(source, inner);
    ops.insert(op);
  }

  SetVector<Operation *> ops;
};

bool isCheap(Operation *op) {
  auto isElement = [](Value value) { return isEncoded(value) && !isWide(value); };
  return isa<BoundedOp>(op) && op->getNumResults() == 1 && isElement(op->getResult(0)) &&
         op->getNumOperands() > 0 && llvm::all_of(op->getOperands(), isElement);
}

SmallVector<Unit, 0> unitsOf(func::FuncOp function, function_ref<bool(Operation *)> isRoot,
                             const DenseSet<Operation *> &inner = {}) {
  SmallVector<Unit, 0> units;
  function.walk([&](Operation *op) {
    if (isRoot(op))
      units.emplace_back(op, inner);
  });
  return units;
}

/// The short products that run most often. Those of one loop go together.
SmallVector<Operation *> worthInlining(func::FuncOp function, const Partition &partition,
                                       const Frequencies &frequencies, size_t copies) {
  constexpr double kOften = 8;
  std::map<double, SmallVector<Operation *>, std::greater<>> byFrequency;
  function.walk([&](Operation *op) {
    if (partition.roots.contains(op) && isEncoded(op->getResult(0)) &&
        !isa<ModArithDialect>(op->getDialect()) && representationOf(op->getResult(0)).hasShortProducts())
      byFrequency[frequencies.of(op)].push_back(op);
  });
  SmallVector<Operation *> chosen;
  for (const auto &[times, ops] : byFrequency) {
    if (times < kOften || chosen.size() + ops.size() > copies)
      break;
    chosen.append(ops);
  }
  return chosen;
}

struct OutlineProducts : impl::OutlineProductsBase<OutlineProducts> {
  using OutlineProductsBase::OutlineProductsBase;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    Frequencies frequencies(getOperation());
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
      if (function->hasAttr(kInlineAttr) || function->hasAttr(kOutlinedAttr))
        continue;
      Partition partition(function, packed);
      for (Operation *op : worthInlining(function, partition, frequencies, copies))
        partition.roots.erase(op);
      auto products =
          unitsOf(function, [&](Operation *op) { return partition.roots.contains(op); }, partition.inner);
      outline(products);
      if (auto rest = unitsOf(function, isCheap); rest.size() > kMaxInlineOps)
        outline(rest);
    }
  }
};
} // namespace
} // namespace mlir::pmns
