// The C interface to the interpreter. pmns/Interpreter/Interpreter.h has the meanings.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { // NOLINT
  PmnsDatumInteger,
  PmnsDatumReal,
  PmnsDatumList,
  PmnsDatumWords,
  PmnsDatumLanes,
  PmnsDatumBuffer,
  PmnsDatumAlias,
  PmnsDatumBlank,
} PmnsDatumKind;

/// An operand or a result: see pmns/Interpreter/Datum.h.
typedef struct PmnsDatum { // NOLINT
  PmnsDatumKind kind;
  /// Of an integer or an alias: whole words in two's complement, lowest byte first.
  MlirStringRef integer;
  double real;
  const struct PmnsDatum *items;
  size_t count;
  bool bytes;
  uint64_t stride;
} PmnsDatum;

typedef struct { // NOLINT
  unsigned lanes;
  MlirStringRef through, target;
  bool packed, proof;
  uint64_t steps;
} PmnsInterpreterSettings;

typedef struct { // NOLINT
  uint64_t calls, skipped, steps, checked;
  double share;
} PmnsTally;

typedef enum { PmnsFaultWrong, PmnsFaultUndefined, PmnsFaultEndless } PmnsFaultKind; // NOLINT
/// Receives the error, and then each of its notes. A function that calls it then gives null or false.
typedef void (*PmnsFaultCallback)(PmnsFaultKind kind, MlirLocation location, MlirStringRef text, // NOLINT
                                  void *data);
/// Receives a list of the results, and a list of the buffers. They last until it returns.
typedef void (*PmnsOutcomeCallback)(const PmnsDatum *results, const PmnsDatum *buffers, void *data); // NOLINT

typedef struct PmnsInterpreter PmnsInterpreter; // NOLINT

/// The module's context must outlive the interpreter.
MLIR_CAPI_EXPORTED PmnsInterpreter *pmnsInterpreterCreate(MlirOperation module,
                                                          const PmnsInterpreterSettings *settings,
                                                          PmnsFaultCallback fault, void *faultData);
MLIR_CAPI_EXPORTED void pmnsInterpreterDestroy(PmnsInterpreter *interpreter);

/// `operands` is a list.
MLIR_CAPI_EXPORTED bool pmnsInterpreterRun(PmnsInterpreter *interpreter, MlirStringRef function,
                                           const PmnsDatum *operands, PmnsTally *tally,
                                           PmnsOutcomeCallback out, void *data, PmnsFaultCallback fault,
                                           void *faultData);
/// `against` is null, or is in the same context.
MLIR_CAPI_EXPORTED bool pmnsInterpreterTryOut(PmnsInterpreter *interpreter, MlirStringRef function,
                                              unsigned trials, uint64_t seed, PmnsInterpreter *against,
                                              PmnsTally *tally, PmnsFaultCallback fault, void *faultData);

#ifdef __cplusplus
}
#endif
