// Lets a named pipeline take the options of its passes, with no list of them to keep.
#pragma once

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <map>

namespace mlir::pmns {

class ForwardedOptions {
public:
  /// Adds to `owner` each option of the passes of `sample`, but for those named in `own`.
  /// The sample's passes are of no further use.
  ForwardedOptions(detail::PassOptions &owner, OpPassManager sample, ArrayRef<StringRef> own);

  /// Gives each option that `owner` has parsed to the passes that have it. At least one must.
  LogicalResult forward(llvm::iterator_range<OpPassManager::pass_iterator> passes,
                        function_ref<LogicalResult(const Twine &)> fail) const;

private:
  struct Entry {
    std::vector<std::string> passes;
    std::string help;
    std::optional<detail::PassOptions::Option<std::string>> option;
  };
  /// By the option's name.
  std::map<std::string, Entry> entries;
};

} // namespace mlir::pmns
