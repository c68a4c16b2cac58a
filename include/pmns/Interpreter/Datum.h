// An operand or a result of the interpreter, as its users write it.
#pragma once

#include "pmns/Support/BigInt.h"

#include "llvm/Support/Error.h"

namespace mlir::pmns::interpreter {

struct Datum {
  enum Kind : uint8_t {
    /// `5`: an integer, or an element of a prime field.
    Integer,
    /// `2.5`
    Real,
    /// `[1, 2]`: an array, or the coefficients of an element.
    List,
    /// `words[1, 2]`: the very words of an encoded value.
    Words,
    /// `1|2`: a value for each lane. Any other kind is the same in all lanes.
    Lanes,
    /// `&[1, 2]`: the address of these values.
    Buffer,
    /// `&0`: the same address as the earlier operand of this number.
    Alias,
    /// `_`: a place in a buffer that holds nothing.
    Blank,
  };

  Datum() = default;
  explicit Datum(BigInt integer) : kind(Integer), integer(std::move(integer)) {}
  Datum(Kind kind, std::vector<Datum> items) : kind(kind), items(std::move(items)) {}
  Datum(Kind kind, const BigVector &integers) : kind(kind), items(integers.begin(), integers.end()) {}
  static Datum ofReal(double real);
  /// Equal lanes become one.
  static Datum ofLanes(std::vector<Datum> lanes);

  const Datum &lane(size_t index) const { return kind == Lanes ? items[index] : *this; }
  /// Doubles are equal if neither is a number. So are the two zeros, whose sign the lowerings leave open.
  bool operator==(const Datum &other) const;
  bool operator!=(const Datum &other) const { return !(*this == other); }

  Kind kind = Blank;
  BigInt integer;
  double real = 0;
  std::vector<Datum> items;
  /// Of a buffer: it holds bytes, whatever the function takes it for.
  bool bytes = false;
  /// Of a buffer: the bytes from one value to the next. With 0, they lie side by side.
  uint64_t stride = 0;
};
using Data = std::vector<Datum>;

/// With commas between them.
std::string textOf(ArrayRef<Datum> data);
llvm::Expected<Data> parseData(StringRef text);

} // namespace mlir::pmns::interpreter
