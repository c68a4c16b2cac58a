"""Calls the functions of N_vec on lists of Python values, in buffers that end at an unmapped page."""

import ctypes

from harness import fenced


class Vectors:
    def __init__(self, library):
        self.library, self.field = library, library._manifest.reference_field()
        self.p, self.degree = self.field.p, library.manifest["degree"]
        self.size = library.manifest["sizes"]["bytes"]

    def __getattr__(self, name):
        return self.library[f"vec_{name}"]

    def blank(self, count):
        """All bits set are no element, and in doubles no number."""
        return fenced(b"\xff" * self.bytes(count))

    def encode(self, values):
        parts = values if self.degree == 1 else [part for value in values for part in value]
        return b"".join(part.to_bytes(self.size // self.degree, "big") for part in parts)

    def put(self, values):
        vector = self.blank(len(values))
        assert self.from_bytes(vector, fenced(self.encode(values)), len(values)) == 0
        return vector

    def get(self, vector, count):
        out, width = fenced(bytes(count * self.size)), self.size // self.degree
        self.to_bytes(out, vector, count)
        raw = out.raw
        parts = [int.from_bytes(raw[at : at + width], "big") for at in range(0, len(raw), width)]
        return parts if self.degree == 1 else list(zip(*[iter(parts)] * self.degree, strict=True))

    def apply(self, name, *operands):
        count = len(operands[0])
        getattr(self, name)(result := self.blank(count), *map(self.put, operands), count)
        return self.get(result, count)

    def singles(self, values):
        """A row of N_fe."""
        return fenced(b"".join(self.library.element(value).raw for value in values))

    def from_singles(self, row):
        size = self.library.manifest["sizes"]["fe"]
        each = (ctypes.create_string_buffer(row.raw[at : at + size], size) for at in range(0, len(row), size))
        found = [tuple(self.library.coefficients(element)) for element in each]
        return [value[0] for value in found] if self.degree == 1 else found
