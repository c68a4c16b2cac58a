// The pass, the shape of arrays in registers, and the elementwise ops.
#include "VectorLowering.h"
#include "pmns/Conversion/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_LIMBTOVECTOR
#include "pmns/Conversion/Passes.h.inc"

/// If half a register holds every packed array, it is the quicker choice.
int64_t VectorLowering::wordsToPack(ModuleOp module) {
  constexpr int64_t kHalf = limb::kPackedWords / 2;
  AttrTypeWalker walker;
  walker.addWalk([](VectorType array) {
    return array.getNumElements() > kHalf ? WalkResult::interrupt() : WalkResult::advance();
  });
  WalkResult longer = module.walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (walker.walk(type).wasInterrupted())
        return WalkResult::interrupt();
    return walker.walk(op->getAttrDictionary());
  });
  return longer.wasInterrupted() ? limb::kPackedWords : kHalf;
}

Type VectorLowering::laneType(Type word) const { return lanes == 1 ? word : VectorType::get({lanes}, word); }

SmallVector<Type> VectorLowering::convert(Type type) {
  if (isa<modarith::PtrType>(type))
    return {b.getType<LLVM::LLVMPointerType>()};
  if (!limb::isArray(type))
    return {type};
  auto array = cast<ShapedType>(type);
  if (limb::isPacked(type))
    return SmallVector<Type>(llvm::divideCeil(array.getNumElements(), packedWords),
                             array.clone({packedWords}));
  return SmallVector<Type>(array.getNumElements(), laneType(array.getElementType()));
}

/// The spare words of a packed array are zero.
Values VectorLowering::constant(ShapedType array, ArrayRef<Attribute> words) {
  auto type = dyn_cast<VectorType>(registerType(array));
  size_t step = limb::isPacked(array) ? packedWords : 1;
  Values registers;
  for (size_t start = 0; start < words.size(); start += step) {
    SmallVector<Attribute> part(words.drop_front(start).take_front(step));
    part.resize(step, b.getZeroAttr(array.getElementType()));
    registers.push_back(
        machine.constant(cast<TypedAttr>(type ? DenseElementsAttr::get(type, part) : part[0])));
  }
  return registers;
}

static StringRef elementwiseName(Operation *op) {
  if (isa<limb::RoundOp>(op))
    return LLVM::RoundEvenOp::getOperationName();
  return llvm::StringSwitch<StringRef>(op->getName().getStringRef())
      .Case("arith.addi", "llvm.add")
      .Case("arith.subi", "llvm.sub")
      .Case("arith.muli", "llvm.mul")
      .Case("arith.andi", "llvm.and")
      .Case("arith.ori", "llvm.or")
      .Case("arith.xori", "llvm.xor")
      .Case("arith.shli", "llvm.shl")
      .Case("arith.shrui", "llvm.lshr")
      .Case("arith.shrsi", "llvm.ashr")
      .Case("arith.addf", "llvm.fadd")
      .Case("arith.subf", "llvm.fsub")
      .Case("arith.mulf", "llvm.fmul")
      .Case("arith.extui", "llvm.zext")
      .Case("arith.trunci", "llvm.trunc")
      .Case("arith.sitofp", "llvm.sitofp")
      .Case("arith.fptosi", "llvm.fptosi")
      .Default("");
}

Values VectorLowering::elementwise(Operation *op, StringRef llvmName) {
  SmallVector<Values> operands = llvm::map_to_vector(op->getOperands(), [&](Value v) { return all(v); });
  Values results;
  for (auto [k, type] : llvm::enumerate(convert(op->getResult(0).getType()))) {
    OperationState state(op->getLoc(), llvmName);
    for (const Values &operand : operands)
      state.addOperands(operand[k]);
    state.addTypes(type);
    results.push_back(b.create(state)->getResult(0));
  }
  return results;
}

Values VectorLowering::words(Value array) {
  Values registers = all(array);
  if (!limb::isPacked(array.getType()))
    return registers;
  return llvm::map_to_vector(llvm::seq(limb::sizeOf(array)), [&](int64_t i) -> Value {
    return b.create<LLVM::ExtractElementOp>(registers[i / packedWords], machine.index(i % packedWords));
  });
}

Values VectorLowering::gather(limb::GatherOp op) {
  if (limb::isPacked(op.getInput().getType()) && limb::isPacked(op.getType())) {
    Values registers;
    for (ArrayRef<int32_t> rest = op.getIndices(); !rest.empty();
         rest = rest.drop_front(rest.take_front(packedWords).size())) {
      SmallVector<int32_t> indices(rest.take_front(packedWords));
      indices.resize(packedWords, -1);
      registers.push_back(shuffle(op.getInput(), indices));
    }
    return registers;
  }
  Values input = words(op.getInput());
  SmallVector<Type> types = convert(op.getType());
  Values result(types.size(), machine.orZero({}, types.front()));
  for (auto [j, index] : llvm::enumerate(op.getIndices())) {
    if (index < 0)
      continue;
    if (!limb::isPacked(op.getType())) {
      result[j] = input[index];
      continue;
    }
    Value &target = result[j / packedWords];
    target = b.create<LLVM::InsertElementOp>(target, input[index],
                                             machine.index(static_cast<int64_t>(j) % packedWords));
  }
  return result;
}

Values VectorLowering::mergeLanes(modarith::MergeLanesOp op) {
  Values merged = all(op.getInputs().front());
  for (int32_t lane = 1; lane < static_cast<int32_t>(op.getInputs().size()); ++lane) {
    auto mask = llvm::to_vector(llvm::seq<int32_t>(static_cast<int32_t>(lanes)));
    mask[lane] += static_cast<int32_t>(lanes);
    for (auto [word, other] : llvm::zip(merged, all(op.getInputs()[lane])))
      word = b.create<LLVM::ShuffleVectorOp>(word, other, mask);
  }
  return merged;
}

