#include "pmns-c/Bounds.h"
#include "Bindings.h"

static void requireSystem(bool accepted) {
  if (!accepted)
    throw py::type_error("expected a representation attribute");
}

static py::str toPython(MlirStringRef text) { return {text.data, text.length}; }

static std::string describe(MlirAttribute system) {
  std::string text;
  requireSystem(pmnsDescribe(system, append, &text));
  return text;
}

static py::tuple elementLayout(MlirAttribute system, bool packed) {
  int64_t bytes = 0;
  py::list parts;
  auto keep = [](int64_t start, int64_t words, void *data) {
    static_cast<py::list *>(data)->append(py::make_tuple(start, words));
  };
  requireSystem(pmnsElementLayout(system, packed, &bytes, keep, &parts));
  return py::make_tuple(bytes, parts);
}

static py::dict limits(MlirAttribute system) {
  py::dict found;
  auto keep = [](MlirStringRef name, int64_t multiple, MlirStringRef text, void *data) {
    (*static_cast<py::dict *>(data))[toPython(name)] = py::make_tuple(multiple, toPython(text));
  };
  requireSystem(pmnsListLimits(system, keep, &found));
  return found;
}

static void keepBound(MlirValue value, const PmnsBound *bound, void *data) {
  static_cast<py::list *>(data)->append(py::make_tuple(value, bound->system, bound->entries, bound->size,
                                                       bound->isReduced, toPython(bound->text)));
}

static py::list proveBounds(MlirOperation function) {
  py::list found;
  std::string problem;
  if (!pmnsProveBounds(function, keepBound, &found, append, &problem))
    throw py::value_error(problem);
  return found;
}

static py::object inferBound(MlirValue value, const std::vector<MlirAttribute> &operands) {
  py::list found;
  std::string problem;
  if (!pmnsInferBound(value, operands.size(), operands.data(), keepBound, &found, append, &problem))
    throw py::value_error(problem);
  return found[0];
}

static std::string listRoutines(MlirModule module, bool packed) {
  std::string text;
  if (!pmnsListRoutines(module, packed, append, &text))
    throw py::value_error("the bounds of the module do not hold");
  return text;
}

void bindBounds(py::module_ &module) {
  module.def("describe", &describe);
  module.def("element_layout", &elementLayout);
  module.def("limits", &limits);
  module.def("prove_bounds", &proveBounds);
  module.def("infer_bound", &inferBound);
  module.def("list_routines", &listRoutines);
  module.def("is_product", [](MlirOperation op) { return pmnsOperationGetUse(op) == PmnsUseFactor; });
  module.def("is_exit", [](MlirOperation op) { return pmnsOperationGetUse(op) == PmnsUseExit; });
}
