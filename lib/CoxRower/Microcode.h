// A program as the core's memories hold it.
#pragma once

#include "Program.h"

namespace mlir::cox_rower {

/// The stages of a Rower: a step can read what the one so many cycles before it stored.
constexpr int kStages = 6;

/// What the core does in one cycle. The fields are those of core.v, and the default does nothing.
struct Step {
  bool more = false, store = false;
  unsigned base = 0;
  bool useConstant = false;
  Source source = Source::Own;
  unsigned channel = 0, left = 0, right = 0, target = 0;

  /// Such as "base 2: r4[1] * c7 -> r0".
  std::string str() const;
};

struct Microcode {
  struct Repeat {
    /// The stretch's last step.
    size_t end;
    int64_t rounds;
  };

  std::vector<Step> steps;
  std::vector<Repeat> stretches;
  /// Each has a word for each channel.
  std::vector<BigVector> constants;
  /// In the order in which the steps read them.
  std::vector<Tap> taps;
  /// The register of each row.
  std::vector<unsigned> registerOf;
  unsigned registers = 0;
  int64_t cycles = 0;
};

/// Fails if a memory would be too deep.
llvm::Expected<Microcode> schedule(Program program);

} // namespace mlir::cox_rower
