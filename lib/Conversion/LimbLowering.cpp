#include "pmns/Analysis/Memory.h"
#include "pmns/Conversion/LimbRules.h"
#include "pmns/Conversion/Registration.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::modarith;
using pmns::LimbLowering;

LimbLowering::LimbLowering(ModuleOp module, bool packed) : Rebuilder(module), packed(packed), arrays(b) {
  if (module->hasAttr(kCompactAttr))
    for (const Memory &memory : findMemories(module))
      if (memory.external)
        compactPointers.insert(memory.pointers.begin(), memory.pointers.end());
}

LimbLowering::~LimbLowering() = default;

SmallVector<Type> LimbLowering::convert(Type type) {
  if (auto secret = dyn_cast<SecretType>(type))
    return {arrays.integers(llvm::divideCeil(secret.getWidth(), kSecretRadix))};
  if (isa<PtrType>(type))
    return {b.getType<PtrType>()};
  return isa<EncodedType>(type) ? rulesOf(type).convert(type) : SmallVector<Type>{type};
}

pmns::LimbRules &LimbLowering::rulesOf(Type encoded) {
  std::unique_ptr<LimbRules> &found = rules[&encoded.getDialect()];
  if (!found)
    found = findRepresentation(encoded.getDialect().getNamespace())->rules(*this);
  return *found;
}

LogicalResult LimbLowering::setEach(Value result, function_ref<Value(unsigned)> build) {
  return set(result, llvm::map_to_vector(llvm::seq<unsigned>(convert(result.getType()).size()), build));
}

LogicalResult LimbLowering::lower(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op)) { // The contracts have done their work.
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
  }
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto table = dyn_cast<TableOp>(op))
    types.push_back(table.getElement());
  if (auto read = dyn_cast<ReadDigitsOp>(op))
    types.push_back(read.getField());
  if (auto *plain = llvm::find_if(types, llvm::IsaPred<ElemType>); plain != types.end())
    return op->emitOpError() << "has the type " << *plain << ", which this pass does not lower";
  auto *encoded = llvm::find_if(types, llvm::IsaPred<EncodedType>);
  return encoded == types.end() ? lowerShared(op) : rulesOf(*encoded).lower(op);
}

LogicalResult LimbLowering::lowerShared(Operation *op) {
  auto select = [&](Value result, Value bit, Value ifSet, Value ifClear) {
    return setEach(result,
                   [&](unsigned k) { return b.create<SelectOp>(one(bit), all(ifSet)[k], all(ifClear)[k]); });
  };
  auto scaleBy = [&](int64_t factor) {
    Value input = op->getOperand(0);
    return setEach(op->getResult(0), [&](unsigned k) {
      return rulesOf(input.getType()).scale(input.getType(), all(input)[k], factor);
    });
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](ConstantOp constant) {
        Type type = constant.getType();
        BigInt value = constant.getValue().getValue();
        BigVector words = isEncoded(constant) ? rulesOf(type).encode(type, value)
                                              : limb::toBig(value.digits(kSecretRadix, secretWords(type)));
        return set(constant, arrays.constant(convert(type).front(), words));
      })
      .Case([&](TableOp table) { return lowerTable(table); })
      .Case<AllocaOp, AdvanceOp, LoadOp, StoreOp, LookupOp, LoadRowsOp, StoreRowsOp>(
          [&](auto) { return lowerAccess(op); })
      .Case([&](AddOp sum) {
        return setEach(sum, [&](unsigned k) {
          return rulesOf(sum.getType()).add(sum.getType(), all(sum.getLhs())[k], all(sum.getRhs())[k]);
        });
      })
      .Case([&](SubOp sum) {
        return setEach(sum, [&](unsigned k) {
          return rulesOf(sum.getType()).subtract(sum.getType(), all(sum.getLhs())[k], all(sum.getRhs())[k]);
        });
      })
      .Case([&](NegOp) { return scaleBy(-1); })
      .Case([&](ScaleOp scaled) { return scaleBy(scaled.getFactor()); })
      .Case([&](SelectOp choice) {
        return select(choice, choice.getBit(), choice.getIfSet(), choice.getIfClear());
      })
      .Case([&](SwapOp swap) {
        return failure(failed(select(swap.getFirst(), swap.getBit(), swap.getRhs(), swap.getLhs())) ||
                       failed(select(swap.getSecond(), swap.getBit(), swap.getLhs(), swap.getRhs())));
      })
      .Case<MergeLanesOp, SpreadLaneOp, ShuffleOp>([&](auto) {
        return setEach(op->getResult(0), [&](unsigned k) {
          Operation *part = b.clone(*op);
          part->setOperands(llvm::map_to_vector(op->getOperands(), [&](Value v) { return all(v)[k]; }));
          part->getResult(0).setType(part->getOperand(0).getType());
          return part->getResult(0);
        });
      })
      .Default([&](Operation *) { return lowerSecret(op); });
}

