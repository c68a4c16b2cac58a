#include "Frames.h"
#include "Wiping.h"
#include "pmns/Target/Machine.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using mlir::pmns::Frames;

class Frames::Reader : public MachineFunctionPass {
public:
  explicit Reader(Frames &owner) : MachineFunctionPass(id), owner(owner) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    const MachineFrameInfo &layout = function.getFrameInfo();
    Frame &frame = owner.frames[function.getName()];
    // Arguments that are pushed for a call lie below the frame, unless it reserves room for them.
    bool reserves = function.getSubtarget().getFrameLowering()->hasReservedCallFrame(function);
    frame.bytes = layout.getStackSize() + (reserves ? 0 : layout.getMaxCallFrameSize());
    frame.arrays.clear();
    for (int index = 0; index < layout.getObjectIndexEnd(); ++index)
      if (!layout.isDeadObjectIndex(index) && layout.getObjectAllocation(index)) {
        int64_t start = layout.getObjectOffset(index) + owner.machine.entryShift(function);
        frame.arrays.emplace_back(start, start + layout.getObjectSize(index));
      }
    // Instructions are selected a function at a time, so the next one can still be changed.
    if (Function *next =
            function.getFunction().getParent()->getFunctionList().getNextNode(function.getFunction());
        next && isWiper(*next))
      if (Error error = owner.sizeWiper(*next))
        next->getContext().emitError(toString(std::move(error)));
    return false;
  }

private:
  static inline char id = 0;
  Frames &owner;
};

Frames::Frames(Module &module, const Machine &machine) : machine(machine) {
  SmallVector<Function *> wipers;
  for (Function &function : module) {
    Frame &frame = frames[function.getName()];
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (Function *callee = call->getCalledFunction(); callee && !callee->isIntrinsic())
          frame.callees.insert(callee->getName());
    if (isWiper(function))
      wipers.push_back(&function);
  }
  // The reader sees no declaration, so none may stand just before a wiper.
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration())
      module.getFunctionList().splice(module.begin(), module.getFunctionList(), function.getIterator());
  for (Function *wiper : wipers)
    module.getFunctionList().splice(module.end(), module.getFunctionList(), wiper->getIterator());
}

Pass *Frames::createReader() { return new Reader(*this); }

Expected<uint64_t> Frames::below(Frame &frame) {
  constexpr uint64_t kRedZone = 128;
  if (!frame.below) {
    uint64_t deepest = kRedZone;
    for (StringRef callee : frame.callees.keys()) {
      Expected<uint64_t> bytes = depth(callee);
      if (!bytes)
        return bytes;
      deepest = std::max(deepest, *bytes);
    }
    frame.below = alignTo(deepest, kWipeStep);
  }
  return *frame.below;
}

Expected<uint64_t> Frames::depth(StringRef function) {
  constexpr uint64_t kCallAndAlignment = 8 + 2 * 64;
  Frame &frame = frames[function];
  std::optional<uint64_t> own = frame.bytes;
  if (!own)
    return createStringError("the size of the frame of '" + function + "' is not known");
  Expected<uint64_t> bytes = below(frame);
  if (bytes)
    *bytes += *own + kCallAndAlignment;
  return bytes;
}

Error Frames::sizeWiper(Function &wiper) {
  Expected<uint64_t> bytes = below(frames[wiper.getName()]);
  if (bytes)
    setWipedBytes(wiper, *bytes);
  return bytes.takeError();
}

std::map<std::string, std::vector<mlir::pmns::StackRange>> Frames::arrays() const {
  std::map<std::string, std::vector<StackRange>> found;
  for (const auto &[name, frame] : frames) {
    std::vector<StackRange> sorted = frame.arrays;
    llvm::sort(sorted);
    for (auto [start, end] : sorted) {
      std::vector<StackRange> &runs = found[name.str()];
      if (runs.empty() || start > runs.back().second)
        runs.emplace_back(start, end);
      runs.back().second = std::max(runs.back().second, end);
    }
  }
  return found;
}
