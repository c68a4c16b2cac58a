// Memory. C allows only words to be read as words, but anything as bytes. So every array of the file's own is
// of u64, a table aside, and whatever is not an aligned word goes byte by byte.
#include "Writer.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::pmns::c {

void Writer::write(word::SlotOp op) {
  if (!op.getElement().isInteger())
    return;
  int64_t count = llvm::divideCeilSigned(
      getConstantIntValue(op.getCount()).value_or(0) * op.getElement().getIntOrFloatBitWidth(), 64);
  std::string text = "t" + llvm::utostr(++counts['t']);
  out.declare("u64", text + "[" + Twine(count) + "]");
  addresses[op] = {text, {/*words=*/true, /*writes=*/true}, 8 * count};
  frameBytes += 8 * count;
}

void Writer::write(word::TableOp op) {
  ElementsAttr values = op.getValues();
  int64_t bits = values.getElementType().getIntOrFloatBitWidth();
  std::string text = program.nameOf(values).str();
  addresses[op] = {bits < 64 ? "((const u8 *)" + text + ")" : text, {bits >= 64}, values.size() * bits / 8};
}

void Writer::write(word::OffsetOp op) {
  Address address = addresses.at(op.getBase());
  if (std::optional<int64_t> bytes = getConstantIntValue(op.getBytes()))
    address.bytes = static_cast<int64_t>(static_cast<uint64_t>(address.bytes) + *bytes);
  else
    address.multiples.push_back(multipleOf(op.getBytes()));
  addresses[op] = address;
}

std::optional<Expression> Writer::distance(const Address &address, int64_t unit) {
  if (address.bytes % unit ||
      llvm::any_of(address.multiples, [&](Multiple each) { return each.factor % unit; }))
    return std::nullopt;
  if (address.multiples.empty())
    return Expression{std::to_string(address.bytes / unit)};
  Expression sum;
  bool mayBeNegative = address.bytes < 0;
  for (auto [value, factor] : address.multiples) {
    Expression term = factor == unit ? (*this)[value] : binary(literal(factor / unit), "*", (*this)[value]);
    sum = sum.text.empty() ? term : binary(sum, "+", term);
    scf::ForOp loop = scf::getForInductionVarOwner(value);
    mayBeNegative |= !loop || getConstantIntValue(loop.getLowerBound()).value_or(-1) < 0;
  }
  if (int64_t rest = address.bytes / unit)
    sum = binary(sum, rest < 0 ? "-" : "+", literal(APInt(64, rest).abs()));
  // As a u64, a step back from a pointer would be a huge step forwards.
  return mayBeNegative && !address.size ? cast("ptrdiff_t", sum) : sum;
}

Expression Writer::pointer(const Address &address, Access wanted) {
  std::optional<Expression> words = address.access.words ? distance(address, 8) : std::nullopt;
  Expression base{address.root}, steps = words ? *words : distance(address, 1).value_or(Expression());
  StringRef bytesType = address.access.writes ? "u8 *" : "const u8 *";
  if (address.access.words && !words)
    base = cast(bytesType, base);
  Expression sum = steps.text == "0" ? base : binary(base, "+", steps);
  if (wanted.writes && !address.access.writes)
    return cast(wanted.type(), call("at", {sum, literal(0)}));
  if (wanted.words == words.has_value())
    return sum;
  return wanted.words ? call("words", sum) : cast(bytesType, sum);
}

Expression Writer::anyPointer(const Address &address, Access wanted) {
  if (address.multiples.empty() && address.bytes >= 0 && address.bytes <= address.size)
    return pointer(address, wanted);
  Address unbounded = address;
  unbounded.size = 1; // `at` takes a step back as it is.
  Expression steps = distance(unbounded, 1).value_or(Expression());
  return call("at",
              {{address.root}, address.multiples.empty() && address.bytes < 0 ? cast("u64", steps) : steps});
}

Expression Writer::element(Value address, int64_t k, bool isWord) {
  Address place = addresses.at(address);
  int64_t unit = isWord ? 8 : 1;
  Address moved = place;
  moved.bytes += k * unit;
  if (std::optional<Expression> index = distance(moved, unit); index && place.access.words == isWord)
    return {place.root + "[" + index->text + "]"};
  Expression start = pointer(place, {isWord, place.access.writes});
  return {(isWord ? start.text : "(" + start.text + ")") + "[" + std::to_string(k) + "]"};
}

Expressions Writer::elements(Value address, int64_t count) {
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t k) { return element(address, k); });
}

Expression Writer::load(word::LoadOp op) {
  unsigned bits = widthOf(op);
  if (bits == 64 && op.getAlignment() >= 8)
    return element(op.getAddress(), 0);
  if (bits == 8)
    return cast("u64", element(op.getAddress(), 0, /*isWord=*/false));
  return call("load" + Twine(bits), pointer(addresses.at(op.getAddress()), {bits == 128}));
}

void Writer::write(word::StoreOp op) {
  unsigned bits = widthOf(op.getValue());
  Expression value = (*this)[op.getValue()];
  if (bits == 64 && op.getAlignment() >= 8)
    out.assign(element(op.getAddress(), 0).text + " = " + value.text);
  else if (bits == 8)
    out.assign(element(op.getAddress(), 0, /*isWord=*/false).text + " = " + cast("u8", value).text);
  else
    out.assign(
        call("store" + Twine(bits), {pointer(addresses.at(op.getAddress()), {bits == 128, true}), value})
            .text);
}

} // namespace mlir::pmns::c
