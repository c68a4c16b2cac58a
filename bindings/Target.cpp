#include "pmns-c/Target.h"
#include "Bindings.h"
#include "pmns-c/Check.h"

static std::string disassemble(const std::string &object) {
  std::string text;
  if (!pmnsDisassemble({object.data(), object.size()}, append, &text))
    throw py::value_error(text);
  return text;
}

static py::str text(MlirStringRef string) { return {string.data, string.length}; }
static MlirStringRef view(std::string_view string) { return {string.data(), string.size()}; }

static py::list targets() {
  using namespace py::literals;
  py::list rows;
  for (size_t index = 0; index < pmnsTargetCount(); ++index) {
    PmnsTarget row = pmnsTargetGet(index);
    py::set flags;
    for (size_t flag = 0; flag < row.flagCount; ++flag)
      flags.add(text(pmnsTargetGetFlag(index, flag)));
    rows.append(py::dict(
        "name"_a = text(row.name), "architecture"_a = text(row.architecture), "triple"_a = text(row.triple),
        "scalar_name"_a = text(row.scalar), "flags"_a = py::frozenset(flags), "lanes"_a = row.usefulLanes,
        "registers"_a = row.registers, "has_fma"_a = row.fma, "has_multiplier52"_a = row.multiplier52,
        "has_multiplier64"_a = row.multiplier64, "has_two_carry_chains"_a = row.twoCarryChains,
        "has_memory_operands"_a = row.memoryOperands, "is_source"_a = row.source));
  }
  return rows;
}

static py::list platforms() {
  using namespace py::literals;
  py::list rows;
  for (size_t index = 0; index < pmnsPlatformCount(); ++index) {
    PmnsPlatform row = pmnsPlatformGet(index);
    rows.append(py::dict("os"_a = text(row.os), "architecture"_a = text(row.architecture),
                         "best"_a = text(row.best)));
  }
  return rows;
}

/// A name, the function that serves it on each path, and whether to wipe.
using Export = std::tuple<std::string, std::vector<std::string>, bool>;
/// By a relay's name, its two functions and the size of its buffer.
using Relays = std::map<std::string, std::tuple<std::string, std::string, uint64_t>>;

/// By an export's name, how the header declares it, and the names of its parameters.
using Prototypes = std::map<std::string, std::pair<std::string, std::vector<std::string>>>;

static py::dict emit(const std::vector<MlirOperation> &modules, const std::string &architecture,
                     const std::string &prefix, const std::vector<Export> &exports, bool assembly, bool llvm,
                     const std::map<std::string, std::string> &strings, const Relays &joined,
                     const std::string &os, const Prototypes &prototypes) {
  std::vector<std::vector<MlirStringRef>> paths(exports.size()), parameters(exports.size());
  std::vector<PmnsExport> entries;
  for (const auto &[name, functions, wipe] : exports) {
    std::vector<MlirStringRef> &own = paths[entries.size()];
    std::transform(functions.begin(), functions.end(), std::back_inserter(own), view);
    std::vector<MlirStringRef> &names = parameters[entries.size()];
    MlirStringRef prototype = view("");
    if (auto found = prototypes.find(name); found != prototypes.end()) {
      prototype = view(found->second.first);
      std::transform(found->second.second.begin(), found->second.second.end(), std::back_inserter(names),
                     view);
    }
    entries.push_back({view(name), own.data(), own.size(), wipe, prototype, names.data(), names.size()});
  }
  std::vector<PmnsDatum> constants;
  constants.reserve(strings.size());
  for (const auto &[name, bytes] : strings)
    constants.push_back({view(name), view(bytes)});
  std::vector<PmnsRelay> relays;
  for (const auto &[name, relay] : joined) {
    const auto &[first, second, bytes] = relay;
    relays.push_back({view(name), view(first), view(second), bytes});
  }
  PmnsLinkOptions options{view(architecture), view(prefix),  entries.data(),   entries.size(),
                          assembly,           llvm,          constants.data(), constants.size(),
                          relays.data(),      relays.size(), view(os)};

  struct Received {
    py::dict outputs, stack, arrays, placements;
    std::string error;
  } received;
  PmnsEmitCallbacks callbacks{
      [](MlirStringRef kind, MlirStringRef content, void *data) {
        static_cast<Received *>(data)->outputs[text(kind)] = py::bytes(content.data, content.length);
      },
      [](MlirStringRef function, uint64_t bytes, void *data) {
        static_cast<Received *>(data)->stack[text(function)] = bytes;
      },
      [](MlirStringRef function, int64_t start, int64_t end, void *data) {
        py::list runs = static_cast<Received *>(data)->arrays.attr("setdefault")(text(function), py::list());
        runs.append(std::vector{start, end});
      },
      [](size_t module, MlirStringRef name, MlirStringRef symbol, MlirStringRef convention, void *data) {
        static_cast<Received *>(data)->placements[py::make_tuple(module, text(name))] =
            py::make_tuple(text(symbol), text(convention));
      },
      [](MlirStringRef message, void *data) { append(message, &static_cast<Received *>(data)->error); }};
  if (!pmnsEmit(modules.data(), modules.size(), &options, callbacks, &received))
    throw std::runtime_error(received.error);
  received.outputs["stack"] = received.stack;
  received.outputs["arrays"] = received.arrays;
  received.outputs["placements"] = received.placements;
  return received.outputs;
}

static py::bytes archive(const std::string &name, const std::string &object) {
  std::string content;
  if (!pmnsArchive(view(name), view(object), append, &content))
    throw py::value_error(content);
  return content;
}

namespace {
struct Image {
  explicit Image(const std::string &object) {
    std::string problem;
    image.reset(pmnsImageLoad({object.data(), object.size()}, append, &problem));
    if (!image)
      throw std::runtime_error(problem);
  }
  uint64_t lookUp(const std::string &symbol) const {
    return pmnsImageLookUp(image.get(), {symbol.data(), symbol.size()});
  }

  std::unique_ptr<PmnsImage, void (*)(PmnsImage *)> image{nullptr, pmnsImageDestroy};
};
} // namespace

void bindTarget(py::module_ &module) {
  module.def("disassemble", &disassemble);
  module.def("targets", &targets);
  module.def("platforms", &platforms);
  module.def("emit", &emit, py::arg("modules"), py::arg("architecture"), py::arg("prefix"),
             py::arg("exports"), py::arg("asm") = false, py::arg("llvm") = false,
             py::arg("data") = py::dict(), py::arg("relays") = py::dict(), py::arg("os") = "linux",
             py::arg("prototypes") = py::dict());
  module.def("archive", &archive);
  py::class_<Image>(module, "Image").def(py::init<const std::string &>()).def("look_up", &Image::lookUp);
}
