#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Dialect/ModArith/Packing.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <map>

namespace mlir::pmns {
#define GEN_PASS_DEF_COUNTWORDOPS
#include "pmns/Transforms/Passes.h.inc"

namespace {

/// By multiplier, with "u64" and "halves" for products of full words of 64 and 32 bits, and "other" for the
/// rest. An op on a packed register counts once.
using Counts = std::map<StringRef, int64_t>;
constexpr StringLiteral kOther = "other";
/// Products of words, however they share registers. It is reported apart from the counts.
constexpr StringLiteral kProducts = "products";
/// Packed reductions that must follow one another. It is reported apart too.
constexpr StringLiteral kRounds = "rounds";

bool isEntry(Attribute word) {
  return !matchPattern(word, m_Zero()) && !matchPattern(word, m_AnyZeroFloat());
}

int64_t registers(Type type) {
  if (!limb::isArray(type))
    return 0;
  int64_t words = cast<ShapedType>(type).getNumElements();
  return limb::isPacked(type) ? llvm::divideCeilSigned(words, limb::kPackedWords) : words;
}

template <typename Op>
void countProduct(Op op, int64_t entries, Counts &counts) {
  counts[kProducts] += op.getMultiplier() == limb::Multiplier::High52 ? 0 : entries;
  if (limb::isPacked(op.getType())) {
    entries = std::min(entries, limb::sizeOf(op.getLhs()) * registers(op.getType()));
    counts[kOther] += entries; // Each operand is shuffled into place.
  }
  counts[stringifyMultiplier(op.getMultiplier())] += entries;
}

void countSteps(limb::StepsOp op, Counts &counts) {
  for (const limb::Step &step : op.getSteps()) {
    switch (step.kind) {
    case limb::Step::Add:
      ++counts[kOther];
      break;
    case limb::Step::Carry:
    case limb::Step::SignedCarry:
      counts[kOther] += 3;
      break;
    case limb::Step::Shift:
      counts[kOther] += std::abs(step.amount) == 1 ? 1 : 2;
      break;
    case limb::Step::Signed32:
    case limb::Step::Low52:
      ++counts[step.kind == limb::Step::Low52 ? "lo52" : "s32"];
      ++counts[kProducts];
      break;
    case limb::Step::High52:
      ++counts["hi52"];
    }
  }
}

void countFullProduct(int64_t n, bool square, Counts &counts) {
  for (StringRef kind : {StringRef("u64"), StringRef(kProducts)})
    counts[kind] += square ? n * (n + 1) / 2 : n * n;
}

void countFullReduction(const limb::ReductionWork &work, Counts &counts) {
  counts["u64"] += work.products;
  counts[kProducts] += work.products;
  counts[kOther] += work.others;
}

/// Of an op on full words of 32 bits. A product counts with the shuffles that it takes in lanes.
void countHalves(Operation *op, Counts &counts) {
  bool reduces = isa<limb::MontMulOp, limb::MontReduceOp>(op);
  int64_t products = isa<limb::MontMulOp, limb::MulWordsOp>(op) + 2 * reduces;
  for (StringRef kind : {StringRef("halves"), StringRef(kProducts)})
    counts[kind] += products;
  if (products)
    counts[kOther] += reduces && !op->hasAttr("lazy") ? 2 : 0;
  else
    counts[kOther] += limb::sizeOf(op->getResult(0)) * (op->hasAttr("modulus") ? 3 : 1);
}

/// The words of the distinct tables and constant arrays that a function reaches. An array of one
/// repeated word, such as a mask, is not stored.
int64_t constantWords(func::FuncOp root) {
  SetVector<Operation *> functions;
  DenseSet<Attribute> seen;
  int64_t words = 0;
  functions.insert(root);
  for (size_t i = 0; i < functions.size(); ++i) {
    functions[i]->walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        functions.insert(SymbolTable::lookupNearestSymbolFrom(call, call.getCalleeAttr()));
      for (StringRef name : {"value", "values", "matrix", "left", "right", "modulus"}) {
        Attribute held = op->getAttr(name);
        if (auto dense = dyn_cast_if_present<DenseElementsAttr>(held);
            dense && !dense.isSplat() && seen.insert(held).second)
          words += llvm::count_if(dense.getValues<Attribute>(), isEntry);
        if (auto list = dyn_cast_if_present<DenseI64ArrayAttr>(held); list && seen.insert(held).second)
          words += list.size();
      }
    });
  }
  return words;
}

