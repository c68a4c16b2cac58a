#include "Polynomials.h"
#include "pmns/Conversion/FieldLowering.h"
#include "pmns/Transforms/Passes.h"
#include "pmns/Transforms/Pipelines.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_SPLITEXTENSIONS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
/// Above this degree, all products share one function.
constexpr unsigned kMaxInlineDegree = 3;

SecretType integerType(ElemType field) {
  return SecretType::get(field.getContext(), integerWidth(field.getModulus(), field.getDegree()));
}

/// Where a coefficient lies in an element's integer.
int32_t offsetOf(ElemType field, size_t index) {
  return static_cast<int32_t>(index * llvm::alignTo(field.getModulus().length(), kSecretRadix));
}

Value encodePart(ImplicitLocOpBuilder &b, ElemType field, Value integer, size_t index) {
  ElemType base = baseOf(field);
  if (auto known = integer.getDefiningOp<ConstantOp>()) {
    BigInt bits =
        (known.getValue().getValue() >> offsetOf(field, index)) % BigInt::power2(base.getModulus().length());
    return b.create<ConstantOp>(base, IntAttr::get(b.getContext(), bits % base.getModulus()));
  }
  return b.create<EncodeOp>(base, b.create<BitsOp>(integerType(base), integer, offsetOf(field, index)));
}

Value decodeParts(ImplicitLocOpBuilder &b, ElemType field, ValueRange coefficients) {
  Value whole;
  for (auto [i, coefficient] : llvm::enumerate(coefficients)) {
    Value part = b.create<DecodeOp>(integerType(baseOf(field)), coefficient);
    part = b.create<BitsOp>(integerType(field), part, -offsetOf(field, i));
    whole = whole ? b.create<OrOp>(whole, part) : part;
  }
  return whole;
}

class Splitter : public Rebuilder {
public:
  Splitter(ModuleOp module, unsigned karatsuba)
      : Rebuilder(module), held(fieldsWithSystems(module)), karatsuba(karatsuba) {}

  /// So that `pmns compile` can still take each formula for one over the extension.
  void markFormulas() {
    for (auto function : module.getOps<func::FuncOp>()) {
      SmallVector<Type> types(function.getArgumentTypes());
      llvm::append_range(types, function.getResultTypes());
      if (function.isPrivate() || types.empty() || !llvm::all_equal(types) || convert(types[0]).size() == 1)
        continue;
      auto field = cast<ElemType>(types[0]);
      function->setAttr(
          "modarith.extension",
          IntArrayAttr::get(b.getContext(), BigVector{field.getDegree(), field.getNonresidue()}));
    }
  }

  bool hasWork() {
    return module
        .walk([&](Operation *op) {
          return fieldSplitAt(op) || isa<CoefficientOp, FromCoefficientsOp>(op) ? WalkResult::interrupt()
                                                                                : WalkResult::advance();
        })
        .wasInterrupted();
  }

  /// Puts a call in the place of each long product, unless something is known of its coefficients.
  void shareProducts() {
    SymbolTable symbols(module);
    DenseMap<std::pair<Type, OperationName>, func::FuncOp> shared;
    SmallVector<Operation *> products;
    module.walk([&](Operation *op) {
      auto isKnown = [](Value x) {
        return isa_and_present<ConstantOp, EncodeOp, FromCoefficientsOp>(x.getDefiningOp());
      };
      if (ElemType field = fieldSplitAt(op); field && field.getDegree() > kMaxInlineDegree &&
                                             isa<MulOp, SquareOp>(op) &&
                                             llvm::none_of(op->getOperands(), isKnown))
        products.push_back(op);
    });
    for (Operation *op : products) {
      func::FuncOp &function = shared[{op->getResult(0).getType(), op->getName()}];
      if (!function) {
        function = func::FuncOp::create(op->getLoc(), op->getName().stripDialect(),
                                        b.getFunctionType(op->getOperandTypes(), op->getResultTypes()));
        function.setPrivate();
        symbols.insert(function);
        b.setInsertionPointToStart(function.addEntryBlock());
        Operation *product = b.clone(*op);
        product->setOperands(function.getArguments());
        b.create<func::ReturnOp>(product->getResults());
      }
      b.setInsertionPoint(op);
      op->replaceAllUsesWith(b.create<func::CallOp>(op->getLoc(), function, op->getOperands()));
      op->erase();
    }
  }

private:
  /// Null for any other type than an extension that is split.
  ElemType split(Type type) const {
    auto field = dyn_cast_if_present<ElemType>(type);
    return field && !held.contains(field) && held.contains(baseOf(field)) ? field : ElemType();
  }

