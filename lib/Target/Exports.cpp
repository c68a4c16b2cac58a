// The exported functions and data, and the choice of path at run time.
#include "Wiping.h"
#include "pmns/Target/Emit.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using mlir::pmns::Export;
using mlir::pmns::Relay;

static constexpr StringLiteral kCpuRuntime =
#include "runtime/cpu.ll.inc"
    ;

namespace {
class Exporter {
public:
  explicit Exporter(Module &module) : module(module), b(module.getContext()) {}

  /// The chosen path is cached, plus 1. Threads that race to fill the cache store the same value.
  Error definePathFunctions(const std::string &prefix, size_t count) {
    SMDiagnostic problem;
    std::unique_ptr<Module> runtime = parseAssemblyString(kCpuRuntime, problem, module.getContext());
    if (!runtime)
      return createStringError("runtime/cpu.ll: " + problem.getMessage());
    runtime->setDataLayout(module.getDataLayout());
    if (Linker::linkModules(module, std::move(runtime)))
      return createStringError("runtime/cpu.ll does not link");
    cache = new GlobalVariable(module, b.getInt32Ty(), false, GlobalValue::InternalLinkage, b.getInt32(0),
                               "path");

    // Keeping the argument registers lets a dispatcher call this with no spills of its own.
    detect = begin("detect_path", FunctionType::get(b.getVoidTy(), false));
    detect->setCallingConv(CallingConv::PreserveMost);
    detect->addFnAttr(Attribute::Cold);
    Value *best = b.CreateCall(module.getFunction("pmns_detect_cpu"));
    remember(b.CreateBinaryIntrinsic(Intrinsic::umin, best, b.getInt32(count - 1)));
    b.CreateRetVoid();

    exported.insert(begin(prefix + "_path", FunctionType::get(b.getInt32Ty(), false)));
    SmallVector<BasicBlock *> blocks = dispatch(count);
    for (auto [path, block] : enumerate(blocks))
      ReturnInst::Create(module.getContext(), b.getInt32(path), block);

    Function *force = begin(prefix + "_force_path", FunctionType::get(b.getVoidTy(), b.getInt32Ty(), false));
    exported.insert(force);
    Value *known = b.CreateICmpULT(force->getArg(0), b.getInt32(count));
    remember(b.CreateSelect(known, force->getArg(0), b.getInt32(-1)));
    b.CreateRetVoid();
    return Error::success();
  }

  Error defineRelay(const Relay &relay) {
    auto *type = FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getPtrTy()}, false);
    for (const std::string &name : {relay.first, relay.second})
      if (Function *step = module.getFunction(name); !step || step->getFunctionType() != type)
        return createStringError("'" + name + "' is missing, or is no function of two pointers");
    Function *function = begin(relay.name, type);
    Value *buffer = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), divideCeil(relay.bytes, 8)));
    b.CreateCall(module.getFunction(relay.first), {buffer, function->getArg(1)});
    b.CreateCall(module.getFunction(relay.second), {function->getArg(0), buffer});
    b.CreateRetVoid();
    return Error::success();
  }

  Error define(const Export &entry) {
    SmallVector<Function *> paths;
    for (const std::string &name : entry.paths) {
      paths.push_back(module.getFunction(name));
      if (!paths.back() || paths.back()->getFunctionType() != paths.front()->getFunctionType())
        return createStringError("'" + name + "' is missing, or differs in type from the other paths");
    }
    if (paths.empty() || module.getNamedValue(entry.name))
      return createStringError("'" + entry.name + "' has no path, or is defined twice");
    if (entry.wipe)
      for (Function *&path : paths)
        if (Error error = wiperOf(*path).moveInto(path))
          return error;
    Function *function = paths.front();
    if (!all_equal(paths) || exported.contains(function))
      function = defineDispatcher(entry.name + ".dispatch", paths);
    function->setName(entry.name);
    exported.insert(function);
    return Error::success();
  }

  Error defineData(StringRef name, StringRef bytes) {
    if (module.getNamedValue(name))
      return createStringError("'" + name + "' is defined twice");
    Constant *content = ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
    auto *variable = cast<GlobalVariable>(module.getOrInsertGlobal(name, content->getType()));
    variable->setInitializer(content);
    variable->setConstant(true);
    variable->setAlignment(Align(16)); // The x86-64 ABI lets a C compiler assume it of a long array.
    return Error::success();
  }

  void hideTheRest() {
    for (Function &function : module)
      if (!function.isDeclaration() && !exported.contains(&function))
        function.setLinkage(GlobalValue::InternalLinkage);
  }

