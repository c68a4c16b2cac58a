#include "ShareCopies.h"
#include "Aliasing.h"
#include "pmns/Analysis/Frequencies.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Sums.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::pmns {
using namespace modarith;

namespace {
/// Fewer words take hardly more code than a call.
constexpr int64_t kMinWords = 5;
/// A copy that runs this often stays where it is.
constexpr double kOften = 256;

/// Whether the store could as well read its value from memory at the last moment.
bool isCopy(StoreOp store) {
  auto load = store.getValue().getDefiningOp<LoadOp>();
  return load && load->getBlock() == store->getBlock() && !anyAfter(load, store, [&](Operation *op) {
           return op != store && mayWrite(op, {load.getAddress(), load.getType()});
         });
}

/// The addresses that a call takes in place of the store.
SmallVector<Value> addressesOf(StoreOp store) {
  SmallVector<Value> addresses{store.getAddress()};
  if (auto load = store.getValue().getDefiningOp<LoadOp>())
    addresses.push_back(load.getAddress());
  return addresses;
}

func::FuncOp makeFunction(StoreOp store) {
  ImplicitLocOpBuilder b(store.getLoc(), store.getContext());
  Operation *source = store.getValue().getDefiningOp();
  std::string name =
      isa<LoadOp>(source) ? "copy_" + std::to_string(limb::sizeOf(store.getValue())) : "constant";
  auto function = func::FuncOp::create(b.getLoc(), name,
                                       b.getFunctionType(ValueRange(addressesOf(store)).getTypes(), {}));
  function.setPrivate();
  function->setAttr(kOutlinedAttr, b.getUnitAttr());
  function->setAttr(kSumAttr, b.getUnitAttr());
  b.setInsertionPointToStart(function.addEntryBlock());
  Operation *own = b.clone(*source);
  own->setOperands(function.getArguments().drop_front());
  b.create<StoreOp>(own->getResult(0), function.getArgument(0));
  b.create<func::ReturnOp>();
  return function;
}

/// A kind of store gets a function if it has at least `fewest` that are `wanted`.
void share(ModuleOp module, size_t fewest, function_ref<bool(StoreOp)> wanted) {
  llvm::MapVector<std::pair<Type, Attribute>, SmallVector<StoreOp>> kinds;
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    if (function->hasAttr(kInlineAttr) || function->hasAttr(kOutlinedAttr))
      continue;
    function.walk([&](StoreOp store) {
      Type type = store.getValue().getType();
      if (!limb::isArray(type) || limb::isPacked(type) || !wanted(store))
        return;
      if (auto known = store.getValue().getDefiningOp<arith::ConstantOp>())
        kinds[{type, known.getValue()}].push_back(store);
      else if (isCopy(store))
        kinds[{type, {}}].push_back(store);
    });
  }
  SymbolTable symbols(module);
  for (auto &[kind, stores] : kinds) {
    if (stores.size() < fewest)
      continue;
    func::FuncOp function = makeFunction(stores.front());
    symbols.insert(function);
    for (StoreOp store : stores) {
      Operation *source = store.getValue().getDefiningOp();
      OpBuilder(store).create<func::CallOp>(store.getLoc(), function, addressesOf(store));
      store.erase();
      if (source->use_empty())
        source->erase();
    }
  }
}
} // namespace

void shareCopies(ModuleOp module) {
  if (llvm::none_of(module.getOps<func::FuncOp>(), [](func::FuncOp each) { return each->hasAttr(kSumAttr); }))
    return;
  Frequencies frequencies(module);
  share(module, 2, [&](StoreOp store) {
    return limb::sizeOf(store.getValue()) >= kMinWords && frequencies.of(store) < kOften;
  });
}

void shareEveryCopy(ModuleOp module) {
  share(module, 1, [](StoreOp store) { return limb::sizeOf(store.getValue()) > 1; });
}

} // namespace mlir::pmns
