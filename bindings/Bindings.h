// Each header of pmns-c has a file here that gives it a Python face.
#pragma once

#include "mlir/Bindings/Python/PybindAdaptors.h"

namespace py = pybind11;

/// A MlirStringCallback for a std::string.
inline void append(MlirStringRef part, void *text) {
  static_cast<std::string *>(text)->append(part.data, part.length);
}

void bindBounds(py::module_ &module);
void bindCompiler(py::module_ &module);
void bindInterpreter(py::module_ &module);
void bindTarget(py::module_ &module);
void bindTypes(py::module_ &module);
