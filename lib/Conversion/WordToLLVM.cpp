// Replaces ops in place, one by one. Those that differ between architectures go to the target's Machine.
#include "pmns/Conversion/Passes.h"
#include "pmns/Target/Machine.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_WORDTOLLVM
#include "pmns/Conversion/Passes.h.inc"

namespace {
/// The ops that only change their name. Upstream converts those of `arith` too, but several times slower.
DenseMap<OperationName, OperationName> twins(MLIRContext *context) {
  constexpr std::pair<StringLiteral, StringLiteral> kNames[] = {
      {"arith.addi", "llvm.add"},
      {"arith.subi", "llvm.sub"},
      {"arith.muli", "llvm.mul"},
      {"arith.andi", "llvm.and"},
      {"arith.ori", "llvm.or"},
      {"arith.xori", "llvm.xor"},
      {"arith.shli", "llvm.shl"},
      {"arith.shrui", "llvm.lshr"},
      {"arith.shrsi", "llvm.ashr"},
      {"arith.minui", "llvm.intr.umin"},
      {"arith.addf", "llvm.fadd"},
      {"arith.subf", "llvm.fsub"},
      {"arith.mulf", "llvm.fmul"},
      {"arith.extui", "llvm.zext"},
      {"arith.extsi", "llvm.sext"},
      {"arith.trunci", "llvm.trunc"},
      {"arith.sitofp", "llvm.sitofp"},
      {"arith.fptosi", "llvm.fptosi"},
      {"arith.bitcast", "llvm.bitcast"},
      {"word.regroup", "llvm.bitcast"},
      {"word.fma", "llvm.intr.fma"},
      {"word.round", "llvm.intr.roundeven"},
      {"word.byte_swap", "llvm.intr.bswap"},
      {"word.extract", "llvm.extractelement"},
      {"word.insert", "llvm.insertelement"},
      {"word.reduce_or", "llvm.intr.vector.reduce.or"}};
  DenseMap<OperationName, OperationName> found;
  for (auto [from, to] : kNames)
    found.try_emplace(OperationName(from, context), to, context);
  return found;
}

/// A factor of `op`, extended to its result's type. Instruction selection folds this into the multiply.
Value extend(Instructions &b, word::MulWideOp op, Value factor) {
  // Some multipliers take halves only once they are packed. LLVM would undo that, and multiply lane by lane.
  if (op.getType() == factor.getType() && word::lanesOf(op.getType()) == 2 &&
      !b.target.capabilities.has(Capabilities::MemoryOperands) && !factor.getDefiningOp<LLVM::ConstantOp>()) {
    Value halves = b.create<LLVM::TruncOp>(word::withLane(op.getType(), b.getI32Type()), factor);
    factor = b.target.architecture.machine().opaque(b, halves);
  }
  if (op.getType() == factor.getType())
    return op.getIsSigned() ? b.shift<LLVM::AShrOp>(b.shift<LLVM::ShlOp>(factor, 32), 32)
                            : b.lowBits(factor, 32);
  if (op.getIsSigned())
    return b.create<LLVM::SExtOp>(op.getType(), factor);
  return b.create<LLVM::ZExtOp>(op.getType(), factor);
}

class Selector {
public:
  Selector(ModuleOp module, const Target &target)
      : module(module), symbols(module), target(target), machine(target.architecture.machine()),
        renamed(twins(module.getContext())), pointer(LLVM::LLVMPointerType::get(module.getContext())) {}

  LogicalResult convert(func::FuncOp function) {
    auto convertAll = [&](TypeRange types) {
      return llvm::map_to_vector(types, [&](Type type) { return convert(type); });
    };
    function.setType(function.getFunctionType().clone(convertAll(function.getArgumentTypes()),
                                                      convertAll(function.getResultTypes())));
    if (function.isExternal())
      return success();
    function->setAttr("target_features", LLVM::TargetFeaturesAttr::get(module.getContext(), target.features));
    Instructions b(function.front(), target);
    return convert(b, function.getBody());
  }

private:
  Type convert(Type type) const { return isa<word::PtrType>(type) ? pointer : type; }

  LogicalResult convert(Instructions &b, Region &region) {
    for (Block &block : region) {
      for (Value argument : block.getArguments())
        argument.setType(convert(argument.getType()));
      for (Operation &op : llvm::make_early_inc_range(block))
        if (failed(convert(b, &op)))
          return failure();
    }
    return success();
  }

  LogicalResult convert(Instructions &b, Operation *op) {
    // LLVM would call a library for these.
    if (isa<word::FmaOp, word::RoundOp>(op) && !target.capabilities.has(Capabilities::Fma))
      return op->emitOpError() << "works in doubles, but " << target.name << " has no fused multiply-add";
    b.setInsertionPoint(op);
    b.setLoc(op->getLoc());
    if (std::optional<Values> results = select(b, op)) {
      op->replaceAllUsesWith(*results);
      op->erase();
      return success();
    }
    for (Value result : op->getResults())
      result.setType(convert(result.getType()));
    return success(
        llvm::all_of(op->getRegions(), [&](Region &inner) { return succeeded(convert(b, inner)); }));
  }