Values VectorLowering::spreadLane(modarith::SpreadLaneOp op) {
  SmallVector<int32_t> mask(lanes, static_cast<int32_t>(op.getLane()));
  return llvm::map_to_vector(all(op.getInput()), [&](Value word) {
    return lanes == 1 ? word : b.create<LLVM::ShuffleVectorOp>(word, word, mask);
  });
}

/// LLVM would call a library, or abort, for what the target lacks.
LogicalResult VectorLowering::checkTarget(Operation *op) {
  const Features &target = machine.target;
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto function = dyn_cast<func::FuncOp>(op))
    llvm::append_range(types, function.getArgumentTypes());
  for (Type type : types) {
    if (isa<modarith::ElemType, modarith::SecretType, modarith::EncodedType>(type))
      return op->emitOpError() << "has the type " << type << ": lower it to limb first";
    if (!limb::isArray(type))
      continue;
    if (getElementTypeOrSelf(type).isF64() && !target.fma)
      return op->emitOpError() << "works in doubles, but " << target.name << " has no fused multiply-add";
    if (limb::isPacked(type) && lanes != 1)
      return op->emitOpError() << "is packed, which takes one lane, not " << lanes;
  }
  if (lanes != 1 && isa<limb::AddModOp, limb::SubModOp, limb::MontMulOp, limb::MontSquareOp>(op))
    return op->emitOpError() << "works on one lane, not " << lanes;
  auto spread = dyn_cast<modarith::SpreadLaneOp>(op);
  int64_t needed = spread                            ? spread.getLane() + int64_t{1}
                   : isa<modarith::MergeLanesOp>(op) ? op->getNumOperands()
                                                     : 0;
  if (needed > lanes)
    return op->emitOpError() << "needs " << needed << " lanes, but there are " << lanes;
  return success();
}

LogicalResult VectorLowering::lower(Operation *op) {
  if (failed(checkTarget(op)))
    return failure();
  current = op;
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    machine.forgetConstants();
    function->setAttr("target_features",
                      LLVM::TargetFeaturesAttr::get(b.getContext(), machine.target.features));
    return copy(op);
  }
  bool makesArray = op->getNumResults() == 1 && limb::isArray(op->getResult(0).getType());
  if (StringRef name = elementwiseName(op); makesArray && !name.empty())
    return set(op->getResult(0), elementwise(op, name));
  if (auto literal = dyn_cast<arith::ConstantOp>(op); makesArray && literal) {
    auto values = cast<ElementsAttr>(literal.getValue());
    return set(literal, constant(values.getShapedType(), llvm::to_vector(values.getValues<Attribute>())));
  }
  if (auto product = dyn_cast<limb::ToeplitzOp>(op))
    return toeplitz(product);
  if (auto reveal = dyn_cast<modarith::DeclassifyOp>(op))
    return lanes == 1 ? set(reveal, one(reveal.getInput()))
                      : op->emitOpError() << "works on one lane, not " << lanes;
  FailureOr<Values> results = TypeSwitch<Operation *, FailureOr<Values>>(op)
                                  .Case([&](limb::GatherOp typed) { return gather(typed); })
                                  .Case([&](modarith::MergeLanesOp typed) { return mergeLanes(typed); })
                                  .Case([&](modarith::SpreadLaneOp typed) { return spreadLane(typed); })
                                  .Case([&](limb::MacOp typed) { return mac(typed); })
                                  .Case([&](limb::MatVecOp typed) { return matvec(typed); })
                                  .Case([&](limb::MulAddOp typed) { return multiplyAdd(typed); })
                                  .Case([&](limb::SubtractOnceOp typed) { return subtractOnce(typed); })
                                  .Case([&](limb::CarryOp typed) { return carry(typed); })
                                  .Case([&](limb::RepackOp typed) { return repack(typed); })
                                  .Case([&](limb::RedcOp typed) { return redc(typed); })
                                  .Case([&](limb::AddModOp typed) { return addMod(typed); })
                                  .Case([&](limb::SubModOp typed) { return subMod(typed); })
                                  .Case([&](limb::MontMulOp typed) { return montMul(typed); })
                                  .Case([&](limb::MontSquareOp typed) { return montSquare(typed); })
                                  .Default([&](Operation *) { return lowerMemory(op); });
  if (succeeded(results))
    return op->getNumResults() ? set(op->getResult(0), *results) : success();
  bool onArrays = makesArray || llvm::any_of(op->getOperandTypes(), limb::isArray);
  if (onArrays && !isa<func::FuncDialect, scf::SCFDialect>(op->getDialect()))
    return op->emitOpError("has no lowering for arrays of words");
  return copy(op);
}

namespace {
struct LimbToVector : impl::LimbToVectorBase<LimbToVector> {
  using LimbToVectorBase::LimbToVectorBase;

  void runOnOperation() override {
    const Features *found = findFeatures(target);
    Location loc = getOperation().getLoc();
    if (!found)
      emitError(loc) << "unknown target '" << target << "': use x86-64, avx2, avx512, avx512-ifma or aarch64";
    else if (!llvm::isPowerOf2_32(lanes) || lanes > found->lanes)
      emitError(loc) << target << " takes a power of two up to " << found->lanes << " as lanes, not "
                     << lanes.getValue();
    else if (succeeded(VectorLowering(getOperation(), *found, lanes).run()))
      return;
    signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
