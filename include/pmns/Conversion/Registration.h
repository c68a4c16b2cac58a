// All that the rest of the compiler knows of a representation's dialect.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/Pass/Pass.h"

namespace mlir::pmns {

class Forms;
class LimbLowering;
class LimbRules;

struct Registration {
  using MakeRules = std::unique_ptr<LimbRules> (*)(LimbLowering &);
  using BuildMeaning = FailureOr<Value>(ImplicitLocOpBuilder &, Operation *, ValueRange, Type);
  using MakeForms = std::unique_ptr<Forms> (*)(Type encoded, ArrayRef<Type> arrays, bool packed);
  using MakeConversion = std::unique_ptr<Pass> (*)(bool packed);
  using MakeExpansion = std::unique_ptr<Pass> (*)();

  template <typename Dialect>
  static Registration of(void (*registerPasses)(), MakeRules rules, BuildMeaning *meaning, MakeForms forms,
                         MakeConversion conversion, MakeExpansion expansion = nullptr) {
    auto insert = [](DialectRegistry &registry) { registry.insert<Dialect>(); };
    return {
        Dialect::getDialectNamespace(), insert, registerPasses, rules, meaning, forms, conversion, expansion};
  }

  StringRef dialect;
  void (*insertDialect)(DialectRegistry &);
  void (*registerPasses)();
  MakeRules rules;
  /// What one of its ops means in the field. It takes what `plainMeaning` does, and passes most ops on to
  /// that.
  BuildMeaning *meaning;
  /// What the words of one of its types mean, given the arrays that `rules` converts the type to.
  MakeForms forms;
  /// The pass from `modarith`.
  MakeConversion conversion;
  /// Null, or a pass that spells out the reductions once they are placed.
  MakeExpansion expansion;
};

/// One for each name in PMNS_REPRESENTATIONS, in the top CMakeLists.txt.
ArrayRef<Registration> representations();
/// Null if the dialect is no representation.
const Registration *findRepresentation(StringRef dialect);

} // namespace mlir::pmns
