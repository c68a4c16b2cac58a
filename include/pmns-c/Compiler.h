// The C interface through which the Python bindings and pmns-opt reach the compiler.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Adds the dialects to `registry` and registers the passes and pipelines.
MLIR_CAPI_EXPORTED void pmnsRegister(MlirDialectRegistry registry);

/// Passes a JSON object with the derived parameters of a representation
/// attribute to `out`. Returns false if the attribute is of another kind.
MLIR_CAPI_EXPORTED bool pmnsDescribe(MlirAttribute representation, MlirStringCallback out, void *data);

MLIR_CAPI_EXPORTED int pmnsOptMain(int argc, char **argv);

#ifdef __cplusplus
}
#endif
