// Short names for the words that ops on registers and arrays compute with.
#pragma once

#include "pmns/Interpreter/Machine.h"
#include "pmns/Support/BigInt.h"

#include <cmath>

namespace mlir::pmns::interpreter {

using Wide = unsigned __int128;
using SignedWide = __int128;

inline uint64_t lowBits(uint64_t word, unsigned count) {
  return word & llvm::maskTrailingOnes<uint64_t>(count);
}
inline int64_t asSigned(uint64_t word) { return static_cast<int64_t>(word); }
inline double asDouble(uint64_t word) { return llvm::bit_cast<double>(word); }
inline uint64_t bitsOf(double value) { return llvm::bit_cast<uint64_t>(value); }

/// None unless the double is an integer.
std::optional<BigInt> integerOfDouble(double value);
double nearestDouble(const BigInt &value);

/// An entry of `i128`.
inline Wide wideAt(In value, size_t entry) { return Wide{value[2 * entry + 1]} << 64 | value[2 * entry]; }
inline void setWide(Out value, size_t entry, Wide wide) {
  value[2 * entry] = static_cast<uint64_t>(wide);
  value[2 * entry + 1] = static_cast<uint64_t>(wide >> 64);
}

/// The unsigned integer with these words.
inline BigInt integerOf(In words) { return BigInt(APInt(64 * words.size() + 64, words)); }
/// Modulo the size of the words.
inline void setInteger(Out words, const BigInt &value) {
  llvm::copy(In(value.truncated(64 * words.size()).getRawData(), words.size()), words.begin());
}

/// The whole product of the low 32 bits of two words.
inline uint64_t product32(uint64_t a, uint64_t b, bool isSigned) {
  return isSigned ? llvm::SignExtend64<32>(a) * llvm::SignExtend64<32>(b) : lowBits(a, 32) * lowBits(b, 32);
}
inline Wide product64(uint64_t a, uint64_t b, bool isSigned) {
  return isSigned ? static_cast<Wide>(SignedWide{asSigned(a)} * asSigned(b)) : Wide{a} * b;
}
/// One half of the product of the low 52 bits of two words.
inline uint64_t product52(uint64_t a, uint64_t b, bool high) {
  Wide whole = Wide{lowBits(a, 52)} * lowBits(b, 52);
  return lowBits(static_cast<uint64_t>(high ? whole >> 52 : whole), 52);
}

/// The action of an op that cannot fail.
template <typename Body>
Action always(Body body) {
  return [body = std::move(body)](ArrayRef<In> operands, ArrayRef<Out> results) {
    body(operands, results);
    return llvm::Error::success();
  };
}

/// The action of an op that cannot be run, for a reason that is known once it is prepared.
inline Action failing(llvm::Error error) {
  return [message = llvm::toString(std::move(error))](ArrayRef<In>, ArrayRef<Out>) {
    return llvm::createStringError(message);
  };
}

/// The action of an op whose one result is always these words.
inline Action giving(SmallVector<uint64_t> words) {
  return always([words = std::move(words)](ArrayRef<In>, ArrayRef<Out> results) {
    llvm::copy(words, results[0].begin());
  });
}

/// The entries of an integer, a double or an array of either, in a row. None for any other attribute.
std::optional<SmallVector<uint64_t>> wordsOf(Attribute constant);

/// What `limb` and `word` share: `round`, and `subtract_once` on entries of this shape.
Action roundEach();
/// With `spareLanes`, zero may be subtracted from anything.
Action subtractOnceEach(Shape shape, bool spareLanes = false);

} // namespace mlir::pmns::interpreter
