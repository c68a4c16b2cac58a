#include "PMNS.h"
#include "Passes.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Dialect/PMNS/Passes.h.inc"
} // namespace

Registration registrationOfPMNS() {
  return Registration::of<pmns::PMNSDialect>(
      registerPMNSPasses, makePMNSRules, meaningInPMNS, makePMNSForms,
      [](bool packed) {
        // Packed, a square or a split would save no instruction.
        return createModArithToPMNS({/*toeplitz=*/true, /*squares=*/!packed, /*split=*/!packed});
      },
      createPMNSDropCarries);
}

} // namespace mlir::pmns
