// A unit of outlining is an op with the trait Outlined, the wide values that only it needs, and the cheap
// op that finishes it, if there is one. A wide value ends a unit of its own if several units need it, if
// it leaves the block, or if it is a long product. If that parts an Inseparable op from a user, both units
// stay where they are.
#include "Outliner.h"
#include "pmns/Analysis/Frequencies.h"
#include "pmns/Dialect/ModArith/Inseparable.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/IR/Iterators.h"

#include <map>

namespace mlir::pmns {
#define GEN_PASS_DEF_OUTLINEPRODUCTS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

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
      if (root == op && op->hasTrait<Inseparable>()) {
        roots.erase(op);
        for (Operation *user : op->getUsers())
          roots.erase(rootOf.lookup(user));
      }
    });
  }

  DenseSet<Operation *> roots, inner;
};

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

/// A product modulo one full word is hardly longer than a call. Only a very long function shares them.
void keepOneWordProducts(Partition &partition) {
  SmallVector<Operation *> kept;
  for (Operation *root : partition.roots) {
    Value element = isEncoded(root->getResult(0)) ? root->getResult(0) : root->getOperand(0);
    const Representation &system = representationOf(element);
    if (system.hasShortProducts() && system.modulus().length() <= 64)
      kept.push_back(root);
  }
  if (kept.size() <= kMaxInlineOps)
    for (Operation *root : kept)
      partition.roots.erase(root);
}

/// The cheap op that finishes a reduction, if there is one, or else the root itself.
Operation *lastOf(Operation *root) {
  Operation *user = root->hasTrait<Outlined>() && root->hasOneUse() ? *root->user_begin() : nullptr;
  bool finishes = user && (user->hasTrait<Carries>() || user->hasTrait<Reduces>()) &&
                  user->getBlock() == root->getBlock() && !user->hasTrait<Outlined>() &&
                  user->getResultTypes() == root->getResultTypes();
  return finishes ? user : root;
}

struct OutlineProducts : impl::OutlineProductsBase<OutlineProducts> {
  using OutlineProductsBase::OutlineProductsBase;

  void runOnOperation() override {
    Frequencies frequencies(getOperation());
    Outliner outliner(getOperation());
    for (func::FuncOp function : outliner.sources()) {
      Partition partition(function, packed);
      keepOneWordProducts(partition);
      for (Operation *op : worthInlining(function, partition, frequencies, copies))
        partition.roots.erase(op);
      SmallVector<Unit, 0> units;
      function.walk([&](Operation *op) {
        if (partition.roots.contains(op))
          units.emplace_back(op, partition.inner).insert(lastOf(op));
      });
      for (const Unit &unit : units)
        outliner.outline(unit);
    }
  }
};
} // namespace
} // namespace mlir::pmns
