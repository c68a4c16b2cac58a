#include "pmns-c/Target.h"

#include "pmns/Target/Emit.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "llvm/Object/ArchiveWriter.h"

using namespace mlir;
using pmns::Capabilities;

size_t pmnsTargetCount() { return pmns::targets().size(); }

PmnsTarget pmnsTargetGet(size_t index) {
  const pmns::Target &target = pmns::targets()[index];
  const Capabilities &can = target.capabilities;
  return {wrap(target.name),
          wrap(target.architecture.name),
          wrap(target.architecture.triple),
          wrap(target.architecture.baseline),
          wrap(target.architecture.habit),
          wrap(target.scalar),
          target.usefulLanes,
          can.registers,
          can.has(Capabilities::Fma),
          can.has(Capabilities::Multiplier52),
          can.has(Capabilities::Multiplier64),
          can.has(Capabilities::TwoCarryChains),
          can.has(Capabilities::MemoryOperands),
          target.cpuinfoFlags.size()};
}

MlirStringRef pmnsTargetGetFlag(size_t index, size_t flag) {
  return wrap(pmns::targets()[index].cpuinfoFlags[flag]);
}

size_t pmnsPlatformCount() { return pmns::platforms().size(); }

PmnsPlatform pmnsPlatformGet(size_t index) {
  const pmns::Platform &platform = pmns::platforms()[index];
  return {wrap(platform.os), wrap(platform.architecture), wrap(platform.best)};
}

static llvm::Expected<pmns::Emitted> emit(ArrayRef<MlirOperation> modules, const PmnsLinkOptions &given) {
  auto unwrapped =
      llvm::map_to_vector(modules, [](MlirOperation module) { return dyn_cast<ModuleOp>(unwrap(module)); });
  if (llvm::is_contained(unwrapped, nullptr))
    return llvm::createStringError("expected modules");
  StringRef architecture = unwrap(given.architecture);
  const auto *target =
      llvm::find_if(pmns::targets(), [&](auto &each) { return each.architecture.name == architecture; });
  if (target == pmns::targets().end())
    return llvm::createStringError("no target has the architecture '" + architecture + "'");
  pmns::LinkOptions options{target->architecture, unwrap(given.prefix).str(), {}, given.assembly, given.llvm};
  for (const PmnsExport &entry : ArrayRef(given.exports, given.exportCount)) {
    options.exports.push_back({unwrap(entry.name).str(), {}, entry.wipe});
    for (MlirStringRef path : ArrayRef(entry.paths, entry.pathCount))
      options.exports.back().paths.push_back(unwrap(path).str());
  }
  for (const PmnsDatum &datum : ArrayRef(given.data, given.dataCount))
    options.data.emplace(unwrap(datum.name), unwrap(datum.bytes));
  for (const PmnsRelay &relay : ArrayRef(given.relays, given.relayCount))
    options.relays.push_back(
        {unwrap(relay.name).str(), unwrap(relay.first).str(), unwrap(relay.second).str(), relay.bytes});
  options.os = unwrap(given.os).str();
  return pmns::emit(unwrapped, options);
}

bool pmnsEmit(const MlirOperation *modules, size_t count, const PmnsLinkOptions *options,
              PmnsEmitCallbacks out, void *data) {
  auto text = [](StringRef string) { return wrap(string); };
  llvm::Expected<pmns::Emitted> emitted = emit({modules, count}, *options);
  if (!emitted) {
    out.error(text(toString(emitted.takeError())), data);
    return false;
  }
  out.file(text("object"), text(emitted->object), data);
  if (options->assembly)
    out.file(text("asm"), text(emitted->assembly), data);
  if (options->llvm)
    out.file(text("llvm"), text(emitted->llvm), data);
  for (const auto &[function, bytes] : emitted->stack)
    out.stack(text(function), bytes, data);
  for (const auto &[function, runs] : emitted->arrays)
    for (auto [start, end] : runs)
      out.arrays(text(function), start, end, data);
  return true;
}

bool pmnsArchive(MlirStringRef name, MlirStringRef object, MlirStringCallback out, void *data) {
  llvm::NewArchiveMember member(llvm::MemoryBufferRef(unwrap(object), unwrap(name)));
  auto archive = llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                            member.detectKindFromObject(), /*Deterministic=*/true,
                                            /*Thin=*/false, llvm::consumeError);
  if (!archive) {
    out(wrap(StringRef(toString(archive.takeError()))), data);
    return false;
  }
  out(wrap((*archive)->getBuffer()), data);
  return true;
}