  ElemType fieldSplitAt(Operation *op) const {
    for (TypeRange types : {TypeRange(op->getOperands()), TypeRange(op->getResults())})
      for (Type type : types)
        if (ElemType field = split(type))
          return field;
    return split(contentUsed(op));
  }

  SmallVector<Type> convert(Type type) override {
    if (auto pointer = dyn_cast<PtrType>(type))
      if (ElemType field = split(pointer.getPointee()))
        return {b.getType<PtrType>(baseOf(field))};
    ElemType field = split(type);
    return field ? SmallVector<Type>(field.getDegree(), baseOf(field)) : SmallVector<Type>{type};
  }

  /// Repeats the op for each coefficient.
  LogicalResult repeat(Operation *op, ElemType field) {
    SmallVector<Values> results(op->getNumResults());
    for (unsigned i = 0; i < field.getDegree(); ++i) {
      Operation *part = b.clone(*op);
      part->setOperands(llvm::map_to_vector(
          op->getOperands(), [&](Value x) { return x.getType() == field ? all(x)[i] : one(x); }));
      for (auto [result, list] : llvm::zip(part->getResults(), results)) {
        result.setType(baseOf(field));
        list.push_back(result);
      }
    }
    return success(llvm::all_of(op->getResults(), [&](OpResult each) {
      return succeeded(set(each, results[each.getResultNumber()]));
    }));
  }

  LogicalResult lowerAccess(Operation *op, ElemType field) {
    int64_t m = field.getDegree();
    ElemType base = baseOf(field);
    auto word = [&](int64_t value) -> Value { return b.create<arith::ConstantIntOp>(value, 64); };
    auto advance = [&](Value old, Value count) -> Value {
      return b.create<AdvanceOp>(one(old).getType(), one(old), count, base);
    };
    auto each = [&](Value address, function_ref<Value(Value)> read) {
      return set(op->getResult(0), llvm::map_to_vector(llvm::seq(m), [&](int64_t i) {
                   return read(advance(address, word(i)));
                 }));
    };
    auto rowsOf = [&](ValueRange indices, int64_t i) {
      return llvm::map_to_vector(indices, [&](Value index) -> Value {
        return b.create<arith::AddIOp>(b.create<arith::MulIOp>(one(index), word(m)), word(i));
      });
    };
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case([&](LoadRowsOp load) {
          return set(load, llvm::map_to_vector(llvm::seq(m), [&](int64_t i) -> Value {
                       return b.create<LoadRowsOp>(base, one(load.getBase()), rowsOf(load.getIndices(), i));
                     }));
        })
        .Case([&](StoreRowsOp store) {
          for (auto [i, part] : llvm::enumerate(all(store.getValue())))
            b.create<StoreRowsOp>(part, one(store.getBase()),
                                  rowsOf(store.getIndices(), static_cast<int64_t>(i)));
          return success();
        })
        .Case([&](AllocaOp space) {
          return set(
              space,
              b.create<AllocaOp>(convert(space.getType()).front(), space.getCount() * m, base).getResult());
        })
        .Case([&](TableOp table) {
          BigVector values;
          for (const BigInt &value : table.getValues().getValues()) {
            values.push_back(value);
            values.resize(values.size() + m - 1);
          }
          return set(table, b.create<TableOp>(convert(table.getType()).front(),
                                              IntArrayAttr::get(b.getContext(), values), base)
                                .getResult());
        })
        .Case([&](AdvanceOp moved) {
          return set(moved,
                     advance(moved.getBase(), b.create<arith::MulIOp>(one(moved.getCount()), word(m))));
        })
        .Case([&](LoadOp load) {
          return each(load.getAddress(), [&](Value at) { return b.create<LoadOp>(base, at); });
        })
        .Case([&](LookupOp lookup) {
          return each(lookup.getBase(), [&](Value at) {
            auto part = b.create<LookupOp>(base, at, one(lookup.getIndex()), lookup.getCount(),
                                           lookup.getStride() * m);
            part->setDiscardableAttrs(lookup->getDiscardableAttrDictionary());
            return part;
          });
        })
        .Case([&](StoreOp store) {
          for (auto [i, part] : llvm::enumerate(all(store.getValue())))
            b.create<StoreOp>(part, advance(store.getAddress(), word(static_cast<int64_t>(i))));
          return success();
        })
        .Default([&](Operation *) { return copy(op); });
  }

