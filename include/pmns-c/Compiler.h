// The C interface through which the Python bindings and pmns-opt reach the compiler.
#pragma once

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Adds the dialects to `registry` and registers the passes and pipelines.
MLIR_CAPI_EXPORTED void pmnsRegister(MlirDialectRegistry registry);

/// What the passes depend on. pmns/Transforms/Pipelines.h has the meanings.
typedef struct { // NOLINT
  const MlirStringRef *dialects;
  size_t dialectCount;
  MlirStringRef target;
  unsigned lanes;
  bool packed, abreast;
} PmnsPipelineChoice;

/// Receives a pass's name, and its text in a pipeline, which has its options too.
typedef void (*PmnsPassCallback)(MlirStringRef name, MlirStringRef text, void *data); // NOLINT

/// The stages lead from modarith to the LLVM dialect. Each is named for what the module is after it.
MLIR_CAPI_EXPORTED size_t pmnsStageCount(void); // NOLINT
MLIR_CAPI_EXPORTED MlirStringRef pmnsStageGetName(size_t stage);
/// Returns false if one of the dialects is no representation.
MLIR_CAPI_EXPORTED bool pmnsStageListPasses(size_t stage, const PmnsPipelineChoice *choice,
                                            PmnsPassCallback out, void *data);
/// A pipeline that is nested on other ops counts as one pass, with an empty name.
MLIR_CAPI_EXPORTED void pmnsPassManagerListPasses(MlirPassManager manager, PmnsPassCallback out, void *data);

/// Whether both modules have the function, and it and all that it calls are the same ops but for locations.
MLIR_CAPI_EXPORTED bool pmnsHaveSameFunction(MlirOperation first, MlirOperation second, MlirStringRef name);

MLIR_CAPI_EXPORTED int pmnsOptMain(int argc, char **argv);

#ifdef __cplusplus
}
#endif
