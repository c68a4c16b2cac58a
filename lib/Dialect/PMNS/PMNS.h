#pragma once

#include "System.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "pmns/Dialect/PMNS/PMNS-dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/PMNS/PMNS-attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/PMNS/PMNS-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/PMNS/PMNS-op.h.inc"
