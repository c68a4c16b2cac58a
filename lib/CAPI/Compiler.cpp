#include "pmns-c/Compiler.h"

#include "../CoxRower/Passes.h"
#include "pmns/Conversion/Passes.h"
#include "pmns/Conversion/Registration.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Interpreter/Interpreter.h"
#include "pmns/Transforms/Passes.h"
#include "pmns/Transforms/Pipelines.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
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
  [[maybe_unused]] static bool registered =
      (pmns::registerPassesAndPipelines(), pmns::interpreter::registerInterpreterPass(),
       cox_rower::registerPasses(), true);
}

static void listPasses(OpPassManager &pm, PmnsPassCallback out, void *data) {
  for (Pass &pass : pm.getPasses()) {
    std::string text;
    llvm::raw_string_ostream os(text);
    pass.printAsTextualPipeline(os);
    out(wrap(pass.getArgument()), wrap(StringRef(text)), data);
  }
}

size_t pmnsStageCount() { return pmns::stages().size(); }

MlirStringRef pmnsStageGetName(size_t stage) { return wrap(pmns::stages()[stage].name); }

bool pmnsStageListPasses(size_t stage, const PmnsPipelineChoice *choice, PmnsPassCallback out, void *data) {
  pmns::PipelineChoice chosen{
      {}, unwrap(choice->target).str(), choice->lanes, choice->packed, choice->abreast};
  for (MlirStringRef dialect : ArrayRef(choice->dialects, choice->dialectCount)) {
    if (!pmns::findRepresentation(unwrap(dialect)))
      return false;
    chosen.dialects.push_back(unwrap(dialect).str());
  }
  OpPassManager pm(ModuleOp::getOperationName());
  pmns::stages()[stage].add(pm, chosen);
  listPasses(pm, out, data);
  return true;
}

void pmnsPassManagerListPasses(MlirPassManager manager, PmnsPassCallback out, void *data) {
  listPasses(*unwrap(manager), out, data);
}

bool pmnsHaveSameFunction(MlirOperation first, MlirOperation second, MlirStringRef name) {
  SymbolTable ours(unwrap(first)), theirs(unwrap(second));
  SetVector<StringRef> reached;
  reached.insert(unwrap(name));
  for (size_t i = 0; i < reached.size(); ++i) {
    Operation *one = ours.lookup(reached[i]), *other = theirs.lookup(reached[i]);
    if (!one || !other ||
        !OperationEquivalence::isEquivalentTo(one, other, OperationEquivalence::IgnoreLocations))
      return false;
    one->walk([&](func::CallOp call) { reached.insert(call.getCallee()); });
  }
  return true;
}

int pmnsOptMain(int argc, char **argv) {
  constexpr int kBadInput = 2;
  DialectRegistry registry;
  pmnsRegister(wrap(&registry));
  return succeeded(MlirOptMain(argc, argv, "The MLIR driver of pmns\n", registry)) ? 0 : kBadInput;
}
