#pragma once

#include "System.h"
#include "pmns/Dialect/ModArith/Inseparable.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "pmns/Dialect/RNS/RNS-dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/RNS/RNS-attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/RNS/RNS-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/RNS/RNS-op.h.inc"
