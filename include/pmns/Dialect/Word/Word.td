#ifndef PMNS_WORD_TD
#define PMNS_WORD_TD

include "pmns/Dialect/Word/Types.td"
include "pmns/Dialect/Word/ArithmeticOps.td"
include "pmns/Dialect/Word/ChainOps.td"
include "pmns/Dialect/Word/LaneOps.td"
include "pmns/Dialect/Word/MemoryOps.td"

#endif
