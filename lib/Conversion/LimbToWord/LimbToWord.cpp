// The pass: it checks each op against the target, and hands it to its lowering.
#include "Lowerings.h"
#include "Schedule.h"
#include "pmns/Conversion/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_LIMBTOWORD
#include "pmns/Conversion/Passes.h.inc"

/// LLVM would call a library, or abort, for what the target lacks.
static LogicalResult checkTarget(Operation *op, const Target &target, unsigned lanes) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto function = dyn_cast<func::FuncOp>(op))
    llvm::append_range(types, function.getArgumentTypes());
  for (Type type : types) {
    if (isa<modarith::ElemType, modarith::SecretType, modarith::EncodedType>(type))
      return op->emitOpError() << "has the type " << type << ": lower it to limb first";
    if (!limb::isArray(type))
      continue;
    if (getElementTypeOrSelf(type).isF64() && !target.capabilities.has(Capabilities::Fma))
      return op->emitOpError() << "works in doubles, but " << target.name << " has no fused multiply-add";
    if (limb::isPacked(type) && lanes != 1)
      return op->emitOpError() << "is packed, which takes one lane, not " << lanes;
  }
  bool needsOneLane = isa<modarith::DeclassifyOp>(op) && !op->hasAttr("modarith.uniform");
  if (lanes != 1 && !limb::isOnOneWord(op) &&
      (needsOneLane || isa<limb::AddModOp, limb::SubModOp, limb::AddWordsOp, limb::SubWordsOp,
                           limb::AddWrapOp, limb::ScaleWordsOp, limb::SolinasReduceOp, limb::MulWordsOp,
                           limb::SquareWordsOp, limb::MontReduceOp, limb::MontMulOp, limb::MontSquareOp>(op)))
    return op->emitOpError() << "works on one lane, not " << lanes;
  size_t indices = TypeSwitch<Operation *, size_t>(op)
                       .Case([](modarith::ShuffleOp shuffle) { return shuffle.getIndices().size(); })
                       .Case<modarith::LoadRowsOp, modarith::StoreRowsOp>([&](auto access) {
                         return access.getIndices().size() == 1 ? lanes : access.getIndices().size();
                       })
                       .Default(size_t{lanes});
  if (indices != lanes)
    return op->emitOpError() << "has " << indices << " indices, but there are " << lanes << " lanes";
  auto spread = dyn_cast<modarith::SpreadLaneOp>(op);
  int64_t needed = spread                            ? spread.getLane() + int64_t{1}
                   : isa<modarith::MergeLanesOp>(op) ? op->getNumOperands()
                                                     : 0;
  if (needed > lanes)
    return op->emitOpError() << "needs " << needed << " lanes, but there are " << lanes;
  return success();
}

namespace {
class Lowering : public to_word::Context {
public:
  Lowering(ModuleOp module, const Target &row, unsigned lanes)
      : Context(module, row.capabilities, lanes), row(row) {}

  void declareForeignFunctions() {
    Type address = b.getType<word::PtrType>();
    b.setInsertionPointToEnd(module.getBody());
    for (StringAttr name : foreign)
      if (!module.lookupSymbol(name))
        b.create<func::FuncOp>(name, b.getFunctionType({address, address, b.getI64Type()}, {})).setPrivate();
  }

private:
  LogicalResult lower(Operation *op) override {
    if (failed(checkTarget(op, row, lanes)))
      return failure();
    if (isa<func::FuncOp>(op))
      w.forgetConstants();
    if (std::optional<Values> registers = replacement(op)) {
      for (auto [k, result] : llvm::enumerate(op->getResults())) {
        size_t each = registers->size() / op->getNumResults(); // An op's results are of one type.
        (void)set(result, ArrayRef(*registers).slice(k * each, each));
      }
      return success();
    }
    bool onArrays = llvm::any_of(op->getResultTypes(), limb::isArray) ||
                    llvm::any_of(op->getOperandTypes(), limb::isArray);
    if (onArrays && !isa<func::FuncDialect, scf::SCFDialect>(op->getDialect()))
      return op->emitOpError("has no lowering for arrays of words");
    return copy(op);
  }

