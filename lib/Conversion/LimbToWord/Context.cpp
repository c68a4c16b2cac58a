#include "Context.h"
#include "pmns/Analysis/Memory.h"
#include "pmns/Conversion/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

// If half a register holds every packed array, it is the quicker choice.
int64_t mlir::pmns::wordsToPack(ModuleOp module) {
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

namespace mlir::pmns::to_word {

Context::Context(ModuleOp module, const Capabilities &target, unsigned lanes)
    : Rebuilder(module), w(b), target(target), lanes(lanes), packedWords(wordsToPack(module)) {
  auto allowsNarrow = [](Operation *op) {
    if (auto step = dyn_cast<modarith::AdvanceOp>(op))
      return limb::isArray(step.getElement());
    return isa<limb::TableOp, func::CallOp>(op) ||
           (isa<modarith::LookupOp>(op) && op->hasAttr("modarith.direct"));
  };
  for (const modarith::Memory &memory : modarith::findMemories(module))
    if (lanes > 1 && !memory.external && llvm::any_of(memory.ops, llvm::IsaPred<limb::TableOp>) &&
        llvm::all_of(memory.ops, allowsNarrow))
      narrow.insert(memory.pointers.begin(), memory.pointers.end());
}

SmallVector<Type> Context::convert(Type type) {
  if (isa<modarith::PtrType>(type))
    return {b.getType<word::PtrType>()};
  if (!limb::isArray(type))
    return {type};
  auto array = cast<ShapedType>(type);
  if (limb::isPacked(type))
    return SmallVector<Type>(llvm::divideCeil(array.getNumElements(), packedWords),
                             array.clone({packedWords}));
  return SmallVector<Type>(array.getNumElements(), laneType(array.getElementType()));
}

int64_t Context::registerBytes(Type array) const {
  int64_t words = limb::isPacked(array) ? packedWords : lanes;
  return words * cast<ShapedType>(array).getElementTypeBitWidth() / 8;
}

int64_t Context::byteSize(Type type) {
  return limb::isArray(type) ? static_cast<int64_t>(convert(type).size()) * registerBytes(type) : 1;
}

Values Context::constant(ShapedType array, ArrayRef<Attribute> words) {
  auto type = dyn_cast<VectorType>(registerType(array));
  size_t step = limb::isPacked(array) ? packedWords : 1;
  Values registers;
  for (size_t start = 0; start < words.size(); start += step) {
    SmallVector<Attribute> part(words.drop_front(start).take_front(step));
    part.resize(step, b.getZeroAttr(array.getElementType()));
    registers.push_back(w.constant(cast<TypedAttr>(type ? DenseElementsAttr::get(type, part) : part[0])));
  }
  return registers;
}

// Spare lanes continue the last run, so that a window stays one instruction. They hold real words or zeros,
// never undefined bits.
Value Context::shuffle(Value packed, ArrayRef<int32_t> indices) {
  Values registers = all(packed);
  SmallVector<int32_t> wanted(indices);
  while (static_cast<int64_t>(wanted.size()) < packedWords)
    wanted.push_back(wanted.back() >= 0 && (wanted.back() + 1) % packedWords ? wanted.back() + 1
                                                                             : wanted.back());

  SetVector<int32_t> sources;
  for (int32_t index : wanted)
    sources.insert(index < 0 ? -1 : index / static_cast<int32_t>(packedWords));
  auto source = [&](int32_t r) { return w.orZero(r < 0 ? Value() : registers[r], registers[0].getType()); };
  Value result = source(sources[0]);
  if (sources.size() == 1 && sources[0] < 0)
    return result;
  for (size_t step = std::min<size_t>(1, sources.size() - 1); step < sources.size(); ++step) {
    SmallVector<int32_t> mask;
    for (auto [lane, index] : llvm::enumerate(wanted)) {
      int32_t word = index < 0 ? 0 : index % packedWords;
      if ((index < 0 ? -1 : index / packedWords) == sources[step])
        mask.push_back(word + packedWords);
      else
        mask.push_back(step == 1 ? word : static_cast<int32_t>(lane));
    }
    result = w.shuffle(result, source(sources[step]), mask);
  }
  return result;
}

Values Context::mergeLanes(ArrayRef<Values> inputs) {
  Values merged = inputs.front();
  for (int32_t lane = 1; lane < static_cast<int32_t>(inputs.size()); ++lane) {
    auto mask = llvm::to_vector(llvm::seq<int32_t>(static_cast<int32_t>(lanes)));
    mask[lane] += static_cast<int32_t>(lanes);
    for (auto [word, other] : llvm::zip(merged, inputs[lane]))
      word = w.shuffle(word, other, mask);
  }
  return merged;
}

Values Context::load(Type array, Value address) {
  Values registers;
  for (auto [k, type] : llvm::enumerate(convert(array)))
    registers.push_back(
        w.load(type, w.offset(address, static_cast<int64_t>(k) * registerBytes(array)), alignment(array)));
  return registers;
}

void Context::store(Value array, Value address) {
  for (auto [k, value] : llvm::enumerate(all(array)))
    w.store(value, w.offset(address, static_cast<int64_t>(k) * registerBytes(array.getType())),
            alignment(array.getType()));
}

Value Context::addressOf(Value array, Operation *user) {
  auto source = array.getDefiningOp<modarith::LoadOp>();
  auto keepsMemory = [](Operation &op) { return isMemoryEffectFree(&op) || isa<modarith::LoadOp>(op); };
  if (source && source->getBlock() == user->getBlock() &&
      std::all_of(source->getIterator(), user->getIterator(), keepsMemory))
    return one(source.getAddress());
  Value slot = w.stackSlot(registerType(array.getType()), static_cast<int64_t>(all(array).size()));
  store(array, slot);
  return slot;
}

Value Context::multiplyAdd(limb::Multiplier multiplier, Value acc, Value lhs, Value rhs) {
  using limb::Multiplier;
  Type type = lhs.getType();
  switch (multiplier) {
  case Multiplier::Fma:
    return acc ? b.create<word::FmaOp>(lhs, rhs, acc).getResult()
               : b.create<arith::MulFOp>(lhs, rhs).getResult();
  case Multiplier::Modulo52:
    if (!target.has(Capabilities::Multiplier52) || !isa<VectorType>(type))
      break;
    [[fallthrough]];
  case Multiplier::Low52:
  case Multiplier::High52:
    return b.create<word::Madd52Op>(w.orZero(acc, type), lhs, rhs, multiplier == Multiplier::High52);
  case Multiplier::Signed64:
    type = word::withLane(type, b.getIntegerType(128));
    [[fallthrough]];
  case Multiplier::Signed32:
  case Multiplier::Unsigned32:
    return w.add(acc, b.create<word::MulWideOp>(type, lhs, rhs, multiplier != Multiplier::Unsigned32));
  case Multiplier::Wrap:
    break;
  }
  return w.add(acc, w.multiply(lhs, rhs));
}

} // namespace mlir::pmns::to_word