  /// A field that has a system of its own gives and takes coefficients through its integer.
  LogicalResult lowerWhole(Operation *op) {
    if (auto part = dyn_cast<CoefficientOp>(op)) {
      ElemType field = part.getInput().getType();
      return set(part, encodePart(b, field, b.create<DecodeOp>(integerType(field), one(part.getInput())),
                                  part.getIndex()));
    }
    auto whole = dyn_cast<FromCoefficientsOp>(op);
    if (!whole)
      return copy(op);
    Values parts = llvm::map_to_vector(op->getOperands(), [&](Value x) { return one(x); });
    return set(whole,
               b.create<EncodeOp>(whole.getType(), decodeParts(b, whole.getType(), parts)).getResult());
  }

  LogicalResult lower(Operation *op) override {
    ElemType field = fieldSplitAt(op);
    if (!field)
      return lowerWhole(op);
    Polynomials ring(b, field, karatsuba);
    auto operand = [&](unsigned i) { return all(op->getOperand(i)); };
    auto give = [&](ValueRange values) { return set(op->getResult(0), values); };
    auto fill = [&](function_ref<Value(unsigned)> part) {
      return give(llvm::map_to_vector(llvm::seq(field.getDegree()), part));
    };
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<AddOp, SubOp, NegOp, ScaleOp, SelectOp, SwapOp, MergeLanesOp, SpreadLaneOp, ShuffleOp>(
            [&](auto) { return repeat(op, field); })
        .Case<MulOp, SquareOp>(
            [&](auto) { return give(ring.multiply(operand(0), all(op->getOperands().back()))); })
        .Case([&](MulBaseOp) { return give(ring.timesBase(operand(0), operand(1).front())); })
        .Case([&](FrobeniusOp map) { return give(ring.frobenius(operand(0), map.getPower())); })
        .Case([&](ConstantOp known) {
          return fill([&](unsigned i) { return ring.constant(i ? 0 : known.getValue().getValue()); });
        })
        .Case([&](CoefficientOp part) { return give(operand(0)[part.getIndex()]); })
        .Case([&](FromCoefficientsOp) { return fill([&](unsigned i) { return operand(i).front(); }); })
        .Case([&](EncodeOp) {
          return fill([&](unsigned i) { return encodePart(b, field, operand(0).front(), i); });
        })
        .Case([&](DecodeOp) { return give(decodeParts(b, field, operand(0))); })
        .Case<RandomizeOp>([&](auto) { return op->emitOpError("needs a prime field"); })
        .Default([&](Operation *) { return lowerAccess(op, field); });
  }

  DenseSet<Type> held;
  unsigned karatsuba;
};

struct SplitExtensions : impl::SplitExtensionsBase<SplitExtensions> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    Attribute stated = module->getAttr(kKaratsubaAttr);
    auto degree = dyn_cast_if_present<IntegerAttr>(stated);
    if (stated && (!degree || degree.getValue().isNegative())) {
      emitError(module.getLoc()) << kKaratsubaAttr << " takes a degree or 0, not " << stated;
      return signalPassFailure();
    }
    Splitter splitter(module, degree ? degree.getValue().getLimitedValue(UINT32_MAX) : 2);
    if (!splitter.hasWork())
      return markAllAnalysesPreserved();
    splitter.markFormulas();
    splitter.shareProducts();
    OpPassManager simplify(ModuleOp::getOperationName());
    stages().front().add(simplify, {});
    if (failed(splitter.run()) || failed(runPipeline(simplify, module)))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::pmns
