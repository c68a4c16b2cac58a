// Runs an object in this process. JITLink puts its sections in one block, and checks every relocation.
#include "pmns-c/Target.h"

#include "mlir/CAPI/Support.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Object/COFF.h"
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
/// Every step answers at once, so the link is over when `link` returns.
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
    size_t underscore = graph.getTargetTriple().isOSDarwin();
    for (Symbol *symbol : graph.defined_symbols())
      if (symbol->hasName() && symbol->getScope() != Scope::Local)
        image.symbols[symbol->getName().substr(underscore)] = symbol->getAddress().getValue();
    return Error::success();
  }

private:
  PmnsImage &image;
  std::string &problem;
};
} // namespace

/// Windows' tables for unwinding count from the start of a program, and here there is none. Nothing reads
/// them, so they lose their relocations.
static void dropUnwinding(std::string &object) {
  auto file = expectedToOptional(object::COFFObjectFile::create({object, ""}));
  if (!file)
    return;
  for (const object::SectionRef &section : (*file)->sections())
    if (const object::coff_section *header = (*file)->getCOFFSection(section);
        StringRef(header->Name, COFF::NameSize).starts_with(".pdata"))
      const_cast<object::coff_section *>(header)->NumberOfRelocations = 0;
}

PmnsImage *pmnsImageLoad(MlirStringRef object, MlirStringCallback error, void *data) {
  auto image = std::make_unique<PmnsImage>();
  std::string problem, bytes = unwrap(object).str();
  if (identify_magic(bytes) == file_magic::coff_object)
    dropUnwinding(bytes);
  auto graph = createLinkGraphFromObject({bytes, "the object"});
  if (!graph)
    problem = toString(graph.takeError());
  else if ((*graph)->getTargetTriple().getArch() != Triple(sys::getProcessTriple()).getArch())
    problem = "it is for another architecture";
  else
    link(std::move(*graph), std::make_unique<Link>(*image, problem));
  if (problem.empty())
    return image.release();
  error(wrap(StringRef(problem)), data);
  return nullptr;
}

uint64_t pmnsImageLookUp(PmnsImage *image, MlirStringRef symbol) {
  return image->symbols.lookup(unwrap(symbol));
}

void pmnsImageDestroy(PmnsImage *image) { delete image; }
