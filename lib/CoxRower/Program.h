// A function as sums of products, before it is scheduled. runtime/cox-rower has the core that runs them.
#pragma once

#include "../Dialect/RNS/System.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::cox_rower {

/// The most steps of microcode, and the most taps.
constexpr size_t kMaxWords = size_t{1} << 16;

/// One word in each channel: the residues of an integer in one base. The scheduler gives each a register.
using Row = unsigned;

/// Of a product's left factor, numbered as in core.v. All but the first come over the bus.
enum class Source : uint8_t {
  Own,
  /// One channel's word of a row. The Cox adds it to its estimate.
  Channel,
  /// That estimate, of the `Channel` terms of this sum.
  Count,
  One,
  /// A secret bit, or a known one that stands in for it in some round.
  Secret
};

/// The place of a bit among those of all secret operands, or one of these.
using Tap = int;
constexpr Tap kZero = -2, kOne = -1;

struct Term {
  Source source;
  Row left = 0;
  /// The channel, or the column of the stretch's `taps`.
  unsigned index = 0;
  /// The right factor is this row, or else the residues of `factor`.
  std::optional<Row> right = std::nullopt;
  BigInt factor = 1;

  SmallVector<Row, 2> rows() const {
    SmallVector<Row, 2> read;
    if (source == Source::Own || source == Source::Channel)
      read.push_back(left);
    if (right)
      read.push_back(*right);
    return read;
  }
};

/// The Rowers take one term in each cycle.
struct Sum {
  /// 0 or 1.
  unsigned base;
  SmallVector<Term, 2> terms;
  Row result;
  /// Whether the result is for a loop's next round, so that the other sums read the row as it was.
  bool carries = false;
};

/// Code with no loop in it. Its sums come after those that they read.
struct Stretch {
  std::vector<Sum> sums;
  int64_t rounds = 1;
  /// Each has an entry for each round.
  std::vector<std::vector<Tap>> taps;
};

/// An element has a row for each base of each of its integers. A secret integer has a place for each bit.
struct Operand {
  SmallVector<Row, 4> rows;
  unsigned firstPlace = 0, bits = 0;
};

struct Program {
  const rns::System *system = nullptr;
  std::vector<Stretch> stretches;
  std::vector<Operand> inputs, outputs;
  Row rowCount = 0;

  const rns::Base &base(unsigned k) const { return k ? system->second : system->first; }
  unsigned rowers() const { return std::max(system->first.moduli.size(), system->secondOffsets().size()); }
  /// The extra channel follows the Rowers.
  unsigned channelOf(unsigned k, unsigned i) const {
    return k && system->extraBits && i + 1 == base(k).size() ? rowers() : i;
  }
  /// A channel that one base leaves idle keeps the other's modulus, so small integers are right in all.
  BigVector moduli(unsigned k) const {
    BigVector all(rowers() + (system->extraBits != 0));
    for (unsigned each : {1 - k, k})
      for (auto [i, modulus] : llvm::enumerate(base(each).moduli))
        all[channelOf(each, i)] = modulus;
    return all;
  }
};

/// For a function whose bounds are proved, and which has passed `requireRunnable`.
FailureOr<Program> translate(func::FuncOp function, const rns::System &system);

} // namespace mlir::cox_rower