private:
  Function *begin(const Twine &name, FunctionType *type) {
    Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    b.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    return function;
  }

  BasicBlock *newBlock() {
    return BasicBlock::Create(module.getContext(), "", b.GetInsertBlock()->getParent());
  }

  void remember(Value *path) {
    b.CreateAlignedStore(b.CreateAdd(path, b.getInt32(1)), cache, Align(4))
        ->setAtomic(AtomicOrdering::Monotonic);
  }

  /// Returns an empty block for each path. All branches are direct, and the best path comes first.
  SmallVector<BasicBlock *> dispatch(size_t count) {
    BasicBlock *start = newBlock();
    b.CreateBr(start);
    b.SetInsertPoint(start);
    LoadInst *cached = b.CreateAlignedLoad(b.getInt32Ty(), cache, Align(4));
    cached->setAtomic(AtomicOrdering::Monotonic);
    SmallVector<BasicBlock *> blocks(count);
    for (size_t path = count; path-- > 0;) {
      blocks[path] = newBlock();
      BasicBlock *next = newBlock();
      b.CreateCondBr(b.CreateICmpEQ(cached, b.getInt32(path + 1)), blocks[path], next);
      b.SetInsertPoint(next);
    }
    b.CreateCall(detect)->setCallingConv(detect->getCallingConv());
    b.CreateBr(start);
    return blocks;
  }

  Function *defineDispatcher(const Twine &name, ArrayRef<Function *> paths) {
    Function *function = begin(name, paths.front()->getFunctionType());
    function->addFnAttr("no-jump-tables", "true");
    SmallVector<BasicBlock *> blocks =
        all_equal(paths) ? SmallVector<BasicBlock *>{b.GetInsertBlock()} : dispatch(paths.size());
    for (auto [callee, block] : zip(paths, blocks)) {
      b.SetInsertPoint(block);
      CallInst *call = b.CreateCall(callee, SmallVector<Value *>(make_pointer_range(function->args())));
      call->setTailCallKind(CallInst::TCK_MustTail);
      call->getType()->isVoidTy() ? b.CreateRetVoid() : b.CreateRet(call);
    }
    return function;
  }

  Expected<Function *> wiperOf(Function &callee) {
    StringRef features = callee.getFnAttribute("target-features").getValueAsString();
    const auto *target =
        find_if(mlir::pmns::targets(), [&](auto &each) { return each.features == features; });
    if (target == mlir::pmns::targets().end())
      return createStringError("'" + callee.getName() + "' has no target whose registers could be wiped");
    Function *&wiper = wipers[&callee];
    return wiper ? wiper : wiper = defineWiper(callee, *target);
  }

  Module &module;
  IRBuilder<> b;
  GlobalVariable *cache = nullptr;
  Function *detect = nullptr;
  SmallPtrSet<Function *, 32> exported;
  DenseMap<Function *, Function *> wipers;
};
} // namespace

Error mlir::pmns::defineExports(Module &module, const LinkOptions &options) {
  Exporter exporter(module);
  size_t paths = 1;
  for (const Export &entry : options.exports)
    paths = std::max(paths, entry.paths.size());
  if (paths > 1)
    if (Error error = exporter.definePathFunctions(options.prefix, paths))
      return error;
  for (const Relay &relay : options.relays)
    if (Error error = exporter.defineRelay(relay))
      return error;
  for (const Export &entry : options.exports)
    if (Error error = exporter.define(entry))
      return error;
  for (const auto &[name, bytes] : options.data)
    if (Error error = exporter.defineData(name, bytes))
      return error;
  exporter.hideTheRest();
  return Error::success();
}
