#include "pmns/Transforms/Pipelines.h"
#include "ForwardedOptions.h"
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
  if (choice.plan)
    pm.addPass(createPlanReductions()); // It starts with delay-reductions.
}

void expand(OpPassManager &pm, const PipelineChoice &choice) {
  for (StringRef dialect : choice.dialects)
    if (auto expansion = findRepresentation(dialect)->expansion)
      pm.addPass(expansion());
}

bool writesSource(const PipelineChoice &choice) {
  const Target *target = findTarget(choice.target);
  return target && target->isSource();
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
  pm.addPass(writesSource(choice) ? createOutlineEach() : createOutlineSums(sums));
  pm.addPass(createVerifyBounds());
  if (writesSource(choice))
    pm.addPass(createStateBounds());
}

void toLimb(OpPassManager &pm, const PipelineChoice &choice) {
  pm.addPass(createEncodedToLimb({choice.packed}));
}

/// For a target that writes C, this ends at `word`.
void toLLVM(OpPassManager &pm, const PipelineChoice &choice) {
  if (!writesSource(choice)) {
    pm.addPass(createPlaceBuffers());
    return addBackEnd(pm, choice.target, choice.lanes);
  }
  pm.addPass(createOutlineEach());
  pm.addPass(createPlaceBuffers());
  pm.addPass(createRollLoops());
  pm.addPass(createLimbToWord({choice.target, choice.lanes}));
  simplify(pm, choice);
}

constexpr Stage kStages[] = {{"simplified", simplify}, {"converted", convert}, {"placed", place},
                             {"planned", expand},      {"outlined", outline},  {"limb", toLimb},
                             {"llvm", toLLVM}};

/// The stages from `first` to `last`. If they stop at "planned", they end with the proof.
void addPasses(OpPassManager &pm, const PipelineChoice &choice, StringRef first, StringRef last) {
  for (const Stage &stage : stages().drop_while([&](const Stage &each) { return each.name != first; })) {
    stage.add(pm, choice);
    if (stage.name == last)
      break;
  }
  if (last == "planned")
    pm.addPass(createVerifyBounds());
}

OpPassManager passesOf(const PipelineChoice &choice, StringRef first, StringRef last) {
  OpPassManager pm(ModuleOp::getOperationName());
  addPasses(pm, choice, first, last);
  return pm;
}

struct Options : PassPipelineOptions<Options> {
  explicit Options(OpPassManager sample)
      : ofPasses(*this, std::move(sample), {"target", "lanes", "packed"}) {}

  Option<std::string> target{*this, "target", llvm::cl::desc("The instruction set"),
                             llvm::cl::init("x86-64")};
  Option<unsigned> lanes{*this, "lanes", llvm::cl::desc("Inputs that run side by side"), llvm::cl::init(1)};
  Option<bool> packed{*this, "packed", llvm::cl::desc("Vectorise across the words of one element")};
  Option<bool> abreast{*this, "abreast", llvm::cl::desc("Use the lanes for the products of one input")};
  Option<bool> plan{*this, "plan", llvm::cl::desc("Run the planner"), llvm::cl::init(true)};
  ListOption<std::string> with{*this, "with", llvm::cl::desc("The dialects of the module's other fields")};
  ForwardedOptions ofPasses;
};

void registerPipeline(const Twine &name, const Twine &description, StringRef dialect, StringRef first,
                      StringRef last) {
  auto build = [=](OpPassManager &pm, StringRef text, function_ref<LogicalResult(const Twine &)> fail) {
    PipelineChoice widest{{}, "x86-64"}; // `with` may bring any dialect's passes.
    for (const Registration &each : representations())
      widest.dialects.push_back(each.dialect.str());
    Options options(passesOf(widest, first, last));
    std::string problem;
    llvm::raw_string_ostream problems(problem);
    if (failed(options.parseFromString(text, problems)))
      return problem.empty() ? failure()
                             : fail(StringRef(problem).rsplit(": ").second); // Less the parser's name.
    PipelineChoice choice{{dialect.str()}, options.target,  options.lanes,
                          options.packed,  options.abreast, options.plan};
    for (const std::string &other : options.with) {
      if (!findRepresentation(other))
        return fail("there is no representation '" + other + "'\n");
      choice.dialects.push_back(other);
    }
    size_t earlier = pm.size();
    addPasses(pm, choice, first, last);
    return options.ofPasses.forward(llvm::drop_begin(pm.getPasses(), earlier), fail);
  };
  auto describe = [=](function_ref<void(const detail::PassOptions &)> visit) {
    visit(Options(passesOf({{dialect.str()}, "x86-64"}, first, last)));
  };
  registerPassPipeline(name.str(), description.str(), build, describe);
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
