// What users' kernels and hand-written files may hold. docs/mlir-files.md states the same.
#include "pmns/Analysis/Ranges.h"
#include "pmns/Analysis/Rehearsal.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_VERIFYKERNEL
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
constexpr uint64_t kMaxArray = 1 << 20;
constexpr unsigned kMaxNesting = 64;
/// Ops on secrets are unrolled, so the time to compile them grows faster than their width.
constexpr unsigned kMaxSecretBits = 16384;

bool isAllowed(Operation *op, bool arrays) {
  if (auto lookup = dyn_cast<LookupOp>(op))
    return lookup.getStride() == 1;
  if (isa<IntInverseOp, DeclassifyOp>(op)) // It would take every lane to hold the same.
    return !op->hasAttr("modarith.uniform");
  if (isa_and_present<ModArithDialect>(op->getDialect())) // The rest reach C arguments, or mix lanes.
    return arrays ||
           !isa<ReadOp, WriteOp, ReadDigitsOp, MergeLanesOp, SpreadLaneOp, ShuffleOp, CarveOp, LoadRowsOp,
                StoreRowsOp, LoadPublicOp, StorePublicOp, PrefetchOp, ForeignCallOp>(op);
  return isPublicArithmetic(op) ||
         isa<BoundedOp, func::CallOp, func::ReturnOp, scf::ForOp, scf::IfOp, scf::YieldOp>(op);
}

LogicalResult verifyType(Operation *op, Type type) {
  if (auto secret = dyn_cast<SecretType>(type)) {
    if (secret.getWidth() > kMaxSecretBits)
      return emitError(op->getLoc()) << "a secret has at most " << kMaxSecretBits << " bits, not "
                                     << secret.getWidth();
  } else if (!isa<ElemType, EncodedType, PtrType>(type) &&
             !(type.isSignlessIntOrIndex() && publicWidth(type) - 1 < 64)) {
    return emitError(op->getLoc()) << "the type " << type << " is not allowed in a formula";
  }
  return success();
}

LogicalResult verifyOp(Operation *op, unsigned nesting, bool arrays) {
  if (!isAllowed(op, arrays) && !(isa<func::FuncOp>(op) && nesting == 0))
    return emitError(op->getLoc()) << op->getName().getStringRef() << " is not allowed in a formula";
  if (nesting > kMaxNesting + 1)
    return emitError(op->getLoc()) << "loops and branches are nested more than " << kMaxNesting << " deep";
  if (isa<arith::SelectOp>(op) && isa<ElemType, EncodedType, SecretType>(op->getResult(0).getType()))
    return emitError(op->getLoc()) << "arith.select takes public values: use modarith.select or scf.if";
  if (auto space = dyn_cast<AllocaOp>(op); space && space.getCount() > kMaxArray)
    return emitError(op->getLoc()) << "an array has at most " << kMaxArray << " entries, not "
                                   << space.getCount();
  SmallVector<Type> types(op->getResultTypes());
  if (isa<AllocaOp, TableOp>(op))
    types.push_back(op->getAttrOfType<TypeAttr>("element").getValue());
  for (Region &region : op->getRegions()) {
    if (!region.hasOneBlock() && !(region.empty() && isa<scf::IfOp>(op)))
      return emitError(op->getLoc()) << op->getName().getStringRef() << " must have a body of one block";
    llvm::append_range(types, region.getArgumentTypes());
    for (Operation &inner : region.getOps())
      if (failed(verifyOp(&inner, nesting + 1, arrays)))
        return failure();
  }
  return success(llvm::all_of(types, [&](Type type) { return succeeded(verifyType(op, type)); }));
}

struct VerifyKernel : impl::VerifyKernelBase<VerifyKernel> {
  using VerifyKernelBase::VerifyKernelBase;

  LogicalResult verifyPublic(func::FuncOp kernel) {
    for (Type type : kernel.getArgumentTypes())
      if (isa<PtrType>(type) ? !arrays : type.isIntOrIndex() && !publics)
        return emitError(kernel.getLoc()) << "a kernel takes only elements and secret integers";
    return rehearse(kernel, /*memory=*/true);
  }

  void runOnOperation() override {
    for (Operation &op : getOperation().getOps())
      if (failed(verifyOp(&op, 0, arrays)))
        return signalPassFailure();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function.isPublic() && failed(verifyPublic(function)))
        return signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
} // namespace mlir::pmns
