// The whole file: its helpers, tables, functions and exports.
#include "Writer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace mlir::pmns {
using namespace c;

namespace {
constexpr StringLiteral kCommon =
#include "runtime/c/common.h.inc"
    ;
constexpr StringLiteral kDerived =
#include "runtime/c/derived.h.inc"
    ;
constexpr StringLiteral kArithmetic32 =
#include "runtime/c/c32.h.inc"
    ;
constexpr StringLiteral kArithmetic64 =
#include "runtime/c/c64.h.inc"
    ;

void writeArray(Lines &out, const Twine &head, ArrayRef<uint64_t> words, unsigned bits) {
  constexpr size_t kShort = 40;
  std::string declaration = (head + "[" + Twine(words.size()) + "] =").str();
  auto brief = llvm::map_range(words, [](uint64_t word) { return literal(word).text; });
  if (words.size() <= kShort)
    return out.put(declaration + " {" + llvm::join(brief, ", ") + "};");
  size_t each = bits < 64 ? 8 : 4;
  out.open(declaration);
  for (ArrayRef<uint64_t> rest = words; !rest.empty(); rest = rest.drop_front(rest.take_front(each).size())) {
    std::string line;
    llvm::raw_string_ostream os(line);
    llvm::interleaveComma(rest.take_front(each), os,
                          [&](uint64_t word) { os << llvm::format_hex(word, 2 + bits / 4); });
    out.put(line + ",");
  }
  out.close("};");
}

llvm::Error writeTable(Lines &out, StringRef name, ElementsAttr values) {
  auto integers = values.tryGetValues<APInt>();
  if (!integers)
    return llvm::createStringError("a table of doubles has no form in C");
  unsigned bits = std::min(values.getElementType().getIntOrFloatBitWidth(), 64U);
  SmallVector<uint64_t> words;
  for (const APInt &value : *integers)
    words.append(value.getRawData(), value.getRawData() + value.getNumWords());
  writeArray(out, "static const uint" + Twine(bits) + "_t " + name, words, bits);
  return llvm::Error::success();
}

/// Writes the functions that the header declares. Their parameters have users' names, which may hide any
/// helper's. So they name only what the program has named.
class Exports {
public:
  Exports(Program &program, Lines &out) : program(program), out(out), result(program.nameFor("the_result")) {}

  void write(const Export &entry, const Prototype &prototype, func::FuncOp function) {
    const Program::Function &body = program.functions[function];
    Expressions arguments;
    for (auto [name, argument, access] :
         llvm::zip(prototype.parameters, function.getArguments(), body.accesses)) {
      StringRef pointer = access.writes ? "void *" : "const void *";
      Type type = argument.getType();
      arguments.push_back(type.isInteger(64) ? Expression{name}
                                             : cast(type.isInteger() ? "uint32_t" : pointer, {name}));
    }
    Expression value = call(body.name, arguments);
    bool returns = function.getNumResults() > 0,
         isInt = returns && function.getResultTypes()[0].isInteger(32);
    if (returns)
      value = isInt ? cast("int32_t", value) : call(saturator(), value);
    std::string wipe = entry.wipe ? wiper(body.stackBytes) : "";
    out.put("");
    out.open(prototype.text);
    std::string kept = (isInt ? "int " : "size_t ") + result + " = ";
    out.put((!returns ? "" : entry.wipe ? kept : "return ") + value.text + ";");
    if (entry.wipe)
      out.put(wipe + "();");
    if (entry.wipe && returns)
      out.put("return " + result + ";");
    out.close();
  }

  /// With room for a compiler that spills more, or inlines one frame into another.
  static uint64_t withMargin(uint64_t bytes) { return llvm::alignTo(bytes + bytes / 4, 1024); }

private:
  StringRef saturator() {
    if (toSize.empty()) {
      toSize = program.nameFor("to_size");
      out.put("");
      out.comment({"What does not fit becomes SIZE_MAX."});
      out.put("static size_t " + toSize + "(u64 n) { return (size_t)smaller(n, SIZE_MAX); }");
    }
    return toSize;
  }

  std::string wiper(uint64_t bytes) {
    bytes = withMargin(bytes);
    std::string &name = wipers[bytes];
    if (name.empty()) {
      name = program.nameFor("wipe_" + Twine(bytes));
      out.put("");
      out.comment({"Clears the stack that a call has just used, by a frame in the same place."});
      out.open("PMNS_APART void " + name + "(void)");
      out.put("u64 room[" + Twine(bytes / 8) + "];");
      out.put("clear(room, " + Twine(bytes / 8) + ");");
      out.close();
    }
    return name;
  }

  Program &program;
  Lines &out;
  std::string result, toSize;
  std::map<uint64_t, std::string> wipers;
};
} // namespace

llvm::Expected<Emitted> emitSource(ArrayRef<ModuleOp> modules, const Target &target,
                                   const LinkOptions &options, ArrayRef<Prototype> prototypes) {
  if (modules.empty() || prototypes.size() != options.exports.size())
    return llvm::createStringError("there must be a module, and a prototype for each export");
  Program program(modules, options);
  for (const Prototype &prototype : prototypes)
    for (const std::string &name : prototype.parameters)
      program.reserve(name);
  SmallVector<func::FuncOp> bodies;
  for (auto [entry, prototype] : llvm::zip(options.exports, prototypes)) {
    if (entry.paths.size() != 1)
      return llvm::createStringError("'" + entry.name + "' must have one path");
    if (llvm::Error error = program.add(entry.paths.front()).moveInto(bodies.emplace_back()))
      return error;
    if (bodies.back().getNumArguments() != prototype.parameters.size() || bodies.back().getNumResults() > 1)
      return llvm::createStringError("'" + entry.name + "' differs from its prototype");
    program.functions[bodies.back()].isApart |= entry.wipe;
  }

  Lines tables, functions, exports;
  for (func::FuncOp function : llvm::make_first_range(program.functions))
    if (llvm::Error error = Writer(program, function, functions).write())
      return error;
  for (const auto &[values, name] : program.tables)
    if (llvm::Error error = writeTable(tables, name, values))
      return error;
  Emitted source;
  Exports exporter(program, exports);
  for (auto [entry, prototype, body] : llvm::zip(options.exports, prototypes, bodies)) {
    exporter.write(entry, prototype, body);
    source.stack[entry.name] = Exports::withMargin(program.functions[body].stackBytes);
  }
  for (const auto &[name, bytes] : options.data) {
    exports.put("");
    writeArray(exports, "const uint8_t " + name, SmallVector<uint64_t>(llvm::arrayRefFromStringRef(bytes)),
               8);
  }

  llvm::raw_string_ostream os(source.object);
  os << kCommon << '\n'
     << (target.capabilities.has(Capabilities::Product128) ? kArithmetic64 : kArithmetic32) << '\n'
     << kDerived;
  os << "\n/* ---- Constants. The lowest word of an integer comes first. ---- */\n\n" << tables.str();
  os << "\n/* ---- Functions, each after those that it calls. ---- */\n" << functions.str();
  os << "\n/* ---- What the header declares. ---- */\n" << exports.str();
  return source;
}

} // namespace mlir::pmns
