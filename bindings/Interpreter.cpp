// A datum is an int, a float, a list, None, or a tuple of a kind, its items, a stride and whether they are
// bytes.
#include "pmns-c/Interpreter.h"
#include "Bindings.h"

#include <deque>

static MlirStringRef fromPython(const std::string &text) { return {text.data(), text.size()}; }

namespace {
/// Owns what its data point to.
class Data {
public:
  PmnsDatum add(py::handle value) {
    PmnsDatum datum{};
    datum.kind = PmnsDatumBlank;
    if (py::isinstance<py::int_>(value)) {
      size_t length = 8 * (value.attr("bit_length")().cast<size_t>() / 64 + 1);
      datum.kind = PmnsDatumInteger;
      datum.integer = fromPython(integers.emplace_back(
          value.attr("to_bytes")(length, "little", py::arg("signed") = true).cast<std::string>()));
    } else if (py::isinstance<py::float_>(value)) {
      datum.kind = PmnsDatumReal;
      datum.real = value.cast<double>();
    } else if (py::isinstance<py::tuple>(value)) {
      auto [kind, content, stride, bytes] =
          value.cast<std::tuple<PmnsDatumKind, py::object, uint64_t, bool>>();
      datum = add(content);
      datum.kind = kind;
      datum.stride = stride;
      datum.bytes = bytes;
    } else if (!value.is_none()) {
      std::vector<PmnsDatum> &items = lists.emplace_back();
      for (py::handle item : value.cast<py::list>())
        items.push_back(add(item));
      datum.kind = PmnsDatumList;
      datum.items = items.data();
      datum.count = items.size();
    }
    return datum;
  }

private:
  std::deque<std::string> integers;
  std::deque<std::vector<PmnsDatum>> lists;
};

class Interpreter {
public:
  /// Each method adds the kind, the location and the text of a fault's remarks to `faults`.
  static std::unique_ptr<Interpreter> of(MlirOperation module, unsigned lanes, const std::string &through,
                                         const std::string &target, bool packed, bool proof, uint64_t steps,
                                         py::list faults) {
    PmnsInterpreterSettings settings{lanes, fromPython(through), fromPython(target), packed, proof, steps};
    auto made = std::make_unique<Interpreter>();
    made->context = py::cast(mlirOperationGetLocation(module)).attr("context");
    made->held.reset(pmnsInterpreterCreate(module, &settings, keepRemark, &faults));
    return made->held ? std::move(made) : nullptr;
  }

  py::tuple run(const std::string &function, const py::list &operands, py::list faults) {
    Data data;
    PmnsDatum given = data.add(operands);
    PmnsTally tally{};
    py::tuple lists;
    auto keep = [](const PmnsDatum *results, const PmnsDatum *buffers, void *kept) {
      *static_cast<py::tuple *>(kept) = py::make_tuple(toPython(*results), toPython(*buffers));
    };
    pmnsInterpreterRun(held.get(), fromPython(function), &given, &tally, keep, &lists, keepRemark, &faults);
    return py::make_tuple(lists, tally.steps, tally.checked);
  }

  py::tuple tryOut(const std::string &function, unsigned trials, uint64_t seed, Interpreter *against,
                   py::list faults) {
    PmnsTally tally{};
    pmnsInterpreterTryOut(held.get(), fromPython(function), trials, seed,
                          against ? against->held.get() : nullptr, &tally, keepRemark, &faults);
    return py::make_tuple(tally.calls, tally.skipped, tally.steps, tally.checked, tally.share);
  }

private:
  static void keepRemark(PmnsFaultKind kind, MlirLocation location, MlirStringRef text, void *faults) {
    static_cast<py::list *>(faults)->append(
        py::make_tuple(kind, location, py::bytes(text.data, text.length)));
  }

  static py::object toPython(const PmnsDatum &datum) {
    if (datum.kind == PmnsDatumInteger)
      return py::int_().attr("from_bytes")(py::bytes(datum.integer.data, datum.integer.length), "little",
                                           py::arg("signed") = true);
    if (datum.kind == PmnsDatumReal)
      return py::float_(datum.real);
    if (datum.kind == PmnsDatumBlank)
      return py::none();
    py::list items;
    for (size_t k = 0; k < datum.count; ++k)
      items.append(toPython(datum.items[k]));
    return datum.kind == PmnsDatumList ? py::object(items) : py::make_tuple(datum.kind, items, 0, false);
  }

  /// It must outlive what is held.
  py::object context;
  std::unique_ptr<PmnsInterpreter, decltype(&pmnsInterpreterDestroy)> held{nullptr, pmnsInterpreterDestroy};
};
} // namespace

void bindInterpreter(py::module_ &module) {
  py::enum_<PmnsDatumKind>(module, "DatumKind")
      .value("WORDS", PmnsDatumWords)
      .value("LANES", PmnsDatumLanes)
      .value("BUFFER", PmnsDatumBuffer)
      .value("ALIAS", PmnsDatumAlias);
  py::enum_<PmnsFaultKind>(module, "FaultKind")
      .value("WRONG", PmnsFaultWrong)
      .value("UNDEFINED", PmnsFaultUndefined)
      .value("ENDLESS", PmnsFaultEndless);
  py::class_<Interpreter>(module, "Interpreter")
      .def_static("of", &Interpreter::of)
      .def("run", &Interpreter::run)
      .def("try_out", &Interpreter::tryOut);
}
