#include "PAFF.h"
#include "Passes.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Dialect/PAFF/Passes.h.inc"
} // namespace

Registration registrationOfPAFF() {
  return Registration::of<paff::PAFFDialect>(
      registerPAFFPasses, makePAFFRules, meaningInPAFF, makePAFFForms,
      [](bool) { return createModArithToPAFF(); }, createPlaceIncompleteReductions);
}

} // namespace mlir::pmns
