#include "Encoding.h"

#include "Faults.h"
#include "Field.h"
#include "Words.h"
#include "pmns/Conversion/Registration.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

Encoding::Encoding(Type type, SmallVector<Type> held, bool packed, const Machine &machine)
    : arrays(std::move(held)), field(fieldOfType(type)), plain(machine.shapeOf(field)),
      forms(findRepresentation(type.getDialect().getNamespace())->forms(type, arrays, packed)) {
  for (Type array : arrays) {
    shapes.push_back(machine.shapeOf(array));
    starts.push_back(starts.back() + shapes.back().words());
    length += shapes.back().entries;
  }
}

llvm::Expected<Form> Encoding::formOf(In value, size_t lane) const {
  Form form;
  form.reserve(length);
  for (auto [k, shape] : llvm::enumerate(shapes))
    for (size_t i = 0; i < shape.entries; ++i) {
      APInt word = shape.get(array(value, k), lane * shape.entries + i);
      std::optional<BigInt> integer = shape.doubles ? integerOfDouble(word.bitsToDouble()) : BigInt(word);
      if (!integer)
        return violation("word {0} is {1}, which is no integer", form.size(),
                         textOf(Datum::ofReal(word.bitsToDouble())));
      form.push_back(std::move(*integer));
    }
  return form;
}

void Encoding::setForm(Out value, size_t lane, ArrayRef<BigInt> form) const {
  size_t next = 0;
  for (auto [k, shape] : llvm::enumerate(shapes))
    for (size_t i = 0; i < shape.entries; ++i, ++next) {
      BigInt word = next < form.size() ? form[next] : 0;
      shape.set(array(value, k), lane * shape.entries + i,
                shape.doubles ? APInt::doubleToBits(nearestDouble(word)) : word.truncated(shape.bits));
    }
}

llvm::Expected<std::optional<BigVector>> Encoding::elementOf(In value, size_t lane, const Bound *bound,
                                                             Tally &tally) const {
  llvm::Expected<Form> form = formOf(value, lane);
  if (!form)
    return prefixed("gives no element: ", form.takeError());
  if (bound) {
    llvm::Expected<double> share = forms->share(*form, *bound);
    if (!share)
      return prefixed("passes its bound: ", share.takeError());
    ++tally.checked;
    tally.share = std::max(tally.share, *share);
  }
  llvm::Expected<std::optional<BigVector>> element = forms->element(*form, bound);
  if (!element)
    return prefixed("gives no element: ", element.takeError());
  return element;
}

llvm::Error Encoding::check(Out value, const Bound *bound, Tally &tally) const {
  bool known = isKnown(value), told = true;
  for (size_t lane = 0; lane < plain.lanes; ++lane) {
    auto inLane = [&](llvm::Error error) {
      return plain.lanes == 1 ? std::move(error)
                              : violation("{0}, in lane {1}", llvm::toString(std::move(error)), lane);
    };
    llvm::Expected<std::optional<BigVector>> element = elementOf(value, lane, bound, tally);
    if (!element)
      return inLane(element.takeError());
    const std::optional<BigVector> &coefficients = *element;
    told &= coefficients.has_value();
    for (size_t i = 0; coefficients && i < plain.entries; ++i) {
      size_t entry = lane * plain.entries + i;
      APInt found = (*coefficients)[i].truncated(plain.bits), meant = plain.get(meaning(value), entry);
      if (known && found != meant)
        return inLane(violation("gives words that stand for {0}, but should give {1}{2}", toUnsigned(found),
                                toUnsigned(meant),
                                plain.entries == 1 ? "" : ", in coefficient " + std::to_string(i)));
      plain.set(meaning(value), entry, found);
    }
  }
  value.back() = known || told;
  return llvm::Error::success();
}

} // namespace mlir::pmns::interpreter
