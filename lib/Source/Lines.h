// Lays out C: indentation, several short statements to a line, and breaks in long ones.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace mlir::pmns::c {

class Lines {
public:
  void put(const llvm::Twine &text);
  /// A statement that may share its line with others of its kind.
  void assign(const llvm::Twine &text);
  /// `type declarator;`, which may join the declaration before it.
  void declare(llvm::StringRef type, const llvm::Twine &declarator);
  /// A user's file may give the text, so what could end the comment or form a trigraph is replaced.
  void comment(llvm::ArrayRef<std::string> text);
  /// The line `head {`. Later ones are indented, until `close`.
  void open(const llvm::Twine &head);
  void close(llvm::StringRef tail = "}");
  std::string str() const;

private:
  /// Whether the text is short, and fits on the last line, which must be of this kind.
  bool joins(llvm::StringRef kind, llvm::StringRef text) const;
  void start(llvm::StringRef kind, llvm::StringRef text);

  std::vector<std::string> lines;
  size_t indent = 0;
  /// What the last line holds, if more may join it.
  std::string joinable;
};

} // namespace mlir::pmns::c
