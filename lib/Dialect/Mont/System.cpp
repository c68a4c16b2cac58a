#include "FullSystem.h"
#include "LazySystem.h"
#include "Mont.h"
#include "SolinasSystem.h"

using namespace mlir;
using namespace mlir::mont;
using modarith::violation;

llvm::Expected<std::shared_ptr<const System>> System::create(const BigInt &p, const BigInt &radix,
                                                             const BigInt &limbs, bool solinas) {
  if (p < 3 || p.low() % 2 == 0)
    return violation("p must be an odd prime, not {0}", p.str());
  if (radix != 64 && radix != 52 && radix != 32 && (radix < 24 || radix > 30))
    return violation("the radix must be 64, 52, 32, or from 24 to 30, not {0}", radix.str());
  if (radix == 32 && (p.length() > 32 || limbs != 1 || solinas))
    return violation("radix 32 is for a prime below 2^32 in one limb, and not for a solinas system");
  bool full = radix == 64 || radix == 32;
  // Montgomery's lazy limbs need R > 4p, or a product of two values below 2p would not be below 2p.
  int64_t least = llvm::divideCeilSigned(p.length() + (full || solinas ? 0 : 2), radix.low());
  if (limbs < least || limbs > least + 1)
    return violation("a {0}-bit prime takes {1} or {2} limbs of {3} bits, not {4}", p.length(), least,
                     least + 1, radix.str(), limbs.str());
  Parameters stated{p, static_cast<unsigned>(radix.low()), static_cast<unsigned>(limbs.low()), solinas};
  if (full)
    return FullSystem::create(stated);
  return solinas ? SolinasSystem::create(stated) : LazySystem::create(stated);
}

System::System(const Parameters &stated) : radix(stated.radix), n(stated.n), solinas(stated.solinas) {
  p = stated.p;
  printed =
      llvm::formatv("<p = {0}, radix = {1}, limbs = {2}{3}>", p.str(), radix, n, solinas ? ", solinas" : "");
}

// An element is held back by its value, and a lazy product by its limbs.
BigInt System::extent(Type type, const Bound &bound) const {
  if (isa<WideType>(type) && !isFull())
    return std::max(bound[LimbAbove], bound[LimbBelow]);
  return std::max(bound[Above], bound[Below]);
}

Value System::buildReduction(OpBuilder &builder, Value wide) const {
  return builder.create<RedcOp>(wide.getLoc(),
                                builder.getType<LimbsType>(cast<WideType>(wide.getType()).getSystem()), wide);
}

std::string System::describe(const Bound &bound) const {
  auto multiple = [&](const BigInt &value) {
    double ratio = std::exp2(value.log2() - p.log2());
    return ratio < 1e6 ? llvm::formatv("{0:f2} p", ratio).str() : value.approximate();
  };
  return llvm::formatv("value in [{0}, {1}], limbs in [{2}, {3}]",
                       bound[Below] == 0 ? "0" : "-" + multiple(bound[Below]), multiple(bound[Above]),
                       (-bound[LimbBelow]).approximate(), bound[LimbAbove].approximate());
}

llvm::json::Object System::parameters() const {
  llvm::json::Object set{{"representation", solinas ? "solinas" : "mont"}, {"radix", radix}, {"n", n}};
  return llvm::json::Object{{"set", std::move(set)}, {"bound", reduced()[Above].str()}};
}
