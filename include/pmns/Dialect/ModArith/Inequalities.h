// Conditions that the rules for bounds share, and the words in which they are refused.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::modarith {

/// Fails, with the numbers, unless `value < limit`. The limit is called `name`, as in "p R".
llvm::Error requireUnder(const BigInt &value, const BigInt &limit, const Twine &name, StringRef what);

/// Fails, with the offset that would do, unless `below <= offset unit`. The unit is called `name`.
llvm::Error requireLifted(const BigInt &below, const BigInt &offset, const BigInt &unit, const Twine &name,
                          StringRef what);

/// Describes a bound that is not within `limit`, and how far it is over if rounding would hide that.
std::string describeExcess(const Representation &system, const Bound &bound, const Bound &limit);

} // namespace mlir::modarith
