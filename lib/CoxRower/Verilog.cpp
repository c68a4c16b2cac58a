#include "Verilog.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::cox_rower;
using llvm::formatv;

namespace {
constexpr StringLiteral kModules[] = {
#include "runtime/cox-rower/core.v.inc"
    ,
#include "runtime/cox-rower/sequencer.v.inc"
    ,
#include "runtime/cox-rower/rower.v.inc"
    ,
#include "runtime/cox-rower/cox.v.inc"
};

constexpr const char *kTop =
    R"(// This file has several modules, and the first may share its name with a signal.
// verilator lint_off DECLFILENAME
// verilator lint_off VARHIDDEN
module {0} (
    input wire clk,
    input wire reset,
    input wire start,
    output wire busy,
    input wire write,
    input wire [{1}:0] address,
    input wire [{2}:0] data_in,
    output wire [{2}:0] data_out
);
)";

constexpr StringLiteral kInstance = R"(
  ) core (
      .clk(clk), .reset(reset), .start(start), .busy(busy),
      .write(write), .address(address), .data_in(data_in), .data_out(data_out),
      .step_address(steps_address), .step(steps[steps_address]),
      .constant_address(constants_address), .constants(constants[constants_address]),
      .tap_address(taps_address), .tap(taps[taps_address])
  );
)";

/// Fields of some widths, the first in the lowest bits.
class Word {
public:
  Word &add(unsigned width, const BigInt &value) {
    fields.push_back(
        formatv("{0}'h{1}", width, llvm::toString(value.truncated(width), 16, /*Signed=*/false)));
    bits += width;
    return *this;
  }
  std::string str() const { return "{" + llvm::join(llvm::reverse(fields), ", ") + "}"; }

  unsigned bits = 0;
  std::string comment;

private:
  std::vector<std::string> fields;
};

Word stepWord(const Shape &shape, const Step &step) {
  Word word;
  word.add(shape.registerBits, step.target).add(std::max(shape.registerBits, shape.constantBits), step.right);
  word.add(shape.registerBits, step.left).add(shape.channelBits, step.channel);
  word.add(3, static_cast<int64_t>(step.source)).add(1, step.useConstant).add(1, step.base);
  word.add(1, step.store).add(1, step.more).comment = " // " + step.str();
  return word;
}

Word constantWord(const Program &program, const BigVector &residues) {
  Word word;
  for (unsigned i = 0; i < program.rowers(); ++i)
    word.add(program.system->first.width, residues.empty() ? 0 : residues[i]);
  if (unsigned bits = program.system->extraBits)
    word.add(bits, residues.empty() ? 0 : residues.back());
  return word;
}

/// Entries past the end of `items` are `blank`.
template <typename Item, typename Build>
void printMemory(raw_ostream &os, StringRef name, size_t depth, const std::vector<Item> &items,
                 const Item &blank, Build build) {
  os << formatv("  wire [{0}:0] {1}_address;\n  reg [{2}:0] {1}[0:{3}];\n", llvm::Log2_64_Ceil(depth) - 1,
                name, build(blank).bits - 1, depth - 1);
  for (size_t i = 0; i < depth; ++i) {
    Word word = build(i < items.size() ? items[i] : blank);
    os << formatv("  initial {0}[{1}] = {2};{3}\n", name, i, word.str(), word.comment);
  }
  os << "\n";
}

void printParameters(raw_ostream &os, const Shape &shape) {
  const Program &program = shape.program;
  unsigned width = program.system->first.width;
  unsigned offsetBits =
      std::max(largest(program.base(0).offsets()), largest(program.base(1).offsets())).length();
  int64_t most = 2;
  for (const Microcode::Repeat &stretch : shape.code.stretches)
    most = std::max(most, stretch.rounds);
  unsigned roundBits = llvm::Log2_64_Ceil(most);
  Word offsets[2], ends, repeats;
  for (unsigned k : {0, 1})
    for (unsigned i = 0; i < program.rowers(); ++i)
      offsets[k].add(offsetBits, BigInt::power2(width) - program.moduli(k)[i]);
  for (const Microcode::Repeat &stretch : shape.code.stretches) {
    ends.add(shape.pcBits, stretch.end);
    repeats.add(roundBits, stretch.rounds - 1);
  }
  os << formatv("      .ROWERS({0}), .WIDTH({1}), .EXTRA_BITS({2}), .OFFSET_BITS({3}),\n", program.rowers(),
                width, program.system->extraBits, offsetBits)
     << formatv("      .OFFSETS1({0}),\n      .OFFSETS2({1}),\n", offsets[0].str(), offsets[1].str())
     << formatv("      .REGISTERS({0}), .SECRET_BITS({1}), .STEPS({2}), .CONSTANTS({3}), .TAPS({4}),\n",
                shape.registers, shape.secretBits, shape.steps, shape.constants, shape.taps)
     << formatv("      .ROUND_BITS({0}), .STRETCHES({1}), .ENDS({2}), .REPEATS({3})", roundBits,
                shape.code.stretches.size(), ends.str(), repeats.str());
}

/// An address has at least one bit.
size_t depthOf(size_t words, unsigned &bits) {
  size_t depth = std::max<size_t>(words, 2);
  bits = llvm::Log2_64_Ceil(depth);
  return depth;
}
} // namespace

Shape::Shape(const Program &program, const Microcode &code) : program(program), code(code) {
  size_t places = 0;
  for (const Operand &input : program.inputs)
    places += input.bits;
  registers = depthOf(code.registers, registerBits);
  secretBits = depthOf(places, placeBits);
  steps = depthOf(code.steps.size(), pcBits);
  constants = depthOf(code.constants.size(), constantBits);
  taps = depthOf(code.taps.size(), tapBits);
  channelBits = llvm::Log2_64_Ceil(program.rowers() + 1);
  addressBits = 1 + std::max(registerBits + channelBits, placeBits);
}

std::vector<int64_t> Shape::addresses(const Operand &operand) const {
  std::vector<int64_t> found;
  for (auto [part, row] : llvm::enumerate(operand.rows))
    for (unsigned i = 0; i < program.base(part % 2).size(); ++i)
      found.push_back(code.registerOf[row] << channelBits | program.channelOf(part % 2, i));
  for (unsigned i = 0; i < operand.bits; ++i)
    found.push_back((int64_t{1} << (addressBits - 1)) + operand.firstPlace + i);
  return found;
}

std::string cox_rower::verilogOf(const Shape &shape, StringRef top) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << formatv(kTop, top, shape.addressBits - 1, shape.program.system->first.width - 1);
  printMemory(os, "steps", shape.steps, shape.code.steps, Step(),
              [&](const Step &step) { return stepWord(shape, step); });
  printMemory(os, "constants", shape.constants, shape.code.constants, BigVector(),
              [&](const BigVector &residues) { return constantWord(shape.program, residues); });
  printMemory(os, "taps", shape.taps, shape.code.taps, kZero, [&](Tap tap) {
    return Word().add(shape.placeBits, tap < 0 ? tap == kOne : tap).add(1, tap >= 0);
  });
  os << "  " << top << "_core #(\n";
  printParameters(os, shape);
  os << kInstance << "endmodule\n";
  // With names of their own, several circuits can share a design.
  for (StringRef module : kModules)
    os << "\n" << llvm::join(llvm::split(module, "pmns_"), (top + "_").str());
  return text;
}
