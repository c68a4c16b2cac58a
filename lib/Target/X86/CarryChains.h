// x86 assembly for the carry chains of full words. LLVM never emits ADCX and
// ADOX, and it takes a flag through a register on its way to a conditional move.
#pragma once

#include "pmns/Dialect/Word/Word.h"
#include "pmns/Target/Instructions.h"

namespace mlir::pmns::x86 {

/// These three need ADX. The sum of `addRow`, and its row unless that is in memory, must fit the registers.
Values addRow(Instructions &b, word::MacRowOp op);
void addRowInMemory(Instructions &b, Value sum, Value row, size_t n, Value factor);
Values finishSquare(Instructions &b, word::FinishSquareOp op);

/// The value must fit the registers.
Values reduceOnce(Instructions &b, word::ReduceOnceOp op);
Values select(Instructions &b, Value mask, ValueRange ifSet, ValueRange ifClear);

} // namespace mlir::pmns::x86
