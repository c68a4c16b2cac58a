// The C interface to what is known of a number system and of its values.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each function takes a representation attribute as `system`, and returns false for any other.

/// Passes a JSON object with the derived parameters to `out`.
MLIR_CAPI_EXPORTED bool pmnsDescribe(MlirAttribute system, MlirStringCallback out, void *data);

/// Receives a run of 64-bit words that hold part of an element: its first word, and how many there are.
typedef void (*PmnsPartCallback)(int64_t start, int64_t words, void *data); // NOLINT
/// Where one element's words lie in memory, and how many bytes it takes with its padding.
MLIR_CAPI_EXPORTED bool pmnsElementLayout(MlirAttribute system, bool packed, int64_t *bytes,
                                          PmnsPartCallback out, void *data);

/// Receives one of the limits that pmns/Conversion/Specimen.h lists, with its bound as text.
typedef void (*PmnsLimitCallback)(MlirStringRef name, int64_t multiple, MlirStringRef text, // NOLINT
                                  void *data);
MLIR_CAPI_EXPORTED bool pmnsListLimits(MlirAttribute system, PmnsLimitCallback out, void *data);

typedef struct { // NOLINT
  MlirAttribute system;
  /// A `#modarith.ints`. The system chooses what each entry limits.
  MlirAttribute entries;
  /// In units of a reduced element, or of a product of two. NaN for a step on the way to either.
  double size;
  bool isReduced;
  /// In the system's own words.
  MlirStringRef text;
} PmnsBound;

typedef void (*PmnsBoundCallback)(MlirValue value, const PmnsBound *bound, void *data); // NOLINT
/// Proves the bounds of a `func.func`, and passes on that of each encoded value, block arguments included.
/// If the proof fails, passes the reason to `error` and returns false.
MLIR_CAPI_EXPORTED bool pmnsProveBounds(MlirOperation function, PmnsBoundCallback out, void *data,
                                        MlirStringCallback error, void *errorData);
/// One step of that proof: passes on the bound of an encoded value. `operands` has a `#modarith.ints` for
/// each encoded operand of the op that gives the value, or of the loop that carries it. Contracts and
/// invariants are taken as stated. If the op may overflow, passes the reason to `error` and returns false.
MLIR_CAPI_EXPORTED bool pmnsInferBound(MlirValue value, size_t count, const MlirAttribute *operands,
                                       PmnsBoundCallback out, void *data, MlirStringCallback error,
                                       void *errorData);

/// Passes `out` a JSON object that states what each outlined function of a module computes, and within
/// which bounds. Returns false if the bounds do not hold.
MLIR_CAPI_EXPORTED bool pmnsListRoutines(MlirModule module, bool packed, MlirStringCallback out, void *data);

/// What an op asks of its encoded operands.
typedef enum { // NOLINT
  /// Only that it can still be reduced afterwards.
  PmnsUseOther,
  /// They are factors of a product.
  PmnsUseFactor,
  /// They leave the arithmetic: for another function, for memory, or as an integer.
  PmnsUseExit,
} PmnsUse;
MLIR_CAPI_EXPORTED PmnsUse pmnsOperationGetUse(MlirOperation op);

#ifdef __cplusplus
}
#endif
