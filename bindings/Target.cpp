#include "pmns-c/Target.h"
#include "Bindings.h"
#include "pmns-c/Check.h"

static std::string disassemble(const std::string &object) {
  std::string text;
  if (!pmnsDisassemble({object.data(), object.size()}, append, &text))
    throw py::value_error(text);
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

void bindTarget(py::module_ &module) {
  module.def("disassemble", &disassemble);
  module.def("emit", &emit);
  py::class_<Image>(module, "Image").def(py::init<const std::string &>()).def("look_up", &Image::lookUp);
}
