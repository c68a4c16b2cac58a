#include "pmns-c/Bounds.h"

#include "pmns/Analysis/Bounds.h"
#include "pmns/Conversion/Specimen.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <cmath>

using namespace mlir;
using namespace mlir::modarith;
using pmns::Specimen;

static std::unique_ptr<Specimen> specimenOf(MlirAttribute system) {
  auto attribute = dyn_cast<RepresentationAttr>(unwrap(system));
  return attribute ? Specimen::of(attribute) : nullptr;
}

static RepresentationAttr systemOf(Type encoded) {
  RepresentationAttr found;
  encoded.walk([&](RepresentationAttr system) { found = system; });
  return found;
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
  DenseMap<Attribute, std::unique_ptr<Specimen>> specimens;
  for (const auto &[value, bound] : *bounds) {
    if (!isEncoded(value))
      continue;
    RepresentationAttr system = systemOf(value.getType());
    std::unique_ptr<Specimen> &specimen = specimens[system];
    if (!specimen)
      specimen = Specimen::of(system);
    if (!specimen)
      return false;
    const Representation &rules = system.getRepresentation();
    std::string text = rules.describe(bound);
    PmnsBound facts{wrap(system), wrap(IntArrayAttr::get(op->getContext(), bound)),
                    specimen->size(value.getType(), bound).value_or(NAN),
                    !isWide(value) && isWithin(bound, rules.reduced()), wrap(StringRef(text))};
    out(wrap(value), &facts, data);
  }
  return true;
}

PmnsUse pmnsOperationGetUse(MlirOperation op) {
  Operation *user = unwrap(op);
  if (user->hasTrait<Multiplies>())
    return PmnsUseFactor;
  bool computes = isa<BoundedOp>(user) && llvm::any_of(user->getResults(), isEncoded);
  return computes || isa_and_present<scf::SCFDialect>(user->getDialect()) ? PmnsUseOther : PmnsUseExit;
}
