#include "pmns-c/Types.h"
#include "Bindings.h"

static MlirAttribute makeInteger(MlirContext context, const py::int_ &value) {
  size_t length = value.attr("bit_length")().cast<size_t>() / 8 + 1;
  auto bytes = value.attr("to_bytes")(length, "little", py::arg("signed") = true).cast<std::string>();
  return pmnsIntAttrGet(context, {bytes.data(), bytes.size()});
}

static py::object integerValue(MlirAttribute attribute) {
  std::string bytes;
  if (!pmnsIntAttrInspect(attribute, append, &bytes))
    throw py::type_error("expected a #modarith.int");
  return py::int_().attr("from_bytes")(py::bytes(bytes), "little", py::arg("signed") = true);
}

static MlirAttribute makeIntegers(MlirContext context, const std::vector<py::int_> &values) {
  std::vector<MlirAttribute> entries;
  entries.reserve(values.size());
  for (const py::int_ &value : values)
    entries.push_back(makeInteger(context, value));
  return pmnsIntArrayAttrGet(context, entries.size(), entries.data());
}

static MlirAttribute integerEntries(MlirAttribute attribute) {
  MlirAttribute entries;
  if (!pmnsIntArrayAttrInspect(attribute, &entries))
    throw py::type_error("expected a #modarith.ints");
  return entries;
}

static MlirType makeElement(MlirContext context, const py::int_ &p, unsigned degree, const py::int_ &b) {
  std::string problem;
  MlirType type =
      pmnsElemTypeGet({makeInteger(context, p), degree, makeInteger(context, b)}, append, &problem);
  return mlirTypeIsNull(type) ? throw py::value_error(problem) : type;
}

static py::object fieldOf(MlirType type) {
  PmnsField field;
  if (!pmnsTypeInspectField(type, &field))
    return py::none();
  return py::make_tuple(integerValue(field.p), field.degree, integerValue(field.nonresidue));
}

static MlirType makeSecret(MlirContext context, unsigned width) {
  std::string problem;
  MlirType type = pmnsSecretTypeGet(context, width, append, &problem);
  return mlirTypeIsNull(type) ? throw py::value_error(problem) : type;
}

static py::object placeOf(MlirLocation location) {
  MlirStringRef file;
  unsigned line = 0, column = 0;
  if (!pmnsLocationInspect(location, &file, &line, &column))
    return py::none();
  return py::make_tuple(py::bytes(file.data, file.length), line, column);
}

static py::object orNone(MlirAttribute attribute) {
  return mlirAttributeIsNull(attribute) ? py::none() : py::cast(attribute);
}

void bindTypes(py::module_ &module) {
  module.def("id_of_type", [](MlirContext context, const std::string &name) {
    return pmnsTypeIDOfType(context, {name.data(), name.size()});
  });
  module.def("id_of_attribute", [](MlirContext context, const std::string &name) {
    return pmnsTypeIDOfAttribute(context, {name.data(), name.size()});
  });
  module.def("integer_attribute", &makeInteger);
  module.def("integer_value", &integerValue);
  module.def("integers_attribute", &makeIntegers);
  module.def("integer_entries", &integerEntries);
  module.def("element_type", &makeElement);
  module.def("field_of", &fieldOf);
  module.def("secret_type", &makeSecret);
  module.def("secret_width", &pmnsSecretTypeGetWidth);
  module.def("pointer_type", [](MlirContext context, const py::object &pointee) {
    return pmnsPointerTypeGet(context, pointee.is_none() ? MlirType{} : pointee.cast<MlirType>());
  });
  module.def("pointee", [](MlirType type) {
    MlirType pointee = pmnsPointerTypeGetPointee(type);
    return mlirTypeIsNull(pointee) ? py::none() : py::cast(pointee);
  });
  module.def("pointer_bound", [](MlirType type) { return orNone(pmnsPointerTypeGetBound(type)); });
  module.def("system_of", [](MlirType type) { return orNone(pmnsTypeGetSystem(type)); });
  module.def("is_encoded", &pmnsTypeIsEncoded);
  module.def("is_wide", &pmnsTypeIsWide);
  module.def("place_of", &placeOf);
}
