#pragma once

#include "Microcode.h"

namespace mlir::cox_rower {

/// The core's parameters for a program, and what follows from them in core.v.
struct Shape {
  Shape(const Program &program, const Microcode &code);

  /// Those of an element's words, by integer, base and modulus; or of a secret integer's bits.
  std::vector<int64_t> addresses(const Operand &operand) const;

  const Program &program;
  const Microcode &code;
  /// The depths of the memories, and the bits of their addresses.
  size_t registers, secretBits, steps, constants, taps;
  unsigned registerBits, placeBits, pcBits, constantBits, tapBits, channelBits, addressBits;
};

/// The top module `top`, with the memories' contents, and the core's modules under names that start with it.
std::string verilogOf(const Shape &shape, StringRef top);

} // namespace mlir::cox_rower
