#include "pmns/Conversion/Routines.h"

#include "pmns/Analysis/Bounds.h"
#include "pmns/Conversion/Lifting.h"
#include "pmns/Conversion/LimbRules.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

namespace mlir::pmns {
using namespace modarith;
namespace json = llvm::json;

namespace {
/// Numbers each key when it first comes, and keeps what describes it.
template <typename Key, typename Map = DenseMap<Key, size_t>>
struct Table {
  size_t number(const Key &key, function_ref<json::Value()> describe) {
    auto [entry, fresh] = numbers.try_emplace(key, rows.size());
    if (fresh)
      rows.push_back(describe());
    return entry->second;
  }

  Map numbers;
  json::Array rows;
};

json::Array decimals(ArrayRef<BigInt> integers) {
  return json::Array(llvm::map_range(integers, [](const BigInt &each) { return each.str(); }));
}

BigVector constantsOf(Operation *op) {
  return TypeSwitch<Operation *, BigVector>(op)
      .Case([](ConstantOp constant) { return BigVector{constant.getValue().getValue()}; })
      .Case([](ScaleOp scale) { return BigVector{int64_t{scale.getFactor()}}; })
      .Case([](FrobeniusOp map) { return BigVector{int64_t{map.getPower()}}; })
      .Case([](SpreadLaneOp spread) { return BigVector{int64_t{spread.getLane()}}; })
      .Case([](ShuffleOp pick) { return BigVector(pick.getIndices().begin(), pick.getIndices().end()); })
      .Default([](Operation *) { return BigVector(); });
}

/// Adds the steps of the function in the field, where its operands are the first values, if it has any.
void addMeaning(func::FuncOp function, json::Object &routine) {
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
  OwningOpRef<ModuleOp> alone = ModuleOp::create(function.getLoc());
  alone->push_back(function.clone());
  if (failed(liftToModArith(*alone)))
    return;
  Block &body = (*alone->getOps<func::FuncOp>().begin()).front();
  DenseMap<Value, size_t> numbers;
  for (Value argument : body.getArguments())
    numbers.try_emplace(argument, numbers.size());
  auto operandsOf = [&](Operation &op) {
    return json::Array(llvm::map_range(op.getOperands(), [&](Value each) { return numbers.at(each); }));
  };
  json::Array steps;
  for (Operation &op : body.without_terminator()) {
    steps.push_back(json::Array{op.getName().stripDialect(), operandsOf(op), decimals(constantsOf(&op))});
    for (Value result : op.getResults())
      numbers.try_emplace(result, numbers.size());
  }
  routine["steps"] = std::move(steps);
  routine["returned"] = operandsOf(body.back());
}

class Lister {
public:
  Lister(ModuleOp module, bool packed) : module(module), lowering(module, packed) {}

  FailureOr<json::Object> list() {
    for (auto function : module.getOps<func::FuncOp>())
      if (!function->hasAttr(kOutlinedAttr) && failed(read(function)))
        return failure();
    json::Array routines, others;
    for (auto &[function, calls] : cases) {
      FunctionType type = function.getFunctionType();
      json::Object routine{{"name", function.getName().str()}};
      auto onElements = [](TypeRange types) { return llvm::all_of(types, llvm::IsaPred<EncodedType>); };
      if (!onElements(type.getInputs()) || !onElements(type.getResults())) {
        others.push_back(function.getName().str());
        continue;
      }
      routine["steps"] = json::Array();
      routine["returned"] = json::Array();
      addMeaning(function, routine);
      routine["operands"] = numbersOf(type.getInputs());
      routine["results"] = numbersOf(type.getResults());
      routine["cases"] = json::Array(llvm::map_range(calls, [](auto &call) { return json::Value(call); }));
      routines.push_back(std::move(routine));
    }
    return json::Object{{"systems", std::move(systems.rows)}, {"holders", std::move(holders.rows)},
                        {"bounds", std::move(bounds.rows)},   {"routines", std::move(routines)},
                        {"others", std::move(others)},        {"inline_products", inlineProducts}};
  }

private:
  LogicalResult read(func::FuncOp function) {
    FailureOr<BoundMap> proved = prover.prove(function);
    if (failed(proved))
      return failure();
    function.walk([&](Operation *op) {
      inlineProducts += op->hasTrait<Multiplies>() && !function->hasAttr(kInlineAttr);
      if (auto store = dyn_cast<StoreOp>(op); store && isEncoded(store.getValue()))
        numberOf(store.getValue().getType());
      auto call = dyn_cast<func::CallOp>(op);
      if (func::FuncOp callee = call ? calleeOf(call, symbols) : nullptr;
          callee && callee->hasAttr(kOutlinedAttr)) {
        std::vector<size_t> stated;
        for (ValueRange values : {ValueRange(call.getOperands()), ValueRange(call.getResults())})
          for (Value value : llvm::make_filter_range(values, isEncoded))
            stated.push_back(numberOf(proved->at(value)));
        cases[callee].insert(std::move(stated));
      }
    });
    return success();
  }

  size_t numberOf(const Bound &bound) {
    return bounds.number(bound, [&] { return decimals(bound); });
  }

  size_t numberOf(const Representation &system) {
    return systems.number(&system, [&] {
      return json::Object{{"p", system.modulus().str()},
                          {"degree", system.degree()},
                          {"nonresidue", system.nonresidue().str()},
                          {"reduced", numberOf(system.reduced())},
                          {"parameters", system.parameters()}};
    });
  }

  size_t numberOf(Type type) {
    return holders.number(type, [&] {
      json::Array arrays;
      for (Type each : lowering.convert(type)) {
        auto array = cast<ShapedType>(each);
        arrays.push_back(json::Object{{"words", array.getNumElements()},
                                      {"bits", array.getElementTypeBitWidth()},
                                      {"doubles", array.getElementType().isF64()},
                                      {"packed", limb::isPacked(array)}});
      }
      return json::Object{{"type", type.getAbstractType().getName()},
                          {"system", numberOf(cast<EncodedType>(type).getRepresentation())},
                          {"arrays", std::move(arrays)}};
    });
  }

  json::Array numbersOf(TypeRange types) {
    return json::Array(llvm::map_range(types, [&](Type type) { return numberOf(type); }));
  }

  ModuleOp module;
  LimbLowering lowering;
  SymbolTableCollection symbols;
  Prover prover;
  Table<Bound, std::map<Bound, size_t>> bounds;
  Table<const Representation *> systems;
  Table<Type> holders;
  /// For each call, the bounds of its operands and then of its results.
  llvm::MapVector<func::FuncOp, std::set<std::vector<size_t>>> cases;
  size_t inlineProducts = 0;
};
} // namespace

FailureOr<json::Object> listRoutines(ModuleOp module, bool packed) { return Lister(module, packed).list(); }

} // namespace mlir::pmns
