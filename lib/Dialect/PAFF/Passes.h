#pragma once

#include "pmns/Conversion/Registration.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Dialect/PAFF/Passes.h.inc"

std::unique_ptr<LimbRules> makePAFFRules(LimbLowering &lowering);
Registration::BuildMeaning meaningInPAFF;
std::unique_ptr<Forms> makePAFFForms(Type type, ArrayRef<Type> arrays, bool packed);

} // namespace mlir::pmns
