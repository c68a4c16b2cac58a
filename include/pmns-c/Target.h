// The C interface to targets and object files: making one, archiving it, and loading it.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using)

/// A row of the table in pmns/Target/Targets.h, which explains the members. The strings live for ever.
typedef struct {
  MlirStringRef name, architecture, triple, scalar;
  unsigned usefulLanes, registers;
  bool fma, multiplier52, multiplier64, twoCarryChains, memoryOperands, source;
  size_t flagCount;
} PmnsTarget;

MLIR_CAPI_EXPORTED size_t pmnsTargetCount(void);
MLIR_CAPI_EXPORTED PmnsTarget pmnsTargetGet(size_t index);
/// One of the flags that /proc/cpuinfo must list.
MLIR_CAPI_EXPORTED MlirStringRef pmnsTargetGetFlag(size_t index, size_t flag);

/// A row of the table in pmns/Target/Platforms.h.
typedef struct {
  MlirStringRef os, architecture, best;
} PmnsPlatform;

MLIR_CAPI_EXPORTED size_t pmnsPlatformCount(void);
MLIR_CAPI_EXPORTED PmnsPlatform pmnsPlatformGet(size_t index);

/// This and the next three are as in pmns/Target/Emit.h.
typedef struct {
  MlirStringRef name;
  const MlirStringRef *paths;
  size_t pathCount;
  bool wipe;
  /// Only for a target that writes C: how the header declares it, and the names of its parameters.
  MlirStringRef prototype;
  const MlirStringRef *parameters;
  size_t parameterCount;
} PmnsExport;

typedef struct {
  MlirStringRef name, bytes;
} PmnsDatum;

typedef struct {
  MlirStringRef name, first, second;
  uint64_t bytes;
} PmnsRelay;

typedef struct {
  MlirStringRef architecture, prefix;
  const PmnsExport *exports;
  size_t exportCount;
  bool assembly, llvm;
  const PmnsDatum *data;
  size_t dataCount;
  const PmnsRelay *relays;
  size_t relayCount;
  MlirStringRef os;
} PmnsLinkOptions;

/// Receives what pmnsEmit makes.
typedef struct {
  /// The kinds are "object", "asm" and "llvm".
  void (*file)(MlirStringRef kind, MlirStringRef content, void *data);
  /// The most bytes of stack that an export uses.
  void (*stack)(MlirStringRef function, uint64_t bytes, void *data);
  /// A run of arrays in a function's frame, in bytes from the stack pointer on entry.
  void (*arrays)(MlirStringRef function, int64_t start, int64_t end, void *data);
  /// The symbol that a private function of a module has become, and how it is called.
  void (*placement)(size_t module, MlirStringRef name, MlirStringRef symbol, MlirStringRef convention,
                    void *data);
  MlirStringCallback error;
} PmnsEmitCallbacks;

/// Links modules in the LLVM dialect into one object. On failure, calls only `error` and returns false.
/// For the architecture of a target that writes C, the modules are of `word` ops, and the "object" is that C.
MLIR_CAPI_EXPORTED bool pmnsEmit(const MlirOperation *modules, size_t count, const PmnsLinkOptions *options,
                                 PmnsEmitCallbacks out, void *data);

/// Passes `out` a static library that holds one object, with an index of its symbols and no dates or owners.
/// It is of the kind that the linkers of the object's system read.
/// On failure, passes the reason instead and returns false.
MLIR_CAPI_EXPORTED bool pmnsArchive(MlirStringRef name, MlirStringRef object, MlirStringCallback out,
                                    void *data);

/// An object file in this process's executable memory.
typedef struct PmnsImage PmnsImage;

/// If the object cannot be loaded, passes the reason to `error` and returns null.
MLIR_CAPI_EXPORTED PmnsImage *pmnsImageLoad(MlirStringRef object, MlirStringCallback error, void *data);
/// Returns 0 if there is no such symbol.
MLIR_CAPI_EXPORTED uint64_t pmnsImageLookUp(PmnsImage *image, MlirStringRef symbol);
MLIR_CAPI_EXPORTED void pmnsImageDestroy(PmnsImage *image);

// NOLINTEND(modernize-use-using)
#ifdef __cplusplus
}
#endif
