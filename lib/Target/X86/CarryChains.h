// x86 assembly for the carry chains of full words. LLVM never emits ADCX and
// ADOX, and it takes a flag through a register on its way to a conditional move.
#pragma once

#include "pmns/Target/Instructions.h"

namespace mlir::pmns::x86 {

/// sum + factor * the n words at `row`, in `size` words, which is n + 1 or n + 2. The sum has `size` or
/// `size` - 1 words, or none if `size` is n + 1. `clears` promises that the lowest word becomes zero.
Values addRow(Instructions &b, ValueRange sum, Value row, size_t n, Value factor, size_t size, bool clears);

/// The same for a sum of n + 2 words in memory.
void addRowInMemory(Instructions &b, Value sum, Value row, size_t n, Value factor);

/// A value of n or n + 1 words, less the n constant words at `modulus` unless that would be negative.
Values subtractOnce(Instructions &b, ValueRange value, Value modulus, size_t n);

/// The same in half the registers, for a value whose n low words are also at `copy`.
Values subtractOnceWithCopy(Instructions &b, ValueRange value, Value copy, Value modulus, size_t n);

} // namespace mlir::pmns::x86