/// For each argument of a function, its value if a call gives a constant.
using Arguments = SmallVector<std::optional<int64_t>>;

std::optional<int64_t> valueOf(Value value, const Arguments &arguments) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return isa<func::FuncOp>(argument.getOwner()->getParentOp()) ? arguments[argument.getArgNumber()]
                                                                 : std::nullopt;
  Operation *op = value.getDefiningOp();
  if (!isa<arith::AddIOp, arith::SubIOp>(op) || !value.getType().isInteger(64))
    return getConstantIntValue(value);
  // Only a constant offset is followed, so that a long sum costs no more than its length.
  std::optional<int64_t> offset = getConstantIntValue(op->getOperand(1));
  std::optional<int64_t> start = offset ? valueOf(op->getOperand(0), arguments) : std::nullopt;
  if (!offset || !start)
    return std::nullopt;
  return isa<arith::AddIOp>(op) ? llvm::checkedAdd(*start, *offset) : llvm::checkedSub(*start, *offset);
}

/// 1 if it is not known.
int64_t iterations(scf::ForOp loop, const Arguments &arguments) {
  std::optional<int64_t> start = valueOf(loop.getLowerBound(), arguments),
                         end = valueOf(loop.getUpperBound(), arguments),
                         step = valueOf(loop.getStep(), arguments);
  if (!start || !end || !step || *step <= 0)
    return 1;
  return std::max<int64_t>(0, llvm::divideCeilSigned(*end - *start, *step));
}

