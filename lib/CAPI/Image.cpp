// Runs an object in this process. JITLink puts its sections in one block, and checks every relocation.
#include "pmns-c/Target.h"

#include "mlir/CAPI/Support.h"
#include "llvm/ExecutionEngine/JITLink/ELF.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace llvm::jitlink;

struct PmnsImage {
  ~PmnsImage() {
    if (block)
      consumeError(memory.deallocate(std::move(block)));
  }

  InProcessMemoryManager memory{sys::Process::getPageSizeEstimate()};
  JITLinkMemoryManager::FinalizedAlloc block;
  StringMap<uint64_t> symbols;
};

namespace {
/// Every step answers at once, so the link is over when `link_ELF` returns.
class Link : public JITLinkContext {
public:
  Link(PmnsImage &image, std::string &problem) : JITLinkContext(nullptr), image(image), problem(problem) {}

  JITLinkMemoryManager &getMemoryManager() override { return image.memory; }
  void notifyFailed(Error error) override { problem = toString(std::move(error)); }
  void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc block) override {
    image.block = std::move(block);
  }

  void lookup(const LookupMap &wanted, std::unique_ptr<JITLinkAsyncLookupContinuation> next) override {
    if (wanted.empty())
      next->run(AsyncLookupResult());
    else
      next->run(createStringError("it needs the symbol '" + wanted.begin()->first + "'"));
  }

  Error notifyResolved(LinkGraph &graph) override {
    for (Symbol *symbol : graph.defined_symbols())
      if (symbol->hasName() && symbol->getScope() != Scope::Local)
        image.symbols[symbol->getName()] = symbol->getAddress().getValue();
    return Error::success();
  }

private:
  PmnsImage &image;
  std::string &problem;
};
} // namespace

PmnsImage *pmnsImageLoad(MlirStringRef object, MlirStringCallback error, void *data) {
  auto image = std::make_unique<PmnsImage>();
  std::string problem;
  auto graph = createLinkGraphFromELFObject({unwrap(object), "the object"});
  if (!graph)
    problem = toString(graph.takeError());
  else if ((*graph)->getTargetTriple().getArch() != Triple(sys::getProcessTriple()).getArch())
    problem = "it is for another architecture";
  else
    link_ELF(std::move(*graph), std::make_unique<Link>(*image, problem));
  if (problem.empty())
    return image.release();
  error(wrap(StringRef(problem)), data);
  return nullptr;
}

uint64_t pmnsImageLookUp(PmnsImage *image, MlirStringRef symbol) {
  return image->symbols.lookup(unwrap(symbol));
}

void pmnsImageDestroy(PmnsImage *image) { delete image; }
