#include "pmns-c/Compiler.h"
#include "Bindings.h"

static void keepPass(MlirStringRef name, MlirStringRef text, void *passes) {
  static_cast<py::list *>(passes)->append(
      py::make_tuple(py::str(name.data, name.length), py::str(text.data, text.length)));
}

static py::dict stages(const std::vector<std::string> &dialects, const std::string &target, unsigned lanes,
                       bool packed, bool abreast) {
  std::vector<MlirStringRef> names;
  names.reserve(dialects.size());
  for (const std::string &dialect : dialects)
    names.push_back({dialect.data(), dialect.size()});
  PmnsPipelineChoice choice{names.data(), names.size(), {target.data(), target.size()},
                            lanes,        packed,       abreast};
  py::dict found;
  for (size_t stage = 0; stage < pmnsStageCount(); ++stage) {
    py::list passes;
    if (!pmnsStageListPasses(stage, &choice, keepPass, &passes))
      throw py::value_error("a dialect is no representation");
    MlirStringRef name = pmnsStageGetName(stage);
    found[py::str(name.data, name.length)] = passes;
  }
  return found;
}

static py::list passesOf(MlirPassManager manager) {
  py::list passes;
  pmnsPassManagerListPasses(manager, keepPass, &passes);
  return passes;
}

void bindCompiler(py::module_ &module) {
  module.def("register_dialects", &pmnsRegister);
  module.def("stages", &stages);
  module.def("passes_of", &passesOf);
  module.def("have_same_function", [](MlirOperation first, MlirOperation second, const std::string &name) {
    return pmnsHaveSameFunction(first, second, {name.data(), name.size()});
  });
}
