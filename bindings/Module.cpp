#include "Bindings.h"
#include "pmns-c/Compiler.h"

static std::string describe(MlirAttribute representation) {
  std::string text;
  if (!pmnsDescribe(representation, append, &text))
    throw py::type_error("expected a representation attribute");
  return text;
}

PYBIND11_MODULE(_pmns, module) {
  module.def("register_dialects", &pmnsRegister);
  module.def("describe", &describe);
  bindTarget(module);
  bindTypes(module);
}
