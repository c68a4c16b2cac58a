// Runs the functions of a module at any level from `modarith` to `word`, and checks each value on the way.
#pragma once

#include "pmns/Interpreter/Datum.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pmns::interpreter {

/// Every error of the interpreter is one of these.
struct Fault : llvm::ErrorInfo<Fault> {
  enum Kind : uint8_t {
    Wrong,
    /// The operands are outside what an op's documentation allows.
    Undefined,
    /// The call takes more steps than it may.
    Endless,
  };
  struct Remark {
    Location location;
    std::string text;
  };

  Fault(Location location, const Twine &text, Kind kind = Wrong)
      : kind(kind), remarks{{location, text.str()}} {}
  void log(raw_ostream &os) const override { os << remarks.front().text; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Kind kind;
  /// The error, and then its notes.
  std::vector<Remark> remarks;
  static char ID;
};

/// The options of the pass `interpret`, which Passes.td describes.
struct Settings {
  unsigned lanes = 1;
  std::string through, target = "x86-64", rounding = "nearest";
  bool packed = false, proof = true;
  uint64_t steps = 100000000;
  /// Null, or where each op's results go.
  raw_ostream *trace = nullptr;
};

struct Tally {
  uint64_t calls = 0, skipped = 0, steps = 0;
  /// How many encoded values were compared with their proved bounds, and the largest share that one took.
  uint64_t checked = 0;
  double share = 0;
};

struct Outcome {
  Data results;
  /// What each buffer among the operands holds after the call.
  Data buffers;
  Tally tally;
};

/// As "@f(1, 2) = 3".
std::string textOfCall(StringRef function, ArrayRef<Datum> operands, const Outcome &outcome);

class Interpreter;
class Caller;

struct Trials {
  unsigned count = 64;
  uint64_t seed = 0;
  /// Null, or the interpreter whose function of the same name must give the same. If it has one lane and this
  /// one has more, they all serve one input.
  Interpreter *against = nullptr;
  /// Null, or what sees each call that went well.
  function_ref<void(ArrayRef<Datum> operands, const Outcome &)> observe;
};

class Interpreter {
public:
  /// It keeps a copy of the module.
  static llvm::Expected<std::unique_ptr<Interpreter>> of(ModuleOp module, const Settings &settings);
  ~Interpreter();

  llvm::Expected<Outcome> run(StringRef function, ArrayRef<Datum> operands);
  /// Runs the function on drawn operands: the corners of their bounds, and then ones near their limits and
  /// random ones. It skips those for which an op is undefined, and fails if that leaves none.
  llvm::Expected<Tally> tryOut(StringRef function, const Trials &trials);

private:
  explicit Interpreter(std::unique_ptr<Caller> caller);
  std::unique_ptr<Caller> caller;
};

void registerInterpreterPass();

} // namespace mlir::pmns::interpreter
