#include "pmns-c/Target.h"

#include "pmns/Target/Source.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "llvm/Object/ArchiveWriter.h"

using namespace mlir;
using pmns::Capabilities;

size_t pmnsTargetCount() { return pmns::targets().size() + pmns::sourceTargets().size(); }

static const pmns::Target &targetAt(size_t index) {
  size_t machines = pmns::targets().size();
  return index < machines ? pmns::targets()[index] : pmns::sourceTargets()[index - machines];
}

PmnsTarget pmnsTargetGet(size_t index) {
  const pmns::Target &target = targetAt(index);
  const Capabilities &can = target.capabilities;
  return {wrap(target.name),
          wrap(target.architecture.name),
          wrap(target.architecture.triple),
          wrap(target.scalar),
          target.usefulLanes,
          can.registers,
          can.has(Capabilities::Fma),
          can.has(Capabilities::Multiplier52),
          can.has(Capabilities::Multiplier64),
          can.has(Capabilities::TwoCarryChains),
          can.has(Capabilities::MemoryOperands),
          target.isSource(),
          target.cpuinfoFlags.size()};
}

MlirStringRef pmnsTargetGetFlag(size_t index, size_t flag) {
  return wrap(targetAt(index).cpuinfoFlags[flag]);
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
  const pmns::Target *target = nullptr;
  for (size_t index = 0; index < pmnsTargetCount() && !target; ++index)
    target = targetAt(index).architecture.name == architecture ? &targetAt(index) : nullptr;
  if (!target)
    return llvm::createStringError("no target has the architecture '" + architecture + "'");
  pmns::LinkOptions options{target->architecture, unwrap(given.prefix).str(), {}, given.assembly, given.llvm};
  std::vector<pmns::Prototype> prototypes;
  for (const PmnsExport &entry : ArrayRef(given.exports, given.exportCount)) {
    options.exports.push_back({unwrap(entry.name).str(), {}, entry.wipe});
    for (MlirStringRef path : ArrayRef(entry.paths, entry.pathCount))
      options.exports.back().paths.push_back(unwrap(path).str());
    prototypes.push_back({unwrap(entry.prototype).str(), {}});
    for (MlirStringRef name : ArrayRef(entry.parameters, entry.parameterCount))
      prototypes.back().parameters.push_back(unwrap(name).str());
  }
  for (const PmnsDatum &datum : ArrayRef(given.data, given.dataCount))
    options.data.emplace(unwrap(datum.name), unwrap(datum.bytes));
  for (const PmnsRelay &relay : ArrayRef(given.relays, given.relayCount))
    options.relays.push_back(
        {unwrap(relay.name).str(), unwrap(relay.first).str(), unwrap(relay.second).str(), relay.bytes});
  options.os = unwrap(given.os).str();
  return target->isSource() ? pmns::emitSource(unwrapped, *target, options, prototypes)
                            : pmns::emit(unwrapped, options);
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
  for (const pmns::Placement &each : emitted->placements)
    out.placement(each.module, text(each.name), text(each.symbol), text(each.convention), data);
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
