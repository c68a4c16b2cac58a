#include "Limits.h"
#include "../Dialect/RNS/RNS.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::cox_rower;
using namespace mlir::modarith;

InFlightDiagnostic cox_rower::refuse(Operation *op) {
  return emitError(op->getLoc()) << "the Cox-Rower core cannot run " << op->getName().getStringRef() << ": ";
}

bool cox_rower::isIntegerOp(Operation *op) {
  auto isPublic = llvm::IsaPred<IntegerType, IndexType>;
  if (op->getNumResults() == 0 || op->getNumRegions() ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<SecretType, IntegerType, IndexType>))
    return false;
  if (isa_and_nonnull<ModArithDialect>(op->getDialect()))
    return llvm::all_of(op->getResultTypes(), llvm::IsaPred<SecretType>);
  return llvm::all_of(op->getResultTypes(), isPublic);
}

OwningOpRef<func::FuncOp> cox_rower::flatten(ModuleOp module) {
  auto entries = llvm::to_vector(llvm::make_filter_range(module.getOps<func::FuncOp>(),
                                                         [](func::FuncOp each) { return each.isPublic(); }));
  if (entries.size() != 1) {
    emitError(module.getLoc()) << "the Cox-Rower core runs one public function, not " << entries.size();
    return nullptr;
  }
  SymbolTable table(module);
  OwningOpRef<func::FuncOp> flat = entries.front().clone();
  SmallVector<func::CallOp> calls;
  size_t count = 0;
  auto take = [&](Operation *op) {
    ++count;
    if (auto call = dyn_cast<func::CallOp>(op))
      calls.push_back(call);
  };
  flat->walk(take);
  while (!calls.empty() && count <= kMaxWords) { // Recursion ends here too.
    func::CallOp call = calls.pop_back_val();
    Block &body = table.lookup<func::FuncOp>(call.getCallee()).front();
    IRMapping values;
    values.map(body.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : body.without_terminator())
      builder.clone(op, values)->walk(take);
    for (auto [result, returned] : llvm::zip(call.getResults(), body.back().getOperands()))
      result.replaceAllUsesWith(values.lookup(returned));
    call.erase();
  }
  if (count <= kMaxWords)
    return flat;
  emitError(flat->getLoc()) << "the Cox-Rower core has no calls, and without them the function has over "
                            << kMaxWords << " ops";
  return nullptr;
}

/// Why the core cannot run the op. Empty if it can.
static StringRef lackOf(Operation *op) {
  if (auto extension = dyn_cast<rns::ExtendOp>(op))
    return llvm::is_contained({rns::Extension::BajardImbert, rns::Extension::Kawamura}, extension.getMethod())
               ? ""
               : "its extensions are bajard_imbert and kawamura";
  if (isa<rns::ReduceOp, rns::RefreshOp>(op))
    return "run rns-expand first";
  if (isa<rns::FromIntegerOp, rns::ToIntegerOp>(op))
    return "it does not convert between residues and integers, as an inverse, a test or an encoding must: "
           "leave that to the host";
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<PtrType>))
    return "it has no arrays, which an inverse, a root and a power above 255 use too";
  bool isKnown = isa_and_nonnull<rns::RNSDialect>(op->getDialect()) || isLinear(op) || isIntegerOp(op) ||
                 isa<ConstantOp, SelectOp, SwapOp, scf::ForOp, scf::YieldOp, func::ReturnOp>(op);
  return isKnown ? "" : "it has sums, products, secret choices and loops of a fixed length";
}

/// Why the core cannot hold the value, beside those of `system`, which the first element sets.
static StringRef lackOf(Type type, const rns::System *&system) {
  if (!isa<rns::ValueType, rns::WideType, rns::HalfType>(type))
    return isa<EncodedType, ElemType>(type) ? "it holds elements only in rns or sbmm, as rns-plan leaves them"
                                            : "";
  const auto *own = static_cast<const rns::System *>(&cast<EncodedType>(type).getRepresentation());
  if (own->isLazy())
    return "its residues are canonical, and those of a lazy system are not";
  system = system ? system : own;
  return system == own ? "" : "it works in one field, with one system";
}

const rns::System *cox_rower::requireRunnable(func::FuncOp function) {
  const rns::System *system = nullptr;
  WalkResult walked = function.walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
    StringRef lack;
    for (Type type : op == function ? TypeRange(function.getArgumentTypes()) : TypeRange(op->getResults()))
      lack = lack.empty() ? lackOf(type, system) : lack;
    if (lack.empty() && op != function)
      lack = lackOf(op);
    return lack.empty() ? WalkResult::advance() : WalkResult(refuse(op) << lack);
  });
  if (walked.wasInterrupted())
    return nullptr;
  if (!llvm::all_of(function.getArgumentTypes(), llvm::IsaPred<rns::ValueType, SecretType>))
    refuse(function) << "its operands are elements and secret integers, so that its cycles are fixed";
  else if (!function.getNumResults() ||
           !llvm::all_of(function.getResultTypes(), llvm::IsaPred<rns::ValueType>))
    refuse(function) << "its results are elements";
  else
    return system;
  return nullptr;
}
