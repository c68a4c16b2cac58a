// A secret exponent in base p, one digit in each word of an array.
//
// As p^m = 1 modulo the order of the group, a carry out of the top digit enters the lowest. That
// never turns a positive exponent into 0, so 0^e stays right. Digits may exceed p - 1; in return a
// carry moves only one place, and all digits are divided at once.
#pragma once

#include "Words.h"

namespace mlir::pmns {

class Digits {
public:
  Digits(ImplicitLocOpBuilder &builder, const paff::Word &word)
      : arrays(builder), words(builder, word), word(word) {}

  int64_t chunkBytes() const;
  /// digits 256^chunkBytes + chunk. Digits are below 8p, before and after.
  Value append(Value digits, Value chunk);
  /// The same value, with digits in [0, p].
  Value finish(Value digits);

private:
  Value addCarries(std::pair<Value, Value> divided);
  /// Takes digits from at most `largest` to at most `limit`, which is p or more.
  Value settle(Value digits, BigInt largest, const BigInt &limit);

  limb::Arrays arrays;
  Words words;
  paff::Word word;
};

} // namespace mlir::pmns
