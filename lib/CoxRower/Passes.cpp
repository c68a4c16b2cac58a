#include "Passes.h"
#include "Limits.h"
#include "Verilog.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

namespace mlir::cox_rower {
#define GEN_PASS_DECL
#define GEN_PASS_DEF_RNSTOMICROCODE
#include "pmns/CoxRower/Passes.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/CoxRower/Passes.h.inc"

void printListing(const Microcode &code) {
  size_t next = 0;
  for (const Microcode::Repeat &stretch : code.stretches) {
    llvm::outs() << "repeat " << stretch.rounds << "\n";
    for (; next <= stretch.end; ++next)
      llvm::outs() << llvm::formatv("{0,5}  {1}\n", next, code.steps[next].str());
  }
  llvm::outs() << code.cycles << " cycles, " << code.registers << " registers\n";
}

DictionaryAttr describe(Builder builder, const Shape &shape, StringRef top) {
  auto addresses = [&](ArrayRef<Operand> operands) {
    return builder.getArrayAttr(llvm::map_to_vector(operands, [&](const Operand &operand) -> Attribute {
      return builder.getDenseI64ArrayAttr(shape.addresses(operand));
    }));
  };
  NamedAttrList facts;
  facts.set("verilog", builder.getStringAttr(verilogOf(shape, top)));
  facts.set("inputs", addresses(shape.program.inputs));
  facts.set("outputs", addresses(shape.program.outputs));
  const std::pair<StringRef, size_t> numbers[] = {
      {"cycles", shape.code.cycles},  {"rowers", shape.program.rowers()}, {"address_bits", shape.addressBits},
      {"registers", shape.registers}, {"constants", shape.constants},     {"steps", shape.steps},
      {"taps", shape.taps},           {"secret_bits", shape.secretBits}};
  for (auto [name, number] : numbers)
    facts.set(name, builder.getI64IntegerAttr(number));
  return facts.getDictionary(builder.getContext());
}

struct RNSToMicrocode : impl::RNSToMicrocodeBase<RNSToMicrocode> {
  using RNSToMicrocodeBase::RNSToMicrocodeBase;

  LogicalResult run(ModuleOp module) {
    OpPassManager proof(ModuleOp::getOperationName());
    proof.addPass(pmns::createVerifyBounds());
    if (failed(runPipeline(proof, module)))
      return failure();
    OwningOpRef<func::FuncOp> function = flatten(module);
    const rns::System *system = function ? requireRunnable(*function) : nullptr;
    if (!system)
      return failure();
    FailureOr<Program> program = translate(*function, *system);
    if (failed(program))
      return failure();
    llvm::Expected<Microcode> code = schedule(*program);
    if (!code)
      return emitError(function->getLoc(), llvm::toString(code.takeError()));
    if (listing)
      printListing(*code);
    module->setAttr("cox_rower.circuit", describe(Builder(module), Shape(*program, *code), top));
    return success();
  }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }
};
} // namespace

void registerPasses() { registerCoxRowerPasses(); }

} // namespace mlir::cox_rower
