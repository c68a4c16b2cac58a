#include "Lines.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mlir::pmns::c {

constexpr size_t kColumns = 110, kShort = 32, kIndent = 2;

void Lines::put(const Twine &text) {
  std::string whole = text.str();
  StringRef rest = whole;
  joinable.clear();
  for (size_t margin = indent;; margin = indent + 2 * kIndent) {
    size_t room = kColumns - std::min(margin, kColumns / 2), end = StringRef::npos;
    if (rest.size() > room) {
      end = rest.take_front(room).rfind(", ");
      end = end != StringRef::npos && end > room / 2 ? end + 1 : rest.rfind(' ', room);
    }
    lines.push_back(std::string(rest.empty() ? 0 : margin, ' ') + rest.take_front(end).str());
    if (end == StringRef::npos)
      return;
    rest = rest.drop_front(end + 1);
  }
}

bool Lines::joins(StringRef kind, StringRef text) const {
  return joinable == kind && text.size() <= kShort && lines.back().size() + text.size() + 2 <= kColumns;
}

void Lines::start(StringRef kind, StringRef text) {
  put(text);
  if (text.size() <= kShort + kind.size())
    joinable = kind;
}

void Lines::assign(const Twine &text) {
  std::string statement = (text + ";").str();
  if (joins("=", statement))
    lines.back() += " " + statement;
  else
    start("=", statement);
}

void Lines::declare(StringRef type, const Twine &declarator) {
  std::string text = (declarator + ";").str();
  if (!joins(type, text))
    return start(type, (type + " " + text).str());
  lines.back().back() = ',';
  lines.back() += " " + text;
}

void Lines::comment(ArrayRef<std::string> text) {
  for (auto [i, given] : enumerate(text)) {
    std::string line = given;
    std::replace_if(
        line.begin(), line.end(), [](char c) { return !isPrint(c) || StringRef("/\\?").contains(c); }, '_');
    put((i ? " * " : "/* ") + line + (i + 1 == text.size() ? " */" : ""));
  }
}

void Lines::open(const Twine &head) {
  put(head + " {");
  indent += kIndent;
}

void Lines::close(StringRef tail) {
  indent -= kIndent;
  joinable.clear();
  if (!tail.empty())
    put(tail);
}

std::string Lines::str() const { return lines.empty() ? "" : join(lines, "\n") + "\n"; }

} // namespace mlir::pmns::c
