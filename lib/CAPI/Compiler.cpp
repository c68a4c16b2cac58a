#include "pmns-c/Compiler.h"

#include "pmns/Conversion/Passes.h"
#include "pmns/Conversion/Registration.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

void pmnsRegister(MlirDialectRegistry registry) {
  DialectRegistry &dialects = *unwrap(registry);
  dialects.insert<modarith::ModArithDialect, arith::ArithDialect, func::FuncDialect, scf::SCFDialect>();
  for (const pmns::Registration &each : pmns::representations())
    each.insertDialect(dialects);
  pmns::insertBackEndDialects(dialects);
  [[maybe_unused]] static bool registered = (pmns::registerPassesAndPipelines(), true);
}

bool pmnsDescribe(MlirAttribute representation, MlirStringCallback out, void *data) {
  auto system = dyn_cast<modarith::RepresentationAttr>(unwrap(representation));
  if (!system)
    return false;
  std::string text = llvm::formatv("{0}", llvm::json::Value(system.getRepresentation().parameters()));
  out(wrap(StringRef(text)), data);
  return true;
}

int pmnsOptMain(int argc, char **argv) {
  constexpr int kBadInput = 2;
  DialectRegistry registry;
  pmnsRegister(wrap(&registry));
  return succeeded(MlirOptMain(argc, argv, "The MLIR driver of pmns\n", registry)) ? 0 : kBadInput;
}
