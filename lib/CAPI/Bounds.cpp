#include "pmns-c/Bounds.h"
#include "pmns-c/Types.h"

#include "pmns/Analysis/Bounds.h"
#include "pmns/Conversion/Routines.h"
#include "pmns/Conversion/Specimen.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"

#include <cmath>

using namespace mlir;
using namespace mlir::modarith;
using pmns::Specimen;

static std::unique_ptr<Specimen> specimenOf(MlirAttribute system) {
  auto attribute = dyn_cast<RepresentationAttr>(unwrap(system));
  return attribute ? Specimen::of(attribute) : nullptr;
}

using Specimens = DenseMap<Attribute, std::unique_ptr<Specimen>>;

static bool passOn(Value value, const Bound &bound, Specimens &specimens, PmnsBoundCallback out, void *data) {
  MlirAttribute system = pmnsTypeGetSystem(wrap(value.getType()));
  std::unique_ptr<Specimen> &specimen = specimens[unwrap(system)];
  if (!specimen)
    specimen = specimenOf(system);
  if (!specimen)
    return false;
  const Representation &rules = representationOf(value);
  std::string text = rules.describe(bound);
  PmnsBound facts{system, wrap(IntArrayAttr::get(value.getContext(), bound)),
                  specimen->size(value.getType(), bound).value_or(NAN),
                  !isWide(value) && isWithin(bound, rules.reduced()), wrap(StringRef(text))};
  out(wrap(value), &facts, data);
  return true;
}

static FailureOr<Bound> carriedBound(scf::ForOp loop, Value value, const BoundMap &bounds) {
  FailureOr<SmallVector<Bound>> stated = statedInvariant(loop);
  if (failed(stated))
    return failure();
  auto result =
      isa<OpResult>(value) ? cast<OpResult>(value) : loop.getTiedLoopResult(cast<BlockArgument>(value));
  unsigned position = result.getResultNumber();
  size_t earlier = llvm::count_if(loop.getResults().take_front(position), isEncoded);
  return *contract(value.getType(),
                   stated->empty() ? bounds.at(loop.getInitArgs()[position]) : (*stated)[earlier]);
}

static FailureOr<Bound> inferBound(Value value, Operation *op, ArrayRef<MlirAttribute> given) {
  BoundMap bounds;
  auto operands = llvm::to_vector(llvm::make_filter_range(op->getOperands(), isEncoded));
  if (!isEncoded(value) || operands.size() != given.size())
    return op->emitOpError("needs an encoded value, and a bound for each encoded operand");
  for (auto [operand, attribute] : llvm::zip(operands, given)) {
    auto entries = dyn_cast<IntArrayAttr>(unwrap(attribute));
    if (!entries || entries.getValues().size() != cast<EncodedType>(operand.getType()).getBoundSize())
      return op->emitOpError("was given the bound of a value of another type");
    bounds[operand] = entries.getValues();
  }
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return carriedBound(loop, value, bounds);
  if (failed(verify(op, /*verifyRecursively=*/false)))
    return failure();
  if (auto bounded = dyn_cast<BoundedOp>(op)) {
    llvm::Expected<Bound> bound = BoundRules().infer(bounded, op->getOperands(), bounds);
    if (!bound)
      return op->emitOpError("may overflow: ") << llvm::toString(bound.takeError());
    return *bound;
  }
  SymbolTableCollection symbols;
  auto call = dyn_cast<func::CallOp>(op);
  func::FuncOp stating = call ? calleeOf(call, symbols) : dyn_cast<func::FuncOp>(op);
  if (call && !stating)
    return op->emitOpError("calls no function");
  if ((stating && failed(verifyContracts(stating))) || failed(assumeContracts(value, op, symbols, bounds)))
    return failure();
  return Bound(bounds.at(value));
}

bool pmnsDescribe(MlirAttribute system, MlirStringCallback out, void *data) {
  auto attribute = dyn_cast<RepresentationAttr>(unwrap(system));
  if (!attribute)
    return false;
  llvm::json::Object parameters = attribute.getRepresentation().parameters();
  if (llvm::json::Object *set = parameters.getObject("set"))
    set->try_emplace("p", attribute.getRepresentation().modulus().str());
  std::string text = llvm::formatv("{0}", llvm::json::Value(std::move(parameters)));
  out(wrap(StringRef(text)), data);
  return true;
}

bool pmnsElementLayout(MlirAttribute system, bool packed, int64_t *bytes, PmnsPartCallback out, void *data) {
  std::unique_ptr<Specimen> specimen = specimenOf(system);
  if (!specimen)
    return false;
  pmns::ElementLayout layout = specimen->layout(packed);
  *bytes = layout.bytes;
  for (auto [start, words] : layout.parts)
    out(start, words, data);
  return true;
}

bool pmnsListLimits(MlirAttribute system, PmnsLimitCallback out, void *data) {
  std::unique_ptr<Specimen> specimen = specimenOf(system);
  if (!specimen)
    return false;
  const Representation &rules = cast<RepresentationAttr>(unwrap(system)).getRepresentation();
  for (const pmns::Limit &limit : specimen->limits())
    out(wrap(limit.name), limit.multiple, wrap(StringRef(rules.describe(limit.bound))), data);
  return true;
}

bool pmnsProveBounds(MlirOperation function, PmnsBoundCallback out, void *data, MlirStringCallback error,
                     void *errorData) {
  Operation *op = unwrap(function);
  ScopedDiagnosticHandler handler(op->getContext(),
                                  [&](Diagnostic &said) { error(wrap(StringRef(said.str())), errorData); });
  FailureOr<BoundMap> bounds = isa<func::FuncOp>(op) ? proveBounds(cast<func::FuncOp>(op))
                                                     : FailureOr<BoundMap>(op->emitOpError("is no function"));
  if (failed(bounds))
    return false;
  Specimens specimens;
  return llvm::all_of(*bounds, [&](const auto &entry) {
    return !isEncoded(entry.first) || passOn(entry.first, entry.second, specimens, out, data);
  });
}

bool pmnsInferBound(MlirValue value, size_t count, const MlirAttribute *operands, PmnsBoundCallback out,
                    void *data, MlirStringCallback error, void *errorData) {
  Value asked = unwrap(value);
  ScopedDiagnosticHandler handler(asked.getContext(),
                                  [&](Diagnostic &said) { error(wrap(StringRef(said.str())), errorData); });
  Operation *owner = isa<OpResult>(asked) ? asked.getDefiningOp() : asked.getParentBlock()->getParentOp();
  FailureOr<Bound> bound = inferBound(asked, owner, {operands, count});
  Specimens specimens;
  return succeeded(bound) && passOn(asked, *bound, specimens, out, data);
}

bool pmnsListRoutines(MlirModule module, bool packed, MlirStringCallback out, void *data) {
  FailureOr<llvm::json::Object> listed = pmns::listRoutines(unwrap(module), packed);
  if (failed(listed))
    return false;
  std::string text = llvm::formatv("{0}", llvm::json::Value(std::move(*listed)));
  out(wrap(StringRef(text)), data);
  return true;
}

PmnsUse pmnsOperationGetUse(MlirOperation op) {
  Operation *user = unwrap(op);
  if (user->hasTrait<Multiplies>())
    return PmnsUseFactor;
  bool computes = isa<BoundedOp>(user) && llvm::any_of(user->getResults(), isEncoded);
  return computes || isa_and_present<scf::SCFDialect>(user->getDialect()) ? PmnsUseOther : PmnsUseExit;
}
