// Short names for arithmetic on lists of full 64-bit words, in one lane.
#pragma once

#include "../Lowerings.h"

namespace mlir::pmns::to_word {

/// Longer products loop over their rows.
constexpr size_t kMaxUnrolledRows = 9;

/// With two carry chains a row is read from memory, which leaves the registers to the sum.
inline bool rowsInMemory(const Context &c) { return c.target.has(Capabilities::TwoCarryChains); }

Values constantWords(Context &c, ArrayRef<int64_t> words);
/// The constant words if `mask` is -1, and zeros if it is 0.
Values maskedWords(Context &c, Value mask, ArrayRef<int64_t> words);
Value loadWord(Context &c, Value address, size_t index);

/// The low `size` words of lhs + rhs, and of lhs - rhs.
Values addWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size);
Values subtractWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size);
/// sum + row * factor, in `size` words.
Values addRow(Context &c, ValueRange sum, ValueRange row, Value factor, size_t size);
/// The same for `length` words in memory. `clears` promises that the lowest word becomes zero.
Values addRowAt(Context &c, ValueRange sum, Value row, size_t length, Value factor, size_t size,
                bool clears = false);
/// Room for a sum of 2n + 1 words that starts as `low`. A loop adds a row to it at each of n places.
Value slidingSum(Context &c, ValueRange low, int64_t n, function_ref<void(Value at, Value bytes)> addRow);

/// The words that a value below twice the modulus takes.
inline size_t twiceSize(ArrayRef<int64_t> modulus) { return modulus.size() + (modulus.back() < 0); }
/// Such a value, less the modulus unless that would be negative.
Values subtractOnce(Context &c, ValueRange value, ArrayRef<int64_t> modulus);

// Products.cpp. Each gives all 2n words, to `user`.
Values product(Context &c, Value lhs, Value rhs, Operation *user);
Values square(Context &c, Value input, Operation *user);

} // namespace mlir::pmns::to_word
