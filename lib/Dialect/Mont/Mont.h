#pragma once

#include "System.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "pmns/Dialect/Mont/Mont-dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/Mont/Mont-attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/Mont/Mont-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/Mont/Mont-op.h.inc"
