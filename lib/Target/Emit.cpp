#include "pmns/Target/Emit.h"
#include "EarlyStores.h"
#include "Frames.h"
#include "KeepOrder.h"
#include "Origins.h"
#include "SharedConstants.h"
#include "Wiping.h"
#include "pmns/Target/Machine.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using mlir::pmns::Frames;

namespace {
/// Keeps LLVM's errors, which would otherwise end the process.
struct Listener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() == DS_Error) {
      raw_string_ostream os(errors);
      DiagnosticPrinterRawOStream printer(os);
      info.print(printer);
    }
    return true;
  }

  std::string errors;
};
} // namespace

static Expected<std::unique_ptr<TargetMachine>> makeGenerator(StringRef triple) {
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return createStringError(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict; // The bounds count every rounding.
  // A linker can then drop whatever a program does not reach. It does not need the sections to have names.
  options.FunctionSections = options.DataSections = true;
  options.UniqueSectionNames = false;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, "generic", "", options, Reloc::PIC_));
}

static bool isWideVector(const Instruction &instruction) {
  return instruction.getType()->isVectorTy() && instruction.getType()->getPrimitiveSizeInBits() > 128;
}

/// The code arrives as it is meant to run, so only clean-up passes follow. Those left out are the
/// ones that turn masks into selects, selects into branches, and loops into library calls.
static Error cleanUp(Module &module, TargetMachine &machine) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    function.setUWTableKind(UWTableKind::Async);
    function.setDSOLocal(true);
    function.addFnAttr("no-builtins");
    if (machine.getTargetTriple().isOSDarwin()) // Apple's tools walk the chain of frames.
      function.addFnAttr("frame-pointer", function.hasFnAttribute("frame-pointer") ? "all" : "non-leaf");
    // Without a frame pointer LLVM leaves spilled vectors unaligned, and most then straddle cache lines.
    if (any_of(instructions(function), isWideVector))
      function.addFnAttr("frame-pointer", "all");
  }
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(
          passes,
          "globaldce,function(early-cse,loop(loop-rotate),instsimplify,simplifycfg<no-speculate-blocks>,"
          "early-cse,adce),constmerge,mergefunc,globaldce"))
    return error;
  passes.run(module, modules);
  return Error::success();
}

static Expected<std::string> generate(const Module &module, const mlir::pmns::Machine &architecture,
                                      TargetMachine &machine, CodeGenFileType kind, Frames &frames,
                                      const Listener &listener) {
  std::unique_ptr<Module> copy = CloneModule(module);
  SmallString<0> buffer;
  raw_svector_ostream os(buffer);
  legacy::PassManager passes;
  auto &generator = static_cast<LLVMTargetMachine &>(machine);
  // `passes` owns these two.
  auto *info = new MachineModuleInfoWrapperPass(&generator);
  TargetPassConfig *pipeline = generator.createPassConfig(passes);
  passes.add(pipeline);
  passes.add(info);
  pipeline->setDisableVerify(true);
  mlir::pmns::keepMarkedOrder(*pipeline);
  pipeline->insertPass(&PrologEpilogCodeInserterID, frames.createReader());
  if (pipeline->addISelPasses())
    return createStringError("the target cannot select instructions");
  pipeline->addMachinePasses();
  passes.add(mlir::pmns::createConstantSharer());
  if (Pass *last = architecture.createLastPass(machine.getTargetTriple()))
    passes.add(last);
  pipeline->setInitialized();
  if (generator.addAsmPrinter(passes, os, nullptr, kind, info->getMMI().getContext()))
    return createStringError("the target cannot emit this kind of file");
  passes.add(createFreeMachineFunctionPass());
  passes.run(*copy);
  if (!listener.errors.empty())
    return createStringError(listener.errors);
  return buffer.str().str();
}

Expected<mlir::pmns::Emitted> mlir::pmns::emit(ArrayRef<ModuleOp> modules, const LinkOptions &options) {
  const Machine &machine = options.architecture.machine(); // This starts the back end.
  const Platform *platform = findPlatform(options.os, options.architecture.name);
  if (!platform)
    return createStringError("there is no system '" + options.os + "' on " + options.architecture.name);
  auto generator = makeGenerator(platform->triple);
  if (!generator)
    return generator.takeError();
  LLVMContext context;
  auto handler = std::make_unique<Listener>();
  Listener &listener = *handler;
  context.setDiagnosticHandler(std::move(handler));

  Module linked(options.prefix, context);
  linked.setTargetTriple(platform->triple);
  linked.setDataLayout((*generator)->createDataLayout());
  Origins origins;
  for (auto [index, each] : enumerate(modules)) {
    ModuleOp module = each;
    std::unique_ptr<Module> translated = translateModuleToLLVMIR(module, context);
    if (!translated)
      return createStringError("a module is not in the LLVM dialect");
    translated->setDataLayout(linked.getDataLayout());
    for (auto function : module.getOps<SymbolOpInterface>())
      if (Function *found = translated->getFunction(function.getName());
          found && function.isPrivate() && !found->isDeclaration()) {
        found->setLinkage(GlobalValue::InternalLinkage);
        origins.mark(*found, index);
      }
    if (Linker::linkModules(linked, std::move(translated)))
      return createStringError(listener.errors);
  }
  origins.follow(linked);
  if (Error error = defineExports(linked, options))
    return error;
  for (Function &function : linked)
    machine.simplifyCalls(function);
  machine.harden(linked);
  if (Error error = cleanUp(linked, **generator))
    return error;
  for_each(linked, storeEarly);
  machine.probeStacks(linked);
  Frames frames(linked, machine);

  Emitted emitted;
  if (Error error = generate(linked, machine, **generator, CodeGenFileType::ObjectFile, frames, listener)
                        .moveInto(emitted.object))
    return error;
  if (options.assembly)
    if (Error error = generate(linked, machine, **generator, CodeGenFileType::AssemblyFile, frames, listener)
                          .moveInto(emitted.assembly))
      return error;
  if (options.llvm) {
    for (Function &wiper : make_filter_range(linked, isWiper))
      if (Error error = frames.sizeWiper(wiper))
        return error;
    raw_string_ostream(emitted.llvm) << linked;
  }
  for (const Export &entry : options.exports)
    if (Error error = frames.depth(entry.name).moveInto(emitted.stack[entry.name]))
      return error;
  emitted.arrays = frames.arrays();
  emitted.placements = origins.placements();
  return emitted;
}
