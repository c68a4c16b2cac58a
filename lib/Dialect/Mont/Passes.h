#pragma once

#include "pmns/Conversion/Registration.h"

namespace mlir::pmns {

#define GEN_PASS_DECL
#include "pmns/Dialect/Mont/Passes.h.inc"

std::unique_ptr<LimbRules> makeMontRules(LimbLowering &lowering);
Registration::BuildMeaning meaningInMont;
std::unique_ptr<Forms> makeMontForms(Type type, ArrayRef<Type> arrays, bool packed);

} // namespace mlir::pmns
