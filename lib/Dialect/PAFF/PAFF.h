#pragma once

#include "System.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "pmns/Dialect/PAFF/PAFF-dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/PAFF/PAFF-attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/PAFF/PAFF-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/PAFF/PAFF-op.h.inc"
