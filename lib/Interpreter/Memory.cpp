// Checked blocks of bytes.
#include "pmns/Dialect/ModArith/Representation.h"
#include "pmns/Interpreter/Machine.h"

#include <cstring>

namespace mlir::pmns::interpreter {
using modarith::violation;

char Precondition::ID;

constexpr uint64_t kMaxBytes = uint64_t{1} << 28;

// A block's number is its index plus 1, and above that how often the index has been used. So an address
// that outlives its block finds no other.
static uint32_t indexOf(Address address) { return static_cast<uint32_t>(address.block) - 1; }

llvm::Expected<Address> Memory::allocate(Kind kind, uint64_t bytes, unsigned alignment) {
  if (bytes > kMaxBytes - used)
    return violation("needs {0} bytes, but the interpreter has {1} in all", bytes, kMaxBytes);
  if (spare.empty()) {
    spare.push_back(blocks.size());
    blocks.emplace_back();
  }
  uint32_t index = spare.back();
  spare.pop_back();
  if (kind != Kind::Table)
    live.push_back(index);
  Block &block = blocks[index];
  block.bytes.resize(bytes);
  block.written.assign(bytes, 0);
  block.alignment = alignment;
  block.sealed = false;
  used += bytes;
  return Address{uint64_t{block.generation} << 32 | (index + 1), 0};
}

void Memory::seal(Address block) { blocks[indexOf(block)].sealed = true; }

void Memory::release(size_t mark) {
  for (; live.size() > mark; live.pop_back()) {
    Block &block = blocks[live.back()];
    used -= block.bytes.size();
    ++block.generation;
    spare.push_back(live.back());
  }
}

const Memory::Block *Memory::find(Address address, size_t count) const {
  if (indexOf(address) >= blocks.size())
    return nullptr;
  const Block &block = blocks[indexOf(address)];
  bool inside = count <= block.bytes.size() && uint64_t(address.offset) <= block.bytes.size() - count;
  return block.generation == address.block >> 32 && inside ? &block : nullptr;
}

bool Memory::holds(Address from, size_t count) const {
  const Block *block = find(from, count);
  return block && (!count || !std::memchr(&block->written[from.offset], 0, count));
}

llvm::Error Memory::refuse(StringRef verb, Address address, size_t count, unsigned alignment) const {
  const Block *block = find({address.block, 0}, 0);
  if (!block)
    return violation("{0} memory of a function that has returned", verb);
  std::string access = llvm::formatv("{0} {1} bytes at offset {2}", verb, count, address.offset);
  if (!find(address, count)) {
    overrun = address.offset < 0 ? Address() : address + count;
    return violation("{0} of a block of {1}", access, block->bytes.size());
  }
  if (alignment > block->alignment || address.offset % alignment)
    return violation("{0} of a block aligned to {1}, but needs an alignment of {2}", access, block->alignment,
                     alignment);
  if (verb == "writes")
    return violation("{0} of a table", access);
  auto first = std::find(block->written.begin() + address.offset, block->written.end(), 0);
  return violation("{0}, but byte {1} was never written", access, first - block->written.begin());
}

llvm::Error Memory::read(Address from, void *bytes, size_t count, unsigned alignment) const {
  if (!holds(from, count) || alignment > blocks[indexOf(from)].alignment || from.offset & (alignment - 1))
    return refuse("reads", from, count, alignment);
  std::copy_n(blocks[indexOf(from)].bytes.begin() + from.offset, count, static_cast<uint8_t *>(bytes));
  return llvm::Error::success();
}

llvm::Error Memory::write(Address to, const void *bytes, size_t count, unsigned alignment) {
  const Block *found = find(to, count);
  if (!found || found->sealed || alignment > found->alignment || to.offset & (alignment - 1))
    return refuse("writes", to, count, alignment);
  Block &block = blocks[indexOf(to)];
  std::copy_n(static_cast<const uint8_t *>(bytes), count, block.bytes.begin() + to.offset);
  std::fill_n(block.written.begin() + to.offset, count, 1);
  return llvm::Error::success();
}

} // namespace mlir::pmns::interpreter
