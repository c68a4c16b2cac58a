#include "pmns/Conversion/Passes.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Conversion/Passes.h.inc"

struct Options : PassPipelineOptions<Options> {
  Option<std::string> target{*this, "target", llvm::cl::desc("The instruction set"),
                             llvm::cl::init("x86-64")};
  Option<unsigned> lanes{*this, "lanes", llvm::cl::desc("Inputs that run side by side"), llvm::cl::init(1)};
};

void addLimbToVector(OpPassManager &pm, const std::string &target, unsigned lanes) {
  pm.addPass(createLimbToWord({target, lanes}));
  pm.addPass(createWordToLLVM({target}));
}
} // namespace

const Target *findTarget(StringRef name, Location loc) {
  const Target *found = findTarget(name);
  if (!found) {
    InFlightDiagnostic error = emitError(loc) << "unknown target '" << name << "': use ";
    for (const Target &each : targets())
      error << each.name << ", ";
    llvm::interleave(sourceTargets(), error, [&](const Target &each) { error << each.name; }, " or ");
  }
  return found;
}

void insertBackEndDialects(DialectRegistry &registry) {
  registry.insert<limb::LimbDialect, word::WordDialect, LLVM::LLVMDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

void registerBackEndPasses() {
  registerConversionPasses();
  PassPipelineRegistration<Options>(
      "limb-to-vector", "limb-to-word, and then word-to-llvm",
      [](OpPassManager &pm, const Options &options) { addLimbToVector(pm, options.target, options.lanes); });
}

void addBackEnd(OpPassManager &pm, StringRef target, unsigned lanes) {
  addLimbToVector(pm, target.str(), lanes);
  pm.addPass(createConvertSCFToCFPass());
  pm.addPass(createConvertFuncToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
}

} // namespace mlir::pmns
