// The C interface to object files: making one, and loading it.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Receives one output of pmnsEmit by name.
typedef void (*PmnsOutputCallback)(MlirStringRef name, MlirStringRef content, void *data); // NOLINT

/// Links LLVM-dialect modules as the JSON `plan` says (see pmns/Target/Emit.h).
/// On failure, returns false after one output named "error".
MLIR_CAPI_EXPORTED bool pmnsEmit(const MlirOperation *modules, size_t count, MlirStringRef plan,
                                 PmnsOutputCallback out, void *data);

/// An object file in this process's executable memory.
typedef struct PmnsImage PmnsImage; // NOLINT

/// If the object cannot be loaded, passes the reason to `error` and returns null.
MLIR_CAPI_EXPORTED PmnsImage *pmnsImageLoad(MlirStringRef object, MlirStringCallback error, void *data);
/// Returns 0 if there is no such symbol.
MLIR_CAPI_EXPORTED uint64_t pmnsImageLookUp(PmnsImage *image, MlirStringRef symbol);
MLIR_CAPI_EXPORTED void pmnsImageDestroy(PmnsImage *image);

#ifdef __cplusplus
}
#endif
