#include "pmns/Interpreter/Datum.h"

#include "pmns/Dialect/ModArith/Representation.h"

#include "llvm/Support/Format.h"

#include <cmath>

namespace mlir::pmns::interpreter {
using modarith::violation;

Datum Datum::ofReal(double real) {
  Datum datum;
  datum.kind = Real;
  datum.real = real;
  return datum;
}

Datum Datum::ofLanes(std::vector<Datum> lanes) {
  return llvm::all_equal(lanes) ? std::move(lanes.front()) : Datum(Lanes, std::move(lanes));
}

bool Datum::operator==(const Datum &other) const {
  bool sameReal = real == other.real || (std::isnan(real) && std::isnan(other.real));
  return kind == other.kind && integer == other.integer && sameReal && items == other.items;
}

static void print(raw_ostream &os, ArrayRef<Datum> data, StringRef separator) {
  llvm::ListSeparator next(separator);
  for (const Datum &datum : data) {
    os << next;
    if (datum.kind == Datum::Integer || datum.kind == Datum::Alias) {
      os << (datum.kind == Datum::Alias ? "&" : "") << datum.integer.str();
    } else if (datum.kind == Datum::Real) {
      os << llvm::format("%.17g", datum.real);
    } else if (datum.kind == Datum::Blank) {
      os << "_";
    } else if (datum.kind == Datum::Lanes) {
      print(os, datum.items, "|");
    } else {
      os << (datum.kind == Datum::Words ? "words[" : datum.kind == Datum::Buffer ? "&[" : "[");
      print(os, datum.items, ", ");
      os << "]";
    }
  }
}

std::string textOf(ArrayRef<Datum> data) {
  std::string text;
  llvm::raw_string_ostream os(text);
  print(os, data, ", ");
  return text;
}

namespace {
/// Each method takes what it has read off the text, and gives false at the first thing that it cannot read.
struct Reader {
  /// A buffer of arrays is the deepest that makes sense.
  static constexpr unsigned kMaxDepth = 2;

  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  bool number(Datum &datum) {
    StringRef token =
        rest.take_until([](char c) { return llvm::isSpace(c) || StringRef(",|]").contains(c); });
    StringRef digits = token;
    bool negative = digits.consume_front("-");
    unsigned radix = digits.consume_front("0x") ? 16 : 10;
    APInt integer;
    double real = 0;
    if (!digits.getAsInteger(radix, integer)) {
      BigInt magnitude(integer.zext(integer.getBitWidth() + 1));
      datum = Datum(negative ? -magnitude : magnitude);
    } else if (!token.getAsDouble(real)) {
      datum = Datum::ofReal(real);
    } else {
      return false;
    }
    rest = rest.drop_front(token.size());
    return true;
  }

  bool oneLane(Datum &datum, unsigned depth) {
    if (take("_"))
      return true;
    datum.kind = take("[")        ? Datum::List
                 : take("&[")     ? Datum::Buffer
                 : take("words[") ? Datum::Words
                                  : Datum::Integer;
    if (datum.kind == Datum::Integer && take("&"))
      return number(datum) && std::exchange(datum.kind, Datum::Alias) == Datum::Integer;
    if (datum.kind == Datum::Integer)
      return number(datum);
    return take("]") || (depth < kMaxDepth && list(datum.items, depth + 1) && take("]"));
  }

  bool list(Data &data, unsigned depth) {
    do {
      Data lanes;
      do {
        if (!oneLane(lanes.emplace_back(), depth))
          return false;
      } while (take("|"));
      data.push_back(lanes.size() == 1 ? std::move(lanes.front()) : Datum(Datum::Lanes, std::move(lanes)));
    } while (take(","));
    return true;
  }

  StringRef rest;
};
} // namespace

llvm::Expected<Data> parseData(StringRef text) {
  Reader reader{text.trim()};
  Data data;
  if (reader.rest.empty() || (reader.list(data, 0) && reader.rest.empty()))
    return data;
  if (reader.rest.empty())
    return violation("the operands end too soon");
  return violation("cannot read the operands from '{0}' on", reader.rest.take_front(24));
}

} // namespace mlir::pmns::interpreter
