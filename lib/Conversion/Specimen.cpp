#include "pmns/Conversion/Specimen.h"

#include "pmns/Conversion/Registration.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"

#include <cmath>

using namespace mlir;
using namespace mlir::modarith;
using pmns::Specimen;

static OwningOpRef<ModuleOp> buildProduct(RepresentationAttr attribute) {
  MLIRContext *context = attribute.getContext();
  context->loadDialect<func::FuncDialect>();
  ImplicitLocOpBuilder b(UnknownLoc::get(context), context);
  const Representation &system = attribute.getRepresentation();
  Type field = ElemType::get(context, system.modulus(), system.degree(), system.nonresidue());
  OwningOpRef<ModuleOp> module = b.create<ModuleOp>();
  module.get()->setAttr(kRepresentationAttr, attribute);
  b.setInsertionPointToEnd(module->getBody());
  auto function = b.create<func::FuncOp>("product", b.getFunctionType({field, field}, field));
  b.setInsertionPointToEnd(function.addEntryBlock());
  b.create<func::ReturnOp>(b.create<MulOp>(function.getArgument(0), function.getArgument(1)).getResult());
  return module;
}

std::unique_ptr<Specimen> Specimen::of(RepresentationAttr system) {
  auto specimen = std::make_unique<Specimen>();
  Specimen &s = *specimen;
  s.system = &system.getRepresentation();
  s.module = buildProduct(system);
  PassManager pm(system.getContext());
  pm.addPass(findRepresentation(system.getDialect().getNamespace())->conversion(/*packed=*/false));
  if (failed(pm.run(*s.module)))
    return nullptr;
  auto function = *s.module->getOps<func::FuncOp>().begin();
  s.element = function.getArgument(0);
  for (BoundedOp op : function.getOps<BoundedOp>())
    (op->hasTrait<Delayable>() || !s.reduction.empty() ? s.reduction : s.product).push_back(op);
  SmallVector<BoundedOp> unreduced = s.product;
  if (auto fused = dyn_cast<FusedProductOp>(s.product.back().getOperation())) {
    OpBuilder b(fused);
    Value product = fused.buildProduct(b);
    unreduced = {product.getDefiningOp<BoundedOp>()};
    s.reduction = {s.system->buildReduction(b, product).getDefiningOp<BoundedOp>()};
  }
  if (MaybeBound unit = s.through(unreduced, s.system->reduced()); unit && !s.reduction.empty()) {
    s.wide = s.reduction.front()->getOperand(0).getType();
    s.unitProduct = *unit;
  }
  return specimen;
}

pmns::ElementLayout Specimen::layout(bool packed) const {
  Type type = element.getType();
  LimbLowering lowering(*module, packed);
  std::unique_ptr<LimbRules> rules = findRepresentation(type.getDialect().getNamespace())->rules(lowering);
  auto array = cast<ShapedType>(rules->convert(type).front());
  int64_t entries = llvm::alignTo(array.getNumElements(), limb::isPacked(array) ? limb::kPackedWords : 1);
  return {entries * array.getElementTypeBitWidth() / 8, rules->parts(type)};
}

std::optional<double> Specimen::size(Type type, const Bound &bound) const {
  if (type != element.getType() && type != wide)
    return std::nullopt;
  const Bound &unit = type == wide ? unitProduct : system->reduced();
  return std::exp2(system->extent(type, bound).log2() - system->extent(type, unit).log2());
}

Specimen::MaybeBound Specimen::recoverable(Type type, llvm::Expected<Bound> bound) const {
  MaybeBound found = llvm::expectedToOptional(std::move(bound));
  return found && system->isRecoverable(type, *found) ? found : std::nullopt;
}

/// What a chain of ops makes of its first operand. Any other operand is a reduced element.
Specimen::MaybeBound Specimen::through(ArrayRef<BoundedOp> ops, Bound bound) const {
  for (BoundedOp op : ops) {
    SmallVector<Bound> operands(op->getNumOperands(), system->reduced());
    operands.front() = bound;
    MaybeBound next = recoverable(op->getResult(0).getType(), op.inferBound(operands));
    if (!next)
      return std::nullopt;
    bound = *next;
  }
  return bound;
}

/// An element's bound after the planner's first step, if that only moves carries.
Bound Specimen::carried(const Bound &bound) const {
  OpBuilder b = OpBuilder::atBlockBegin(Value(element).getParentBlock());
  if (isWithin(bound, system->reduced()))
    return bound;
  OwningOpRef<Operation *> step = system->shrink(b, element, bound).getDefiningOp();
  return step.get()->hasTrait<Carries>() ? through({cast<BoundedOp>(step.get())}, bound).value_or(bound)
                                         : bound;
}

std::optional<pmns::Limit> Specimen::largest(StringLiteral name, Type type, const Bound &unit,
                                             function_ref<bool(const Bound &)> holds) const {
  auto times = [&](int64_t multiple) { return system->lazyMultiple(type, unit, multiple); };
  auto fits = [&](int64_t multiple) {
    MaybeBound bound = times(multiple);
    return bound && holds(*bound);
  };
  int64_t best = 0;
  for (int64_t step = int64_t{1} << llvm::Log2_64(kMaxMultiple); step; step /= 2)
    best += best + step <= kMaxMultiple && fits(best + step) ? step : 0;
  return best ? std::optional(Limit{name, best, *times(best)}) : std::nullopt;
}

SmallVector<pmns::Limit> Specimen::limits() const {
  const Bound &reduced = system->reduced();
  Type type = element.getType();
  auto reducible = [&](Type held) {
    return [this, held](const Bound &bound) { return system->isRecoverable(held, bound); };
  };
  auto multiplies = [&](const Bound &bound) {
    return through(product, bound) || through(product, carried(bound));
  };
  SmallVector<Limit> found{{"reduced", 1, reduced}};
  found.push_back(largest("factor", type, reduced, multiplies).value_or(Limit{"factor", 1, reduced}));
  found.push_back(largest("element", type, reduced, reducible(type)).value_or(Limit{"element", 1, reduced}));
  if (!wide)
    return found;
  auto endsReduced = [&](const Bound &bound) {
    MaybeBound result = through(reduction, bound);
    return result && isWithin(carried(*result), reduced);
  };
  found.push_back({"unit_product", 1, unitProduct});
  for (const auto &limit : {largest("free_product", wide, unitProduct, endsReduced),
                            largest("product", wide, unitProduct, reducible(wide))})
    if (limit)
      found.push_back(*limit);
  return found;
}