  /// What replaces the op's results, or nothing if the op stays.
  std::optional<Values> select(Instructions &b, Operation *op) {
    if (auto twin = renamed.find(op->getName());
        twin != renamed.end() && word::isRegister(op->getResult(0).getType())) {
      OperationState state(op->getLoc(), twin->second);
      state.addOperands(op->getOperands());
      state.addTypes(op->getResult(0).getType());
      return Values{b.OpBuilder::create(state)->getResult(0)};
    }
    if (auto literal = dyn_cast<arith::ConstantOp>(op); literal && word::isRegister(literal.getType()))
      return Values{b.create<LLVM::ConstantOp>(literal.getType(), literal.getValue())};
    return TypeSwitch<Operation *, std::optional<Values>>(op)
        .Case([&](word::MulWideOp product) { return Values{mulWide(b, product)}; })
        .Case([&](word::OffsetOp sum) { return Values{b.offset(sum.getBase(), sum.getBytes())}; })
        .Case([&](word::LoadOp load) {
          return Values{b.create<LLVM::LoadOp>(load.getType(), load.getAddress(), load.getAlignment(),
                                               /*isVolatile=*/load.getAgain())};
        })
        .Case([&](word::StoreOp store) {
          b.create<LLVM::StoreOp>(store.getValue(), store.getAddress(), store.getAlignment());
          return Values();
        })
        .Case([&](word::PrefetchOp hint) {
          b.create<LLVM::Prefetch>(hint.getAddress(), /*rw=*/0, /*hint=*/3, /*cache=*/1);
          return Values();
        })
        .Case([&](word::SlotOp slot) {
          return Values{b.create<LLVM::AllocaOp>(pointer, slot.getElement(), slot.getCount(),
                                                 8 * std::min<int64_t>(word::lanesOf(slot.getElement()), 8))};
        })
        .Case([&](word::TableOp table) { return Values{b.create<LLVM::AddressOfOp>(global(table))}; })
        .Case([&](word::BroadcastOp all) { return Values{b.broadcast(all.getType(), all.getInput())}; })
        .Case([&](word::ShuffleOp pick) {
          return Values{b.create<LLVM::ShuffleVectorOp>(pick.getLhs(), pick.getRhs(), pick.getIndices())};
        })
        .Default([&](Operation *) { return askMachine(b, op); });
  }

  std::optional<Values> askMachine(Instructions &b, Operation *op) const {
    return TypeSwitch<Operation *, std::optional<Values>>(op)
        .Case([&](word::Madd52Op typed) { return Values{machine.madd52(b, typed)}; })
        .Case([&](word::OpaqueOp typed) { return Values{machine.opaque(b, typed.getInput())}; })
        .Case([&](word::SelectOp typed) {
          return machine.select(b, typed.getMask(), typed.getIfSet(), typed.getIfClear());
        })
        .Case([&](word::SubtractOnceOp typed) {
          return Values{machine.subtractOnce(b, typed.getLhs(), typed.getRhs())};
        })
        .Case<word::AddCarryOp, word::SubBorrowOp>([&](auto typed) {
          return machine.carryChain(b, typed.getLhs(), typed.getRhs(), op->getNumResults(),
                                    isa<word::SubBorrowOp>(op));
        })
        .Case([&](word::MacRowOp typed) { return machine.macRow(b, typed); })
        .Case([&](word::MacRowInPlaceOp typed) {
          machine.macRowInPlace(b, typed);
          return Values();
        })
        .Case([&](word::FinishSquareOp typed) { return machine.finishSquare(b, typed); })
        .Case([&](word::ReduceOnceOp typed) { return machine.reduceOnce(b, typed); })
        .Default([](Operation *) { return std::nullopt; });
  }

  /// A factor serves a whole row of products, so each block extends it once.
  Value mulWide(Instructions &b, word::MulWideOp op) {
    auto extended = [&](Value factor) {
      Value &known = extensions[{op->getBlock(), factor, op.getType(), op.getIsSigned()}];
      return known ? known : known = extend(b, op, factor);
    };
    Value lhs = extended(op.getLhs());
    return b.create<LLVM::MulOp>(lhs, extended(op.getRhs()));
  }

  LLVM::GlobalOp global(word::TableOp op) {
    ElementsAttr values = op.getValues();
    LLVM::GlobalOp &table = tables[values];
    if (!table) {
      auto type = LLVM::LLVMArrayType::get(values.getElementType(), values.size());
      table = OpBuilder(op.getContext())
                  .create<LLVM::GlobalOp>(op.getLoc(), type, /*isConstant=*/true, LLVM::Linkage::Private,
                                          "table." + std::to_string(tables.size()), values,
                                          /*alignment=*/values.size() > 16 ? 64 : 8);
      symbols.insert(table, module.getBody()->begin()); // This renames it if a function has the name.
      table.setUnnamedAddr(LLVM::UnnamedAddr::Global);
    }
    return table;
  }

  ModuleOp module;
  SymbolTable symbols;
  const Target &target;
  const Machine &machine;
  DenseMap<OperationName, OperationName> renamed;
  Type pointer;
  DenseMap<Attribute, LLVM::GlobalOp> tables;
  DenseMap<std::tuple<Block *, Value, Type, unsigned>, Value> extensions;
};

struct WordToLLVM : impl::WordToLLVMBase<WordToLLVM> {
  using WordToLLVMBase::WordToLLVMBase;

  void runOnOperation() override {
    const Target *found = findTarget(target, getOperation().getLoc());
    if (!found)
      return signalPassFailure();
    if (found->isSource()) {
      emitError(getOperation().getLoc()) << target << " writes C, and has no instructions to choose";
      return signalPassFailure();
    }
    Selector selector(getOperation(), *found);
    for (func::FuncOp function : getOperation().getOps<func::FuncOp>())
      if (failed(selector.convert(function)))
        return signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
