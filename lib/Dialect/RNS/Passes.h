#pragma once

#include "pmns/Conversion/Registration.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Dialect/RNS/Passes.h.inc"

std::unique_ptr<LimbRules> makeRNSRules(LimbLowering &lowering);
Registration::BuildMeaning meaningInRNS;
std::unique_ptr<Forms> makeRNSForms(Type type, ArrayRef<Type> arrays, bool packed);

} // namespace mlir::pmns
