#pragma once

#include "pmns/Conversion/LimbRules.h"

namespace mlir::pmns {

std::unique_ptr<LimbRules> makeCanonicalRules(LimbLowering &lowering);
std::unique_ptr<LimbRules> makeLazyRules(LimbLowering &lowering);

} // namespace mlir::pmns