Type LimbLowering::compactArray(Value pointer, Type type) {
  if (!compactPointers.contains(pointer) || !isa<EncodedType>(type))
    return {};
  return rulesOf(type).compactArray(type);
}

LogicalResult LimbLowering::lowerCompactAccess(Operation *op, Type array) {
  Type type = contentUsed(op);
  LimbRules &own = rulesOf(type);
  Values operands = llvm::map_to_vector(op->getOperands(), [&](Value each) { return one(each); });
  if (isStore(op))
    operands.front() = own.compact(type, operands.front());
  Operation *access = b.clone(*op);
  access->setOperands(operands);
  if (isStore(op))
    return success();
  Value result = access->getResult(0);
  result.setType(isLoad(op) ? array : b.getType<PtrType>());
  if (!isLoad(op))
    access->setAttr("element", TypeAttr::get(array));
  return set(op->getResult(0), isLoad(op) ? own.expand(type, result) : result);
}

// A value of several arrays lies in memory as those arrays in a row. They are of one size.
LogicalResult LimbLowering::lowerAccess(Operation *op) {
  Value pointer = isa<AllocaOp>(op) ? op->getResult(0) : op->getOperand(isStore(op) ? 1 : 0);
  if (Type array = compactArray(pointer, contentUsed(op))) {
    if (!cast<PtrType>(pointer.getType()).getBound().empty())
      return op->emitOpError("uses compact memory, which holds only reduced elements, but has a bound");
    return lowerCompactAccess(op, array);
  }
  SmallVector<Type> parts = convert(contentUsed(op));
  auto count = static_cast<int64_t>(parts.size());
  if (count == 1)
    return copy(op);
  auto advance = [&](Value base, Value steps) -> Value {
    return b.create<AdvanceOp>(b.getType<PtrType>(), one(base), steps, parts.front());
  };
  auto word = [&](int64_t value) -> Value { return b.create<arith::ConstantIntOp>(value, 64); };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](AllocaOp space) {
        return set(space, b.create<AllocaOp>(space.getCount() * count, parts.front()).getResult());
      })
      .Case([&](AdvanceOp moved) {
        return set(moved,
                   advance(moved.getBase(), b.create<arith::MulIOp>(one(moved.getCount()), word(count))));
      })
      .Case([&](LoadOp load) {
        return setEach(load, [&](unsigned k) {
          return b.create<LoadOp>(parts[k], advance(load.getAddress(), word(k)));
        });
      })
      .Case([&](StoreOp store) {
        for (auto [k, part] : llvm::enumerate(all(store.getValue())))
          b.create<StoreOp>(part, advance(store.getAddress(), word(static_cast<int64_t>(k))));
        return success();
      })
      .Default(
          [&](Operation *) { return op->emitOpError("cannot scan these wide values: reduce them first"); });
}

LogicalResult LimbLowering::lowerTable(TableOp op) {
  auto type = cast<EncodedType>(op.getElement());
  const Representation &system = type.getRepresentation();
  BigMatrix rows;
  for (const BigInt &value : op.getValues().getValues()) {
    if (llvm::Error error = system.requireReduced(system.constant(value), "an entry"))
      return op.emitOpError(llvm::toString(std::move(error)));
    rows.push_back(rulesOf(type).encode(type, value));
  }
  Type compact = compactArray(op, type);
  auto array = cast<ShapedType>(compact ? compact : convert(type).front());
  return set(op,
             b.create<limb::TableOp>(b.getType<PtrType>(), arrays.matrix(array.getElementType(), rows), array)
                 .getResult());
}

Value LimbLowering::truncate(Value words, Type secret) {
  BigInt ones = BigInt::power2(cast<SecretType>(secret).getWidth()) - 1;
  Value mask = arrays.constant(words.getType(), limb::toBig(ones.digits(kSecretRadix, limb::sizeOf(words))));
  return b.create<arith::AndIOp>(words, mask);
}

