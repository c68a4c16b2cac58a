// What an op sees while the interpreter runs it: its operands and results, as plain words, and memory.
#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <vector>

namespace mlir::pmns::interpreter {

using In = ArrayRef<uint64_t>;
using Out = MutableArrayRef<uint64_t>;

/// Of the widest register. A caller's memory is aligned to it.
constexpr unsigned kRegisterBytes = 64;

/// How a value lies in words. It is its lanes in a row, and each lane is its entries in a row. An entry is
/// an integer, lowest word first and with zeros above its bits, or the bits of a double.
///
///   iN, index, f64    one lane of one entry
///   vector<n x T>     one lane of n entries, be it a packed array or a register
///   tensor<n x T>     n entries in each lane
///   a secret integer  one entry in each lane
///   an element        its coefficients in each lane
///   an address        one lane, of the two words of an Address
struct Shape {
  unsigned lanes = 1, entries = 1, bits = 64;
  bool doubles = false;

  unsigned entryWords() const { return (bits + 63) / 64; }
  unsigned laneWords() const { return entries * entryWords(); }
  unsigned words() const { return lanes * laneWords(); }
  /// Entries are counted through all lanes.
  APInt get(In value, size_t entry) const { return {bits, value.slice(entry * entryWords(), entryWords())}; }
  /// The integer must have `bits` bits.
  void set(Out value, size_t entry, const APInt &integer) const {
    std::copy_n(integer.getRawData(), entryWords(), &value[entry * entryWords()]);
  }
};

/// Block 0 is no memory, so the default is the null address.
struct Address {
  uint64_t block = 0;
  int64_t offset = 0;

  static Address of(In value) { return {value[0], static_cast<int64_t>(value[1])}; }
  void to(Out value) const {
    value[0] = block;
    value[1] = offset;
  }
  Address operator+(uint64_t bytes) const { return {block, static_cast<int64_t>(offset + bytes)}; }
};

/// An op's operands are outside what its documentation allows. Drawn operands that do this are skipped.
struct Precondition : llvm::ErrorInfo<Precondition, llvm::StringError> {
  explicit Precondition(const Twine &message) : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
  static char ID;
};

/// The text follows "'limb.carry' op ", so it starts with a verb: "needs ..., but ...".
template <typename... Arguments>
llvm::Error precondition(const char *format, Arguments &&...arguments) {
  return llvm::make_error<Precondition>(llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

/// Blocks of bytes. An access fails unless it is inside a live block, reads only what was written, and
/// writes no table.
class Memory {
public:
  enum class Kind : uint8_t {
    /// It lasts until the function that is running returns.
    Stack,
    /// It lasts until the next run.
    Caller,
    /// It lasts for ever, so an op makes its table once, while it is prepared.
    Table,
  };
  /// The block holds nothing yet. `alignment` is all that is promised of its start.
  llvm::Expected<Address> allocate(Kind kind, uint64_t bytes, unsigned alignment = 8);
  /// Forbids writes to the block from now on.
  void seal(Address block);

  llvm::Error read(Address from, void *bytes, size_t count, unsigned alignment = 1) const;
  llvm::Error write(Address to, const void *bytes, size_t count, unsigned alignment = 1);
  /// Whether all these bytes can be read.
  bool holds(Address from, size_t count) const;

  /// `release` frees the blocks that were allocated since `mark`, but for the tables.
  size_t mark() const { return live.size(); }
  void release(size_t mark);

  /// The end of the last access that went past the end of its block.
  mutable Address overrun;

private:
  struct Block {
    std::vector<uint8_t> bytes, written;
    uint32_t generation = 1;
    unsigned alignment = 1;
    bool sealed = false;
  };
  const Block *find(Address address, size_t count) const;
  llvm::Error refuse(StringRef verb, Address address, size_t count, unsigned alignment) const;

  std::vector<Block> blocks;
  std::vector<uint32_t> live, spare;
  uint64_t used = 0;
};

class Field;

struct Machine {
  /// How many inputs run side by side.
  unsigned lanes = 1;
  /// The fewest words that a packed array takes in memory.
  unsigned packedWords = 4;
  Memory memory;

  /// For any type but an encoded one.
  Shape shapeOf(Type type) const;
  Shape shapeOf(Value value) const { return shapeOf(value.getType()); }

  /// A `limb` array, a secret integer or an element lies in memory as in the object: word by word, with the
  /// lanes of each word side by side, and a packed array in whole registers.
  uint64_t bytesOf(Type type) const;
  llvm::Error load(Type type, Address from, Out value) const;
  llvm::Error store(Type type, Address to, In value);

  const Field &fieldOf(Type element) const;

private:
  mutable DenseMap<Type, Shape> shapes;
  mutable DenseMap<Type, std::shared_ptr<const Field>> fields;
};

/// Runs one op. Its results have their sizes, are zero, and overlap no operand. Doubles are computed with
/// the CPU's own arithmetic, whose rounding mode the interpreter sets.
using Action = llvm::unique_function<llvm::Error(ArrayRef<In> operands, ArrayRef<Out> results)>;

/// Each reads an op's types and attributes once, and gives what runs it. That may keep `machine`.
/// It is empty for an op that cannot be run.
Action prepareModArith(Operation *op, Machine &machine);
Action prepareArith(Operation *op, Machine &machine);
Action prepareLimb(Operation *op, Machine &machine);
Action prepareWord(Operation *op, Machine &machine);

} // namespace mlir::pmns::interpreter
