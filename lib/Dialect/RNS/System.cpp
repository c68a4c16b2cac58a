// Bases, and the checks that all kinds of system share.
#include "Lazy.h"
#include "RNS.h"

using namespace mlir;
using namespace mlir::rns;
using modarith::violation;

constexpr size_t kMaxChannels = 160;

Base::Base(unsigned width, BigVector list) : width(width), moduli(std::move(list)), product(1) {
  for (const BigInt &modulus : moduli)
    product = product * modulus;
}

Base Base::slice(int64_t start, int64_t count) const { return {width, ArrayRef(moduli).slice(start, count)}; }

BigVector Base::residues(const BigInt &value) const {
  BigVector result;
  for (const BigInt &modulus : moduli)
    result.push_back(value % modulus);
  return result;
}

BigVector Base::inverses(const BigInt &value) const {
  BigVector result;
  for (const BigInt &modulus : moduli)
    result.push_back(*invertModulo(value, modulus));
  return result;
}

BigVector Base::offsets() const { return residues(BigInt::power2(width)); }

// A term x/m is estimated as floor(x / 2^d) 2^d / 2^width, which is less by under (2^d - 1 + c) / 2^width.
BigInt Base::estimateError() const {
  return (product * size() * (BigInt::power2(droppedBits()) - 1 + largest(offsets()))).shiftUp(width) + 1;
}

llvm::Error Base::requireCentred(const BigInt &above, const BigInt &below) const {
  BigInt half = product >> 1;
  if (above <= half && below + estimateError() <= half)
    return llvm::Error::success();
  return violation("Kawamura's extension is exact in [{0}, {1}], but the value may lie in [{2}, {3}]",
                   (estimateError() - half).approximate(), half.approximate(), (-below).approximate(),
                   above.approximate());
}

static llvm::Expected<Base> makeBase(unsigned width, const BigVector &offsets, BigInt &taken) {
  if (offsets.empty() || offsets.size() > kMaxChannels)
    return violation("a base has 1 to {0} moduli, not {1}", kMaxChannels, offsets.size());
  BigVector moduli;
  unsigned bits = std::min(width / 2, 16U);
  for (const BigInt &offset : offsets) {
    if (offset <= 0 || offset.length() > bits || offset.low() % 2 == 0)
      return violation("the c of a modulus 2^{0} - c must be odd and in (0, 2^{1}), not {2}", width, bits,
                       offset.str());
    moduli.push_back(BigInt::power2(width) - offset);
    if (!invertModulo(taken, moduli.back()))
      return violation("2^{0} - {1} shares a factor with p or with another modulus", width, offset.str());
    taken = taken * moduli.back();
  }
  return Base(width, std::move(moduli));
}

llvm::Expected<std::shared_ptr<const System>> System::create(const Parameters &given) {
  if (given.p < 3 || given.p.low() % 2 == 0)
    return violation("p must be an odd prime, not {0}", given.p.str());
  if (given.width < 12 || given.width > 64)
    return violation("the width must be from 12 to 64, not {0}", given.width.str());
  std::shared_ptr<System> system;
  if (given.extensions)
    system = std::make_shared<Montgomery>(*given.extensions);
  else if (given.lazy)
    system = std::make_shared<Lazy>();
  else
    system = std::make_shared<SingleBase>();
  system->p = given.p;
  BigInt taken = given.p;
  if (llvm::Error error = makeBase(given.width.low(), given.first, taken).moveInto(system->first))
    return error;
  if (llvm::Error error = makeBase(given.width.low(), given.second, taken).moveInto(system->second))
    return error;
  if (given.extraBits) {
    // Kawamura's estimate takes its digit whole.
    if (BigInt most = std::min<BigInt>(given.width, 32); *given.extraBits < 2 || *given.extraBits > most)
      return violation("extra_bits must be from 2 to {0}, not {1}", most.str(), given.extraBits->str());
    system->extraBits = given.extraBits->low();
    BigVector moduli = system->second.moduli;
    moduli.push_back(BigInt::power2(system->extraBits));
    system->second = Base(given.width.low(), std::move(moduli));
  }
  if (llvm::Error error = system->derive())
    return error;

  // The planner falls back on reduced operands, and `to_integer` extends from the second base.
  const Bound &reduced = system->reduced();
  for (const Bound &wide : {system->multiply(reduced, reduced), system->fromInteger()}) {
    auto bound = system->reduce(wide);
    bound = bound ? system->tighten(*bound) : bound.takeError();
    if (llvm::Error error = bound ? system->requireReduced(*bound, "a product") : bound.takeError())
      return error;
  }
  BigInt most = std::max(reduced[0], reduced[1]);
  if (llvm::Error error = system->second.requireCentred(most, most))
    return error;

  llvm::raw_string_ostream os(system->printed);
  os << "<p = " << given.p << ", width = " << given.width << ", first = " << given.first
     << ", second = " << given.second << ", ";
  if (given.extensions)
    os << "montgomery(" << stringifyExtension(given.extensions->first) << ", "
       << stringifyExtension(given.extensions->second) << ")>";
  else if (given.extraBits)
    os << "sbmm(extra_bits = " << system->extraBits << ")>";
  else
    os << (given.lazy ? "lazy>" : "sbmm>");
  return system;
}

bool System::isRecoverable(Type type, const Bound &bound) const {
  if (isa<HalfType>(type))
    return true; // Only `rns-expand` makes these, from a reduction that was.
  llvm::Expected<Bound> next = isa<WideType>(type) ? reduce(bound) : bound;
  if (next && !modarith::isWithin(*next, reduced()))
    next = tighten(*next);
  auto last = llvm::expectedToOptional(std::move(next));
  return last && modarith::isWithin(*last, reduced());
}

llvm::json::Object System::parameters() const {
  auto offsets = [](const BigVector &list) {
    return llvm::json::Array(llvm::map_range(list, [](const BigInt &c) { return c.low(); }));
  };
  llvm::json::Array methods;
  if (isLazy()) {
    methods.emplace_back("lazy");
  } else if (!isSingle()) {
    auto [there, back] = static_cast<const Montgomery *>(this)->extensions;
    methods = llvm::json::Array{stringifyExtension(there), stringifyExtension(back)};
  }
  llvm::json::Object set{{"representation", isSingle() ? "sbmm" : "rns"},
                         {"width", first.width},
                         {"first", offsets(first.offsets())},
                         {"second", offsets(secondOffsets())},
                         {"extensions", std::move(methods)}};
  if (extraBits)
    set["extra_bits"] = extraBits;
  return llvm::json::Object{{"set", std::move(set)},
                            {"bounds", llvm::json::Array{reduced()[0].str(), reduced()[1].str()}}};
}
