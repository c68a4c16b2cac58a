#include "ForwardedOptions.h"

namespace mlir::pmns {

ForwardedOptions::ForwardedOptions(detail::PassOptions &owner, OpPassManager sample,
                                   ArrayRef<StringRef> own) {
  for (Pass &pass : sample.getPasses()) {
    // Upstream's options would change the calling convention, or serve only to debug a driver.
    if (pass.getArgument() == "canonicalize" || pass.getArgument().starts_with("convert-"))
      continue;
    // A pass keeps its options private, but one more option can see those that it has joined.
    Pass::Option<bool> probe(pass, "probe");
    for (const auto &[name, option] : (*probe.Subs.begin())->OptionsMap) {
      if (option == &probe || llvm::is_contained(own, name))
        continue;
      auto [place, fresh] = entries.try_emplace(name.str());
      Entry &entry = place->second;
      entry.passes.push_back(pass.getArgument().str());
      if (!fresh)
        continue;
      entry.help = (option->HelpStr + " (" + pass.getArgument() + ")").str();
      bool isFlag = option->getValueExpectedFlag() == llvm::cl::ValueOptional;
      entry.option.emplace(owner, place->first, llvm::cl::desc(entry.help),
                           llvm::cl::value_desc(isFlag ? "bool" : "value"),
                           isFlag ? llvm::cl::ValueOptional : llvm::cl::ValueRequired);
    }
  }
}

LogicalResult ForwardedOptions::forward(llvm::iterator_range<OpPassManager::pass_iterator> passes,
                                        function_ref<LogicalResult(const Twine &)> fail) const {
  for (const auto &[name, entry] : entries) {
    if (!entry.option || !entry.option->hasValue())
      continue;
    bool taken = false;
    for (Pass &pass : passes) {
      if (!llvm::is_contained(entry.passes, pass.getArgument()))
        continue;
      taken = true;
      if (failed(pass.initializeOptions(name + "=" + entry.option->getValue(),
                                        [](const Twine &) { return failure(); })))
        return fail("'" + entry.option->getValue() + "' is no value for '" + name + "'\n");
    }
    if (!taken)
      return fail("'" + name + "' is an option of " + entry.passes.front() +
                  ", which this pipeline does not run\n");
  }
  return success();
}

} // namespace mlir::pmns
