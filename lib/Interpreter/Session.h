// What a module and its lowered copies share while they run.
#pragma once

#include "Encoding.h"

namespace mlir::pmns {
class LimbLowering;
} // namespace mlir::pmns

namespace mlir::pmns::interpreter {

using MaybeBound = std::optional<modarith::Bound>;
inline const modarith::Bound *orNull(const MaybeBound &bound) { return bound ? &*bound : nullptr; }

class Session {
public:
  Session(ModuleOp module, Settings settings);
  ~Session();

  /// Null unless the type is encoded.
  const Encoding *encodingOf(Type type);
  /// Whether a value of the type can be held. All else here takes only such types.
  bool canHold(Type type);
  size_t wordsOf(Type type);
  uint64_t bytesOf(Type type);

  /// `exact` gives an encoded value's words, and not its element. An address is blank.
  Datum read(Type type, In value, bool exact = false);
  /// An encoded value must keep to the bound. The error reads on from "operand 0 ".
  llvm::Error write(Type type, const Datum &datum, const MaybeBound &bound, Out value);

  /// The block lasts until its mark is released. With no type for its content, it is empty, and the buffer
  /// stays as it is.
  llvm::Expected<Address> writeBuffer(Type content, const Datum &buffer, const MaybeBound &bound);
  /// What has become of that buffer.
  llvm::Expected<Datum> readBuffer(Type content, const Datum &buffer, const MaybeBound &bound, Address start);

  const Settings settings;
  Machine machine;
  /// Of the call that is running.
  Tally tally;
  /// How many calls and regions are open.
  unsigned depth = 0;

private:
  llvm::Error writeLane(Type type, const Datum &datum, size_t lane, Out value);
  llvm::Error writeEncoded(Type type, const Datum &datum, const MaybeBound &bound, Out value);

  std::unique_ptr<LimbLowering> lowering;
  DenseMap<Type, std::unique_ptr<Encoding>> encodings;
};

bool isAddress(Type type);

} // namespace mlir::pmns::interpreter
