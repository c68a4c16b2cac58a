// The C interface to modarith's types and attributes, and to locations.
#pragma once

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What identifies a kind of type, such as "pmns.poly", or of attribute. Null if there is none of that name.
MLIR_CAPI_EXPORTED MlirTypeID pmnsTypeIDOfType(MlirContext context, MlirStringRef name);
MLIR_CAPI_EXPORTED MlirTypeID pmnsTypeIDOfAttribute(MlirContext context, MlirStringRef name);

/// `#modarith.int`. Its bytes are in two's complement, the least significant first; there is at least one.
MLIR_CAPI_EXPORTED MlirAttribute pmnsIntAttrGet(MlirContext context, MlirStringRef bytes);
/// Returns false if the attribute is of another kind, as do the other functions that inspect.
MLIR_CAPI_EXPORTED bool pmnsIntAttrInspect(MlirAttribute attribute, MlirStringCallback bytes, void *data);

/// `#modarith.ints`, from `#modarith.int` attributes.
MLIR_CAPI_EXPORTED MlirAttribute pmnsIntArrayAttrGet(MlirContext context, size_t count,
                                                     const MlirAttribute *values);
/// The entries, as an array of `#modarith.int`.
MLIR_CAPI_EXPORTED bool pmnsIntArrayAttrInspect(MlirAttribute attribute, MlirAttribute *values);

/// GF(p)[X]/(X^degree - nonresidue), where the attributes are `#modarith.int`. A prime field has 1 and 0.
typedef struct { // NOLINT
  MlirAttribute p;
  unsigned degree;
  MlirAttribute nonresidue;
} PmnsField;

/// `!modarith.elem`. If that is no field, passes the reason to `error` and returns null.
MLIR_CAPI_EXPORTED MlirType pmnsElemTypeGet(PmnsField field, MlirStringCallback error, void *data);
/// The field of a `!modarith.elem` or of an encoded type.
MLIR_CAPI_EXPORTED bool pmnsTypeInspectField(MlirType type, PmnsField *field);

/// `!modarith.secret`. If the width is out of range, passes the reason to `error` and returns null.
MLIR_CAPI_EXPORTED MlirType pmnsSecretTypeGet(MlirContext context, unsigned width, MlirStringCallback error,
                                              void *data);
/// Returns 0 if the type is of another kind.
MLIR_CAPI_EXPORTED unsigned pmnsSecretTypeGetWidth(MlirType type);

/// `!modarith.ptr`, which is bare if `pointee` is null.
MLIR_CAPI_EXPORTED MlirType pmnsPointerTypeGet(MlirContext context, MlirType pointee);
/// Returns null for a bare pointer, or a type of another kind.
MLIR_CAPI_EXPORTED MlirType pmnsPointerTypeGetPointee(MlirType type);
/// The bound that a pointer states, as a `#modarith.ints`. Null if it states none, or the type is no pointer.
MLIR_CAPI_EXPORTED MlirAttribute pmnsPointerTypeGetBound(MlirType type);

/// The representation attribute of an encoded type. Null for a type of another kind.
MLIR_CAPI_EXPORTED MlirAttribute pmnsTypeGetSystem(MlirType type);
/// Whether the type is a field element in a chosen representation.
MLIR_CAPI_EXPORTED bool pmnsTypeIsEncoded(MlirType type);
/// Whether the type is encoded, and is a product that awaits its reduction.
MLIR_CAPI_EXPORTED bool pmnsTypeIsWide(MlirType type);

/// The first place in a file that the location holds. `file` lives as long as the context.
MLIR_CAPI_EXPORTED bool pmnsLocationInspect(MlirLocation location, MlirStringRef *file, unsigned *line,
                                            unsigned *column);

#ifdef __cplusplus
}
#endif