  std::optional<Values> replacement(Operation *op) {
    using namespace limb;
    using namespace modarith;
    using Result = std::optional<Values>;
    if (Result registers = to_word::lowerOnOneWord(*this, op))
      return registers;
    auto itsOwn = [&](auto typed) { return to_word::lower(*this, typed); };
    return TypeSwitch<Operation *, Result>(op)
        .Case<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp, arith::OrIOp, arith::XOrIOp,
              arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp, arith::AddFOp, arith::SubFOp, arith::MulFOp,
              arith::ExtUIOp, arith::TruncIOp, arith::SIToFPOp, arith::FPToSIOp>([&](Operation *) {
          bool onArrays = isArray(op->getResult(0).getType()) && isArray(op->getOperand(0).getType());
          return onArrays ? Result(elementwise(op, op->getName())) : std::nullopt;
        })
        .Case([&](limb::RoundOp) {
          return elementwise(op, OperationName(word::RoundOp::getOperationName(), b.getContext()));
        })
        .Case([&](arith::ConstantOp literal) -> Result {
          auto values = dyn_cast<ElementsAttr>(literal.getValue());
          if (!isArray(literal.getType()) || !values.tryGetValues<Attribute>())
            return std::nullopt;
          return constant(values.getShapedType(), llvm::to_vector(values.getValues<Attribute>()));
        })
        .Case([&](PrefetchOp hint) {
          b.create<word::PrefetchOp>(one(hint.getAddress()));
          return Values();
        })
        .Case([&](CarveOp part) { return Values{w.offset(one(part.getBase()), one(part.getOffset()))}; })
        .Case([&](DeclassifyOp reveal) {
          Value word = one(reveal.getInput());
          return Values{lanes == 1 ? word : w.extract(word, 0)};
        })
        .Case<GatherOp, MacOp, MatVecOp, MulAddOp, ToeplitzOp, CarryOp, RepackOp, RedcOp, AddModOp, SubModOp,
              AddWordsOp, MulWordsOp, SquareWordsOp, MontReduceOp, MontMulOp, MontSquareOp, SubtractOnceOp,
              limb::TableOp>(itsOwn)
        .Case<InverseOp>(itsOwn)
        .Case<SubWordsOp, AddWrapOp, ScaleWordsOp, SolinasReduceOp>(itsOwn)
        .Case<SplitMacOp, LostSumOp, StepsOp>(itsOwn)
        .Case<MergeLanesOp, SpreadLaneOp, FromMaskOp, ToMaskOp, SelectOp, LookupOp, AllocaOp, PublicEntryOp,
              AdvanceOp, LoadOp, StoreOp, ReadOp, WriteOp>(itsOwn)
        .Case<modarith::ShuffleOp, LoadRowsOp, StoreRowsOp, LoadPublicOp, StorePublicOp, ForeignCallOp>(
            itsOwn)
        .Default([](Operation *) { return std::nullopt; });
  }

  /// The op `name` on each register.
  Values elementwise(Operation *op, OperationName name) {
    SmallVector<Values> operands = llvm::map_to_vector(op->getOperands(), [&](Value v) { return all(v); });
    Values results;
    for (auto [k, type] : llvm::enumerate(convert(op->getResult(0).getType()))) {
      OperationState state(op->getLoc(), name);
      for (const Values &operand : operands)
        state.addOperands(operand[k]);
      state.addTypes(type);
      results.push_back(b.create(state)->getResult(0));
    }
    return results;
  }

  const Target &row;
};

struct LimbToWord : impl::LimbToWordBase<LimbToWord> {
  using LimbToWordBase::LimbToWordBase;

  void runOnOperation() override {
    Location loc = getOperation().getLoc();
    const Target *found = findTarget(target, loc);
    if (!found)
      return signalPassFailure();
    // A register has that many lanes of 32 bits. Words of 64 then take two registers.
    if (unsigned most = 2 * found->capabilities.lanes; !llvm::isPowerOf2_32(lanes) || lanes > most) {
      emitError(loc) << target << " takes a power of two up to " << most << " as lanes, not "
                     << lanes.getValue();
      return signalPassFailure();
    }
    Lowering lowering(getOperation(), *found, lanes);
    if (failed(lowering.run()))
      return signalPassFailure();
    to_word::shortenLives(getOperation());
    to_word::scheduleInterleaved(getOperation());
    to_word::poolConstants(getOperation());
    lowering.declareForeignFunctions();
  }
};
} // namespace
} // namespace mlir::pmns
