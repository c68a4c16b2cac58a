#include "Passes.h"
#include "RNS.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Dialect/RNS/Passes.h.inc"
} // namespace

Registration registrationOfRNS() {
  return Registration::of<rns::RNSDialect>(
      registerRNSPasses, makeRNSRules, meaningInRNS, makeRNSForms, [](bool) { return createModArithToRNS(); },
      createRNSExpand);
}

} // namespace mlir::pmns
