// Facts about a number system that follow from its conversion, its bounds and its lowering. They are read
// off one converted product, so a representation need not state any of them a second time.
#pragma once

#include "pmns/Conversion/LimbRules.h"

namespace mlir::pmns {

/// The largest whole multiple of a unit that has some property. None is looked for past kMaxMultiple.
struct Limit {
  StringLiteral name;
  int64_t multiple;
  modarith::Bound bound;
};

struct ElementLayout {
  /// Of one element. Packed, it is rounded up to whole registers.
  int64_t bytes = 0;
  SmallVector<LimbRules::Part> parts;
};

class Specimen {
public:
  /// The factor of `modarith.scale` has 32 bits.
  static constexpr int64_t kMaxMultiple = 1000000000;

  /// Null, after an error, if the system's conversion fails.
  static std::unique_ptr<Specimen> of(modarith::RepresentationAttr system);

  ElementLayout layout(bool packed) const;

  /// A bound as a multiple of its unit: a reduced element, or the product of two. None for other wide types.
  std::optional<double> size(Type type, const modarith::Bound &bound) const;

  /// In units of a reduced element:
  ///   reduced       itself
  ///   factor        what may be multiplied by a reduced element, after a carry at most
  ///   element       what can still be reduced
  /// In units of a product of two, unless a product is reduced as it is formed:
  ///   unit_product  itself
  ///   free_product  what one reduction, and a carry at most, make reduced; absent if nothing is
  ///   product       what can still be reduced
  SmallVector<Limit> limits() const;

private:
  using MaybeBound = std::optional<modarith::Bound>;

  MaybeBound recoverable(Type type, llvm::Expected<modarith::Bound> bound) const;
  MaybeBound through(ArrayRef<modarith::BoundedOp> ops, modarith::Bound bound) const;
  modarith::Bound carried(const modarith::Bound &bound) const;
  std::optional<Limit> largest(StringLiteral name, Type type, const modarith::Bound &unit,
                               function_ref<bool(const modarith::Bound &)> holds) const;

  const modarith::Representation *system = nullptr;
  OwningOpRef<ModuleOp> module;
  /// The left operand of the product.
  Value element;
  /// The ops up to the product's reduction, and those from there on.
  SmallVector<modarith::BoundedOp> product, reduction;
  /// The type and bound between the two. Null if `reduction` is empty.
  Type wide;
  modarith::Bound unitProduct;
};

} // namespace mlir::pmns