struct CountWordOps : impl::CountWordOpsBase<CountWordOps> {
  void count(Operation *op, const Arguments &arguments, Counts &counts) {
    int64_t n = op->getNumResults() ? registers(op->getResult(0).getType()) : 0;
    auto addInner = [&](const Counts &inner, int64_t times) {
      for (auto [kind, number] : inner)
        counts[kind] += number * times;
    };
    if (auto rounds = op->getAttrOfType<IntegerAttr>(modarith::kRoundsAttr))
      counts[kRounds] += rounds.getInt();
    if (limb::isOnOneWord(op) && limb::wordBits(op->getResult(0)) == 32)
      return countHalves(op, counts);
    TypeSwitch<Operation *>(op)
        .Case([&](limb::MacOp mac) {
          auto pattern = mac.getPattern().getValues<int32_t>();
          countProduct(mac, llvm::count_if(pattern, [](int32_t index) { return index >= 0; }), counts);
        })
        .Case([&](limb::MatVecOp product) {
          countProduct(product, llvm::count_if(product.getMatrix().getValues<Attribute>(), isEntry), counts);
        })
        .Case([&](limb::SplitMacOp mac) {
          auto pattern = mac.getPattern().getValues<int32_t>();
          for (StringRef kind : {StringRef("split"), StringRef(kProducts)})
            counts[kind] += llvm::count_if(pattern, [](int32_t index) { return index >= 0; });
        })
        .Case([&](limb::LostSumOp sum) {
          for (StringRef kind : {StringRef("lost"), StringRef(kProducts)})
            counts[kind] += sum.getLeft().size();
        })
        .Case([&](limb::MulAddOp product) {
          counts[stringifyMultiplier(product.getMultiplier())] += n;
          counts[kProducts] +=
              product.getMultiplier() == limb::Multiplier::High52 ? 0 : limb::sizeOf(product);
        })
        .Case([&](limb::ToeplitzOp product) {
          int64_t terms = n * limb::sizeOf(product.getLhs());
          unsigned word = product.getWord();
          counts[word == 52 ? "lo52" : word == 32 ? "u32" : "u64"] += terms;
          counts[word == 52 ? "hi52" : kOther] += word == 52 ? terms : 2 * terms / product.getRun();
          counts[kProducts] += limb::sizeOf(product.getLhs()) * limb::sizeOf(product.getLhs());
        })
        .Case([&](limb::StepsOp steps) { countSteps(steps, counts); })
        .Case([&](limb::RedcOp redc) {
          int64_t rounds = limb::sizeOf(redc.getInput()) - n;
          int64_t products = n - llvm::count(redc.getModulus(), 0);
          counts[redc.getRadix() == 52 ? "lo52" : "u32"] += rounds * (products + 1);
          counts[redc.getRadix() == 52 ? "hi52" : kOther] += rounds * (redc.getRadix() == 52 ? products : 1);
          counts[kOther] += 2 * rounds;
          counts[kProducts] += rounds * (products + 1);
        })
        .Case<limb::MontMulOp, limb::MontSquareOp>([&](auto typed) {
          countFullProduct(n, isa<limb::MontSquareOp>(op), counts);
          countFullReduction(limb::workOfReduction(typed.getModulus()), counts);
          counts[kOther] -= typed.getLazy() ? 3 * n : 0;
        })
        .Case<limb::MulWordsOp, limb::SquareWordsOp>([&](auto) {
          countFullProduct(n / 2, isa<limb::SquareWordsOp>(op), counts);
          if (!llvm::all_of(op->getUsers(), llvm::IsaPred<limb::SolinasReduceOp>))
            counts[kOther] += 2 * n; // The product goes through memory.
        })
        .Case([&](limb::MontReduceOp reduce) {
          countFullReduction(limb::workOfReduction(reduce.getModulus()), counts);
        })
        .Case([&](limb::SolinasReduceOp reduce) { countFullReduction(reduce.getFolding().work(), counts); })
        .Case([&](limb::ScaleWordsOp) { countFullReduction({n - 1, 0}, counts); })
        .Case([&](limb::AddWrapOp sum) { counts[kOther] += n + 2 + sum.getWorth().size(); })
        .Case<limb::AddModOp, limb::SubModOp>(
            [&](auto sum) { counts[kOther] += n + 3 * sum.getModulus().size(); })
        .Case<limb::CarryOp, limb::RepackOp, modarith::SelectOp>([&](auto) { counts[kOther] += 3 * n; })
        .Case([&](modarith::MergeLanesOp) { counts[kOther] += n * (op->getNumOperands() - 1); })
        .Case<limb::GatherOp, arith::ConstantOp>([](auto) {})
        .Case([&](limb::InverseOp) { // About 2.3 batches of 30 divsteps for each limb.
          int64_t batches = llvm::divideCeilSigned(23 * n, 10);
          counts["s32"] += batches * 10 * n;
          counts[kProducts] += batches * 10 * n;
          counts[kOther] += batches * (500 + 12 * n);
        })
        .Case([&](modarith::LookupOp lookup) {
          counts[kOther] += 2 * n * (op->hasAttr("modarith.direct") ? 1 : lookup.getCountAttr().getInt());
        })
        .Case([&](func::CallOp call) {
          auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
          auto known = [&](Value operand) { return valueOf(operand, arguments); };
          // Calls in a recursion, or in a tree of many, must not each be counted anew.
          bool isNovel = ++calls[callee] <= kMaxCallsApart;
          addInner(countFunction(callee, isNovel ? Arguments(llvm::map_range(call.getOperands(), known))
                                                 : Arguments(call.getNumOperands())),
                   1);
        })
        .Case([&](scf::ForOp loop) { addInner(countRegions(loop, arguments), iterations(loop, arguments)); })
        .Default([&](Operation *) {
          counts[kOther] += n;
          addInner(countRegions(op, arguments), 1);
        });
  }

  Counts countRegions(Operation *parent, const Arguments &arguments) {
    Counts counts;
    for (Region &region : parent->getRegions())
      for (Operation &op : region.getOps())
        count(&op, arguments, counts);
    return counts;
  }

  const Counts &countFunction(func::FuncOp function, const Arguments &arguments) {
    auto [entry, isNew] = functions.try_emplace({function, arguments});
    if (isNew)
      entry->second = countRegions(function, arguments);
    return entry->second;
  }

  void runOnOperation() override {
    Builder b(&getContext());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      Counts counts = countFunction(function, Arguments(function.getNumArguments()));
      Counts report{
          {kProducts, counts[kProducts]}, {kRounds, counts[kRounds]}, {"constants", constantWords(function)}};
      counts.erase(kProducts);
      counts.erase(kRounds);
      for (auto [name, numbers] : {std::pair("limb.counts", &counts), std::pair("limb.report", &report)}) {
        NamedAttrList list;
        for (auto [kind, number] : *numbers)
          list.append(kind, b.getI64IntegerAttr(number));
        function->setAttr(name, list.getDictionary(&getContext()));
      }
    }
    functions.clear();
    calls.clear();
  }

  static constexpr unsigned kMaxCallsApart = 16;
  std::map<std::pair<Operation *, Arguments>, Counts> functions;
  DenseMap<Operation *, unsigned> calls;
};
} // namespace
} // namespace mlir::pmns
