#include "pmns/Conversion/Passes.h"
#include "pmns/Dialect/Limb/Limb.h"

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
} // namespace

void insertBackEndDialects(DialectRegistry &registry) {
  registry.insert<limb::LimbDialect, LLVM::LLVMDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

void registerBackEndPasses() { registerConversionPasses(); }

void addBackEnd(OpPassManager &pm, StringRef target, unsigned lanes) {
  pm.addPass(createLimbToVector({target.str(), lanes}));
  pm.addPass(createConvertSCFToCFPass());
  pm.addPass(createConvertFuncToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
}

} // namespace mlir::pmns
