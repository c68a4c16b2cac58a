#pragma once

#include "pmns/Conversion/Registration.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Dialect/PMNS/Passes.h.inc"

std::unique_ptr<LimbRules> makePMNSRules(LimbLowering &lowering);
Registration::BuildMeaning meaningInPMNS;
std::unique_ptr<Forms> makePMNSForms(Type type, ArrayRef<Type> arrays, bool packed);

} // namespace mlir::pmns
