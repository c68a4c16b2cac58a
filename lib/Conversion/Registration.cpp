#include "pmns/Conversion/Registration.h"

namespace mlir::pmns {

#define PMNS_REPRESENTATION(Name) Registration registrationOf##Name();
#include "pmns/Representations.inc"
#undef PMNS_REPRESENTATION

ArrayRef<Registration> representations() {
  static const Registration all[] = {
#define PMNS_REPRESENTATION(Name) registrationOf##Name(),
#include "pmns/Representations.inc"
  };
  return all;
}

const Registration *findRepresentation(StringRef dialect) {
  const auto *found = llvm::find_if(representations(), [&](auto &each) { return each.dialect == dialect; });
  return found == representations().end() ? nullptr : found;
}

} // namespace mlir::pmns
