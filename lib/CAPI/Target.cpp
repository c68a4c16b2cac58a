#include "pmns-c/Target.h"

#include "pmns/Target/Emit.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;

bool pmnsEmit(const MlirOperation *modules, size_t count, MlirStringRef plan, PmnsOutputCallback out,
              void *data) {
  auto give = [&](StringRef name, StringRef content) { out(wrap(name), wrap(content), data); };
  SmallVector<ModuleOp> unwrapped;
  for (MlirOperation module : ArrayRef(modules, count))
    unwrapped.push_back(dyn_cast<ModuleOp>(unwrap(module)));
  if (llvm::is_contained(unwrapped, nullptr)) {
    give("error", "expected modules");
    return false;
  }
  auto parsed = llvm::json::parse<pmns::Plan>(unwrap(plan));
  auto outputs = parsed ? pmns::emit(unwrapped, *parsed) : parsed.takeError();
  if (!outputs) {
    give("error", llvm::toString(outputs.takeError()));
    return false;
  }
  for (const auto &[name, content] : *outputs)
    give(name, content);
  return true;
}
