#include "Lowered.h"

#include "Faults.h"
#include "Field.h"
#include "pmns/Conversion/LimbLowering.h"
#include "pmns/Conversion/Passes.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Transforms/Passes.h"

#include "llvm/ADT/ScopeExit.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

llvm::Expected<std::unique_ptr<Lowered>> Lowered::of(Session &session, ModuleOp source, bool toWord) {
  const Settings &settings = session.settings;
  OwningOpRef<ModuleOp> module = source.clone();
  module.get()->removeAttr(kCompactAttr); // The interpreter's own memory is never compact.
  PassManager first(source.getContext()), second(source.getContext());
  first.addPass(createEncodedToLimb({settings.packed}));
  if (toWord) {
    first.addPass(createPlaceBuffers());
    second.addPass(createLimbToWord({settings.target, settings.lanes}));
  }
  if (llvm::Error error = capture(source.getLoc(), [&] { return first.run(*module); }))
    return error;
  unsigned packedWords = wordsToPack(*module);
  if (llvm::Error error =
          toWord ? capture(source.getLoc(), [&] { return second.run(*module); }) : llvm::Error::success())
    return error;
  return std::make_unique<Lowered>(session, std::move(module), toWord, packedWords);
}

namespace {
/// The operands or the results of a function in `limb`, and where the original's values hold them.
class Pieces {
public:
  Pieces(Session &session, TypeRange originals) {
    for (auto [index, type] : llvm::enumerate(originals)) {
      auto add = [&, index = index](Type held, size_t start, std::optional<Shape> secret) {
        all.push_back({held, index, start, secret, std::vector<uint64_t>(session.wordsOf(held))});
        return start + all.back().words.size();
      };
      if (const Encoding *encoding = session.encodingOf(type)) {
        size_t start = 0;
        for (Type array : encoding->arrays)
          start = add(array, start, std::nullopt);
      } else if (auto secret = dyn_cast<SecretType>(type)) {
        int64_t size = llvm::divideCeil(secret.getWidth(), kSecretRadix);
        add(RankedTensorType::get(size, IntegerType::get(type.getContext(), 64)), 0,
            session.machine.shapeOf(type));
      } else {
        add(type, 0, std::nullopt);
      }
    }
  }

  void takeFrom(ArrayRef<In> values) {
    for (Piece &piece : all) {
      if (piece.secret)
        splitSecret(*piece.secret, values[piece.index], piece.words);
      else
        llvm::copy(values[piece.index].slice(piece.start, piece.words.size()), piece.words.begin());
    }
  }

  llvm::Error giveTo(ArrayRef<Out> values) const {
    for (const Piece &piece : all) {
      if (!piece.secret)
        llvm::copy(piece.words, &values[piece.index][piece.start]);
      else if (llvm::Error error = joinSecret(*piece.secret, piece.words, values[piece.index]))
        return error;
    }
    return llvm::Error::success();
  }

  struct Piece {
    Type type;
    size_t index, start;
    std::optional<Shape> secret;
    std::vector<uint64_t> words;
    /// Below `limb`, an array is passed by its address.
    std::array<uint64_t, 2> address{};
  };
  std::vector<Piece> all;
};

struct Call {
  bool byAddress(const Pieces::Piece &piece) const { return inMemory && limb::isArray(piece.type); }

  /// The lowering may have chosen wider registers for a packed array than the machine has.
  llvm::Error allocate(Pieces::Piece &piece, bool filled) {
    uint64_t bytes = machine.bytesOf(piece.type);
    uint64_t padded = limb::isPacked(piece.type) ? llvm::alignTo(bytes, kRegisterBytes) : bytes;
    llvm::Expected<Address> start = machine.memory.allocate(Memory::Kind::Caller, padded, kRegisterBytes);
    if (!start)
      return start.takeError();
    start->to(piece.address);
    if (!filled)
      return llvm::Error::success();
    const std::array<uint8_t, kRegisterBytes> zeros{};
    llvm::cantFail(machine.memory.write(*start + bytes, zeros.data(), padded - bytes));
    return machine.store(piece.type, *start, piece.words);
  }

  llvm::Error operator()(ArrayRef<In> given, ArrayRef<Out> wanted) {
    auto release =
        llvm::make_scope_exit([this, mark = machine.memory.mark()] { machine.memory.release(mark); });
    operands.takeFrom(given);
    SmallVector<In> in;
    SmallVector<Out> out;
    for (Pieces *side : {&results, &operands}) // `place-buffers` puts the addresses of results first.
      for (Pieces::Piece &piece : side->all) {
        if (byAddress(piece)) {
          if (llvm::Error error = allocate(piece, side == &operands))
            return error;
          in.emplace_back(piece.address);
        } else if (side == &operands) {
          in.emplace_back(piece.words);
        } else {
          out.emplace_back(piece.words);
        }
      }
    if (llvm::Error error = action(in, out))
      return error;
    for (Pieces::Piece &piece : results.all)
      if (byAddress(piece))
        if (llvm::Error error = machine.load(piece.type, Address::of(piece.address), piece.words))
          return error;
    return results.giveTo(wanted);
  }

  Machine &machine;
  Action action;
  Pieces operands, results;
  bool inMemory;
};
} // namespace

llvm::Expected<Action> Lowered::prepare(func::FuncOp source) {
  llvm::Expected<Action> action = program.prepare(program.find(source.getName()));
  if (!action)
    return action;
  return Call{session.machine, std::move(*action), Pieces(session, source.getArgumentTypes()),
              Pieces(session, source.getResultTypes()), toWord};
}

} // namespace mlir::pmns::interpreter
