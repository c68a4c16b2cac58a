// The Python face of the headers in pmns-c.
#include "pmns-c/Check.h"
#include "pmns-c/Compiler.h"

#include "mlir/Bindings/Python/PybindAdaptors.h"

namespace py = pybind11;

static void append(MlirStringRef part, void *text) {
  static_cast<std::string *>(text)->append(part.data, part.length);
}

static std::string disassemble(const std::string &object) {
  std::string text;
  if (!pmnsDisassemble({object.data(), object.size()}, append, &text))
    throw py::value_error(text);
  return text;
}

static std::string describe(MlirAttribute representation) {
  std::string text;
  if (!pmnsDescribe(representation, append, &text))
    throw py::type_error("expected a representation attribute");
  return text;
}

static py::dict emit(const std::vector<MlirOperation> &modules, const std::string &plan) {
  py::dict outputs;
  auto keep = [](MlirStringRef name, MlirStringRef content, void *data) {
    (*static_cast<py::dict *>(data))[py::str(name.data, name.length)] =
        py::bytes(content.data, content.length);
  };
  if (!pmnsEmit(modules.data(), modules.size(), {plan.data(), plan.size()}, keep, &outputs))
    throw std::runtime_error(outputs["error"].cast<std::string>());
  return outputs;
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

PYBIND11_MODULE(_pmns, module) {
  module.def("register_dialects", &pmnsRegister);
  module.def("describe", &describe);
  module.def("disassemble", &disassemble);
  module.def("emit", &emit);
  py::class_<Image>(module, "Image").def(py::init<const std::string &>()).def("look_up", &Image::lookUp);
}