Value LimbLowering::multiplySecrets(Value lhs, Value rhs, SecretType secret) {
  // The widest secret has under 2^12 of these digits, so a column stays below 2^62.
  constexpr unsigned kRadix = 25;
  int64_t size = llvm::divideCeil(secret.getWidth(), kRadix) + 1; // The last one takes the carry out.
  Value x = arrays.repack(lhs, kSecretRadix, kRadix, size),
        y = arrays.repack(rhs, kSecretRadix, kRadix, size);
  Value columns = arrays.mac(limb::Multiplier::Unsigned32, arrays.splat(x.getType(), 0), x, y,
                             [](int64_t i, int64_t j) { return j - i; });
  Value digits = arrays.resize(b.create<limb::CarryOp>(columns, kRadix), size - 1);
  return truncate(arrays.repack(digits, kRadix, kSecretRadix, secretWords(secret)), secret);
}

LogicalResult LimbLowering::lowerSecret(Operation *op) {
  auto operand = [&](unsigned i) { return one(op->getOperand(i)); };
  auto wrapped = [&](Value sum) {
    return truncate(b.create<limb::CarryOp>(sum, kSecretRadix), op->getResult(0).getType());
  };
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](AndOp) { return b.create<arith::AndIOp>(operand(0), operand(1)); })
          .Case([&](OrOp) { return b.create<arith::OrIOp>(operand(0), operand(1)); })
          .Case([&](XorOp) { return b.create<arith::XOrIOp>(operand(0), operand(1)); })
          .Case([&](IntAddOp) { return wrapped(arrays.add(operand(0), operand(1))); })
          .Case([&](IntSubOp) { return wrapped(arrays.subtract(operand(0), operand(1))); })
          .Case([&](IntMulOp mul) { return multiplySecrets(operand(0), operand(1), mul.getType()); })
          .Case([&](IntInverseOp inverse) {
            constexpr unsigned kRadix = limb::InverseOp::kRadix;
            BigInt p = inverse.getModulus().getValue();
            unsigned size = llvm::divideCeil(p.length(), kRadix);
            Value limbs = b.create<limb::InverseOp>(arrays.repack(operand(0), kSecretRadix, kRadix, size),
                                                    p.digits(kRadix, size), op->hasAttr("modarith.uniform"));
            return arrays.repack(limbs, kRadix, kSecretRadix, secretWords(inverse.getType()));
          })
          .Case([&](BitsOp bits) {
            int64_t size = secretWords(bits.getType());
            return truncate(arrays.repack(operand(0), kSecretRadix, kSecretRadix, size, bits.getOffset()),
                            bits.getType());
          })
          .Case([&](IsZeroOp) {
            // The sum of the words, less 1, is negative only if all are 0.
            Type word = arrays.integers(1);
            BigMatrix ones(limb::sizeOf(operand(0)), {1});
            Value sum = arrays.matvec(limb::Multiplier::Wrap, arrays.splat(word, -1), operand(0), ones);
            return b.create<arith::ShRUIOp>(sum, arrays.splat(word, 63));
          })
          .Default([](Operation *) { return Value(); });
  return result ? set(op->getResult(0), result) : copy(op);
}

Value LimbLowering::canonicalInteger(Value limbs, unsigned radix, unsigned rounds, const BigInt &p,
                                     Type secret) {
  int64_t size = limb::sizeOf(limbs) - rounds;
  Type type = arrays.integers(size);
  SmallVector<int64_t> modulus = p.digits(radix, size);
  Value value = b.create<limb::CarryOp>(b.create<limb::RedcOp>(type, limbs, radix, modulus), radix);
  Value less =
      b.create<limb::CarryOp>(arrays.subtract(value, arrays.constant(type, limb::toBig(modulus))), radix);
  Value top = arrays.gather(arrays.integers(1), less, [&](int64_t) { return size - 1; });
  Value negative = b.create<arith::ShRUIOp>(top, arrays.splat(top.getType(), 63));
  return arrays.repack(b.create<SelectOp>(negative, value, less), radix, kSecretRadix, secretWords(secret));
}

namespace mlir::pmns {
#define GEN_PASS_DEF_ENCODEDTOLIMB
#include "pmns/Transforms/Passes.h.inc"

namespace {
struct EncodedToLimb : impl::EncodedToLimbBase<EncodedToLimb> {
  using EncodedToLimbBase::EncodedToLimbBase;

  void runOnOperation() override {
    if (failed(LimbLowering(getOperation(), packed).run()))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
