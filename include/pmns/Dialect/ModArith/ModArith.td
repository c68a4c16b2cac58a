#ifndef PMNS_MODARITH_TD
#define PMNS_MODARITH_TD

include "pmns/Dialect/ModArith/ArrayOps.td"
include "pmns/Dialect/ModArith/ExtensionOps.td"
include "pmns/Dialect/ModArith/FieldOps.td"
include "pmns/Dialect/ModArith/LaneOps.td"
include "pmns/Dialect/ModArith/MemoryOps.td"
include "pmns/Dialect/ModArith/SecretOps.td"

#endif
