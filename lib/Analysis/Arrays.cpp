#include "pmns/Analysis/Arrays.h"
#include "pmns/Dialect/ModArith/ModArith.h"

using namespace mlir;
using namespace mlir::modarith;
using llvm::ConstantRange;

static int64_t cellsOf(Type element) {
  auto secret = dyn_cast<SecretType>(element);
  return secret ? llvm::divideCeilSigned<int64_t, int64_t>(secret.getWidth(), kSecretRadix) : 1;
}

LogicalResult modarith::reportOutside(Operation *user, const ConstantRange &index, uint64_t count) {
  if (const APInt *single = index.getSingleElement())
    return emitError(user->getLoc()) << "index " << single->getSExtValue() << " is outside an array of "
                                     << count;
  return emitError(user->getLoc()) << "the index is not known to stay inside an array of " << count
                                   << ": limit it with a mask or a minimum";
}

Place Arrays::create(Type element, uint64_t count, bool readOnly) {
  arrays.push_back({element, count, readOnly, "", llvm::BitVector(count * cellsOf(element), readOnly)});
  return {arrays.size() - 1, ConstantRange(APInt(64, 0))};
}

void Arrays::destroy(size_t array, StringRef fate) {
  arrays[array].fate = fate;
  arrays[array].written = {};
}

LogicalResult Arrays::requireType(Operation *user, const Array &array, Type element) {
  if (canShareMemory(array.element, element))
    return success();
  return reportWrongContent(user, array.element, element);
}

FailureOr<Place> Arrays::advance(Operation *user, Place place, Type element, const ConstantRange &count) {
  if (failed(requireType(user, arrays[place.array], element)))
    return failure();
  // Saturation keeps a huge index from wrapping back into the array.
  place.cell = place.cell.sadd_sat(count.smul_sat(APInt(64, cellsOf(element))));
  return place;
}

LogicalResult Arrays::requireInside(Operation *user, const Place &place, Type element, uint64_t count) {
  const Array &array = arrays[place.array];
  if (!array.fate.empty())
    return emitError(user->getLoc()) << "the array is used after " << array.fate;
  if (failed(requireType(user, array, element)))
    return failure();
  int64_t size = cellsOf(array.element), span = static_cast<int64_t>(count) * cellsOf(element);
  int64_t first = place.cell.getSignedMin().getSExtValue(), last = place.cell.getSignedMax().getSExtValue();
  if (first >= 0 && last <= static_cast<int64_t>(array.count) * size - span)
    return success();
  int64_t index = first / size + (first < 0 ? 0 : (span - 1) / size);
  return reportOutside(user, first == last ? ConstantRange(APInt(64, index)) : place.cell, array.count);
}

LogicalResult Arrays::read(Operation *user, const Place &place, Type element, uint64_t count,
                           uint64_t needed) {
  if (failed(requireInside(user, place, element, count)))
    return failure();
  const Array &array = arrays[place.array];
  uint64_t end = place.cell.getUnsignedMax().getZExtValue() + needed * cellsOf(element);
  int missing = array.written.find_first_unset_in(place.cell.getUnsignedMin().getZExtValue(), end);
  if (missing < 0)
    return success();
  return emitError(user->getLoc()) << "entry " << missing / cellsOf(array.element)
                                   << " of the array may be read before it is written";
}

LogicalResult Arrays::write(Operation *user, const Place &place, Type element, bool certain) {
  if (failed(requireInside(user, place, element, 1)))
    return failure();
  if (arrays[place.array].readOnly)
    return emitError(user->getLoc()) << "a table of constants cannot be written to";
  if (const APInt *start = place.cell.getSingleElement(); start && certain)
    for (int64_t cell = 0; cell < cellsOf(element); ++cell)
      redo({{place.array, start->getZExtValue() + cell}});
  return success();
}

Arrays::Writes Arrays::undo(size_t mark) {
  Writes undone(journal.begin() + static_cast<ptrdiff_t>(mark), journal.end());
  journal.resize(mark);
  for (auto [array, cell] : undone)
    if (arrays[array].fate.empty())
      arrays[array].written.reset(cell);
  return undone;
}

void Arrays::redo(const Writes &writes) {
  for (auto [array, cell] : writes)
    if (arrays[array].fate.empty() && !arrays[array].written.test(cell)) {
      arrays[array].written.set(cell);
      journal.emplace_back(array, cell);
    }
}
