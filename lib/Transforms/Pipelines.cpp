#include "pmns/Transforms/Pipelines.h"
#include "pmns/Conversion/Passes.h"
#include "pmns/Conversion/Registration.h"
#include "pmns/Target/Targets.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Transforms/Passes.h"

namespace mlir::pmns {
namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Transforms/Passes.h.inc"

void simplify(OpPassManager &pm, const PipelineChoice &) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
  pm.addPass(createCanonicalizerPass()); // CSE turns products into squares.
}

void convert(OpPassManager &pm, const PipelineChoice &choice) {
  pm.addPass(createSplitExtensions());
  pm.addPass(createTypePointers());
  if (choice.abreast)
    pm.addPass(createPackProducts({choice.lanes}));
  for (StringRef dialect : choice.dialects)
    pm.addPass(findRepresentation(dialect)->conversion(choice.packed));
}

void place(OpPassManager &pm, const PipelineChoice &choice) {
  if (!choice.plan)
    return;
  pm.addPass(createDelayReductions());
  pm.addPass(createPlanReductions({/*fuse=*/false, /*contracts=*/true}));
}

void expand(OpPassManager &pm, const PipelineChoice &choice) {
  for (StringRef dialect : choice.dialects)
    if (auto expansion = findRepresentation(dialect)->expansion)
      pm.addPass(expansion());
}

void outline(OpPassManager &pm, const PipelineChoice &choice) {
  // More copies overflow a CPU's cache of decoded instructions. With one carry chain, each is twice as long.
  constexpr unsigned kCopies = 16;
  const Target *target = findTarget(choice.target);
  pm.addPass(createOutlineProducts(
      {target && target->capabilities.has(Capabilities::TwoCarryChains) ? kCopies : 0, choice.packed}));
  if (choice.packed)
    pm.addPass(createInterleaveReductions());
  OutlineSumsOptions sums;
  sums.packed = choice.packed;
  pm.addPass(createOutlineSums(sums));
  pm.addPass(createVerifyBounds());
}

void toLimb(OpPassManager &pm, const PipelineChoice &choice) {
  pm.addPass(createEncodedToLimb({choice.packed}));
}

void toLLVM(OpPassManager &pm, const PipelineChoice &choice) {
  pm.addPass(createPlaceBuffers());
  addBackEnd(pm, choice.target, choice.lanes);
}

constexpr Stage kStages[] = {{"simplified", simplify}, {"converted", convert}, {"placed", place},
                             {"planned", expand},      {"outlined", outline},  {"limb", toLimb},
                             {"llvm", toLLVM}};

struct Options : PassPipelineOptions<Options> {
  Option<std::string> target{*this, "target", llvm::cl::desc("The instruction set"),
                             llvm::cl::init("x86-64")};
  Option<unsigned> lanes{*this, "lanes", llvm::cl::desc("Inputs that run side by side"), llvm::cl::init(1)};
  Option<bool> packed{*this, "packed", llvm::cl::desc("Vectorise across the words of one element")};
  Option<bool> abreast{*this, "abreast", llvm::cl::desc("Use the lanes for the products of one input")};
  Option<bool> plan{*this, "plan", llvm::cl::desc("Run the planner"), llvm::cl::init(true)};
  ListOption<std::string> with{*this, "with", llvm::cl::desc("The dialects of the module's other fields")};
};

/// Registers the stages from `first` to `last`. One that stops at "planned" ends with the proof.
void registerPipeline(const Twine &name, const Twine &description, StringRef dialect, StringRef first,
                      StringRef last) {
  auto build = [=](OpPassManager &pm, StringRef text, function_ref<LogicalResult(const Twine &)> fail) {
    Options options;
    if (failed(options.parseFromString(text)))
      return failure();
    PipelineChoice choice{{dialect.str()}, options.target,  options.lanes,
                          options.packed,  options.abreast, options.plan};
    for (const std::string &other : options.with) {
      if (!findRepresentation(other))
        return fail("there is no representation '" + other + "'\n");
      choice.dialects.push_back(other);
    }
    for (const Stage &stage : stages().drop_while([&](const Stage &each) { return each.name != first; })) {
      stage.add(pm, choice);
      if (stage.name == last)
        break;
    }
    if (last == "planned")
      pm.addPass(createVerifyBounds());
    return success();
  };
  registerPassPipeline(name.str(), description.str(), build,
                       [](function_ref<void(const detail::PassOptions &)> visit) { visit(Options()); });
}
} // namespace

ArrayRef<Stage> stages() { return kStages; }

void registerPassesAndPipelines() {
  registerSharedPasses();
  registerBackEndPasses();
  registerCanonicalizerPass();
  registerCSEPass();
  registerSymbolDCEPass();
  registerPipeline("limb-to-llvm", "From limb to the LLVM dialect", "", "llvm", "llvm");
  for (const Registration &each : representations()) {
    StringRef name = each.dialect;
    each.registerPasses();
    registerPipeline(name + "-plan",
                     "From modarith to " + name + ", with reductions placed and bounds proved", name,
                     "simplified", "planned");
    registerPipeline(name + "-to-limb", "From " + name + " to limb", name, "limb", "limb");
    registerPipeline(name + "-pipeline", "From modarith through " + name + " to the LLVM dialect", name,
                     "simplified", "llvm");
  }
}

} // namespace mlir::pmns
