#include "Comparison.h"

#include "Faults.h"
#include "Field.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

namespace {
/// The type of a value, or of those in a buffer.
struct Held {
  Type type;
  bool isBuffer;
  bool operator==(const Held &other) const { return type == other.type && isBuffer == other.isBuffer; }
};
using Signature = SmallVector<Held>;
} // namespace

static Signature operandsOf(ArrayRef<Parameter> parameters) {
  return llvm::map_to_vector(parameters,
                             [](const Parameter &each) { return Held{each.type, each.isBuffer}; });
}

/// In the order of `allOf`.
static Signature resultsOf(const Entry &entry, ArrayRef<Parameter> parameters) {
  Signature all;
  for (Type type : func::FuncOp(entry.function).getResultTypes())
    all.push_back({isa<PtrType>(type) ? PtrType::get(type.getContext()) : type, false});
  llvm::copy_if(operandsOf(parameters), std::back_inserter(all),
                [](const Held &each) { return each.isBuffer; });
  return all;
}

static unsigned degreeOf(Type type) { return fieldOfType(type) ? fieldOfType(type).getDegree() : 1; }

static Signature split(const Signature &signature) {
  Signature all;
  for (auto [type, isBuffer] : signature)
    all.append(isBuffer ? 1 : degreeOf(type),
               {fieldOfType(type) ? baseOf(fieldOfType(type)) : type, isBuffer});
  return all;
}

/// Each element of an extension becomes its coefficients.
static Data split(const Signature &signature, ArrayRef<Datum> data) {
  Data all;
  for (auto [held, datum] : llvm::zip(signature, data)) {
    unsigned degree = degreeOf(held.type);
    if (held.isBuffer) {
      all.emplace_back(Datum::Buffer, split(Signature(datum.items.size(), {held.type, false}), datum.items));
    } else if (degree == 1 || datum.lane(0).kind != Datum::List) {
      all.insert(all.end(), degree, datum);
    } else {
      for (unsigned i = 0; i < degree; ++i) {
        Data lanes;
        for (const Datum &lane : datum.kind == Datum::Lanes ? ArrayRef(datum.items) : ArrayRef(datum))
          lanes.push_back(lane.items[i]);
        all.push_back(Datum::ofLanes(std::move(lanes)));
      }
    }
  }
  return all;
}

/// Undoes `split`. A buffer loses the coefficients that make no whole element.
static Data join(const Signature &signature, ArrayRef<Datum> parts, unsigned lanes) {
  Data all;
  for (auto [type, isBuffer] : signature) {
    unsigned degree = degreeOf(type);
    if (isBuffer) {
      const Data &items = parts.front().items;
      all.emplace_back(Datum::Buffer, join(Signature(items.size() / degree, {type, false}), items, lanes));
    } else if (degree == 1) {
      all.push_back(parts.front());
    } else {
      Data elements(lanes, Datum(Datum::List, Data()));
      for (auto [lane, element] : llvm::enumerate(elements))
        for (const Datum &part : parts.take_front(degree))
          element.items.push_back(part.lane(lane));
      all.push_back(Datum::ofLanes(std::move(elements)));
    }
    parts = parts.drop_front(isBuffer ? 1 : degree);
  }
  return all;
}

Comparison::Comparison(Caller &caller, const Entry &entry, Caller &reference, Entry &model)
    : caller(caller), entry(entry), reference(reference), model(model), ours(entry.parameters),
      theirs(model.parameters) {
  auto isBuffer = [](const Parameter &each) { return each.isBuffer; };
  for (auto [a, b] :
       llvm::zip(llvm::make_filter_range(ours, isBuffer), llvm::make_filter_range(theirs, isBuffer)))
    if (!a.type != !b.type)
      (a.type ? b : a).type = lifted((a.type ? a : b).type);
  for (Parameter &each : llvm::concat<Parameter>(ours, theirs))
    each.type = each.type ? each.type : IntegerType::get(model.function.getContext(), 8);
}

llvm::Error Comparison::checkSignatures() const {
  func::FuncOp function = entry.function;
  if (!isAbreast() && caller.session.machine.lanes != reference.session.machine.lanes)
    return fault(function, "can only be compared with a function of one lane, or of as many lanes");
  if (split(operandsOf(ours)) == split(operandsOf(theirs)) &&
      split(resultsOf(entry, ours)) == split(resultsOf(model, theirs)))
    return llvm::Error::success();
  return fault(function.getLoc(),
               llvm::formatv("@{0} takes or gives other values than what it is compared with, "
                             "whose type is {1}",
                             function.getName(), model.function.getFunctionType()));
}

bool Comparison::isAbreast() const { return reference.session.machine.lanes == 1; }

Data Comparison::translate(ArrayRef<Datum> operands) const {
  Session &session = caller.session;
  Data plain(operands);
  for (auto [parameter, datum] : llvm::zip(ours, plain)) {
    if (!isa<EncodedType>(parameter.type))
      continue;
    std::vector<uint64_t> words(session.wordsOf(parameter.type));
    for (Datum &value : parameter.isBuffer ? MutableArrayRef(datum.items) : MutableArrayRef(datum))
      // Words that are refused here are refused again by the call.
      if (!llvm::errorToBool(session.write(parameter.type, value, parameter.bound, words)))
        value = session.read(parameter.type, words);
  }
  return join(operandsOf(theirs), split(operandsOf(ours), plain), session.machine.lanes);
}

size_t Comparison::counterpart(size_t buffer) const {
  auto earlier = llvm::count_if(ArrayRef(model.parameters).take_front(buffer),
                                [](const Parameter &each) { return each.isBuffer; });
  size_t k = 0;
  while (!entry.parameters[k].isBuffer || earlier-- > 0)
    ++k;
  return k;
}

llvm::Error Comparison::compare(ArrayRef<Datum> translated, const Outcome &found,
                                const Outcome &expected) const {
  Data given = join(resultsOf(model, theirs), split(resultsOf(entry, ours), allOf(found)),
                    caller.session.machine.lanes);
  if (given == allOf(expected))
    return llvm::Error::success();
  func::FuncOp function = entry.function;
  return fault(function.getLoc(), llvm::formatv("{0} gives {1}, but should give {2}",
                                                textOfCall(function.getName(), translated, {}), textOf(given),
                                                textOf(allOf(expected))));
}

} // namespace mlir::pmns::interpreter
