#include "Mont.h"
#include "Passes.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Dialect/Mont/Passes.h.inc"
} // namespace

Registration registrationOfMont() {
  return Registration::of<mont::MontDialect>(
      registerMontPasses, makeMontRules, meaningInMont, makeMontForms,
      [](bool) { return createModArithToMont(); }, createPlaceLazySums);
}

} // namespace mlir::pmns
