#include "Bindings.h"

PYBIND11_MODULE(_pmns, module) {
  bindBounds(module);
  bindCompiler(module);
  bindInterpreter(module);
  bindTarget(module);
  bindTypes(module);
}
