// The C interface through which `pmns check` reads machine code.
#pragma once

#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Disassembles every function of an object for one of the platforms, and passes `out` this JSON:
///
///   architecture  as in the table of targets, such as "x86_64"
///   os            as in the table of platforms. The file format gives it
///   functions     [{name, global, section, start, code: [[address, form, target]]}]
///   forms         [{text, defs, uses, loads, stores}], one for each distinct encoding
///
/// `defs` and `uses` name registers, the implicit ones too. `target` is what a branch or a relocation
/// refers to: null, [section, address] for code, "constants", "variables" or "external".
/// On failure, passes the reason instead and returns false.
MLIR_CAPI_EXPORTED bool pmnsDisassemble(MlirStringRef object, MlirStringCallback out, void *data);

#ifdef __cplusplus
}
#endif
