"""The manifest: all that the header, the crate, the loader and the checks know of an object.

The format stays 1 as keys are added. So a new key has a default, which is what older manifests mean.
"""

import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, Self, TypeVar, cast

from msgspec.structs import replace

from pmns.abi import data
from pmns.abi.routines import ModuleEntry
from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.fields import binomial, signed_nonresidue
from pmns.base.numbers import abridge
from pmns.base.reference import ReferenceField
from pmns.base.schema import Big, Record
from pmns.base.textfile import printable
from pmns.curves.curve import Curve, Form
from pmns.curves.pairings import Family, Pairing, TwistKind
from pmns.formula.model import Op, Step, evaluate
from pmns.ir.targets import BY_NAME, COX_ROWER
from pmns.representations import recorded

FORMAT = 1
MAX_MANIFEST_BYTES = 1 << 26

Kind = Literal["element", "bytes", "buffer", "size", "mask", "vector", "elements", "space"]
Opaque = Literal["fe", "sc", "ge"]
"""The C type of an element of the field, of an integer modulo the order, and of a point."""
FieldType = Literal["fe", "sc"]
Returns = Literal["void", "int", "size_t"]
OperatingSystem = Literal["linux", "macos", "windows"]
Value = TypeVar("Value")

ON_ARRAYS = ("vec", "ntt", "msm", "array_kernel")
"""The groups of functions that take whole arrays, and have no form for one value or for eight."""
TYPES = ("fe", "x8_fe", "sc", "x8_sc", "ge")
ROOT_FLAGS = {"fe": "--primitive-root", "sc": "--scalar-primitive-root"}
"""What gives the `primitive_root` of each word form."""
_SUBJECT = "the manifest"


class ParameterEntry(Record, kw_only=True):
    """A `function.Parameter`, which describes these keys."""

    name: str
    kind: Kind
    size: int | str
    output: bool
    holds: str | None = None
    item_bytes: int | None = None
    shared: bool | None = None
    type: Opaque = "fe"
    apart: bool | None = None
    length: str | None = None
    member: tuple[str, ...] | None = None

    @property
    def is_table(self) -> bool:
        """Whether it is `size` elements that `pow_prepare` fills."""
        return self.kind == "element" and self.size != 0


class FunctionEntry(Record, kw_only=True):
    prototype: str
    group: str
    lanes: int
    doc: str
    returns: Returns
    parameters: list[ParameterEntry]
    wipes_stack: bool
    stack_bytes: int
    variable_time: bool | None = None
    """None if it was not analysed."""
    eight_of: str | None = None
    batch_of: str | None = None
    vec_of: str | None = None
    """The function that this one repeats on eight lanes, for each item of its arrays, or over an N_vec."""

    @property
    def is_verdict(self) -> bool:
        """Whether it gives one answer for all the items of its arrays, as `pairing_check` does."""
        takes_items = any(parameter.item_bytes for parameter in self.parameters)
        return self.returns == "int" and takes_items and self.group not in ON_ARRAYS


class FormulaEntry(Record, kw_only=True):
    steps: list[tuple[str, list[int], Big]]
    """The op, the operands and the value of each `formula.Step`."""
    results: list[int]

    def evaluate(self, inputs: Sequence[Value], constant: Callable[[Any], Value]) -> list[Value]:
        steps = [Step(cast(Op, op), tuple(operands), int(value), 0, 0) for op, operands, value in self.steps]
        return evaluate(steps, self.results, inputs, constant)


class CurveEntry(Record, kw_only=True):
    name: str
    form: Form
    a: Big
    b: Big | None = None
    d: Big | None = None
    """An Edwards curve has d, and any other has b."""
    order: Big
    cofactor: Big
    generator: tuple[Big, Big] | None
    encoding: str
    rfc7748: str | None

    @classmethod
    def of(cls, curve: Curve) -> Self:
        return cls(
            name=curve.name,
            form=curve.form,
            **{key: Big(value) for key, value in curve.constants.items()},
            order=Big(curve.order),
            cofactor=Big(curve.cofactor),
            generator=curve.generator and (Big(curve.generator[0]), Big(curve.generator[1])),
            encoding=curve.encoding,
            rfc7748=curve.rfc7748,
        )

    def over(self, p: int) -> Curve:
        return Curve(
            name=self.name,
            form=self.form,
            p=int(p),
            a=int(self.a),
            b=int((self.d if self.form == "edwards" else self.b) or 0),
            order=int(self.order),
            cofactor=int(self.cofactor),
            generator=self.generator and (int(self.generator[0]), int(self.generator[1])),
            encoding=cast(Any, self.encoding),
            rfc7748=cast(Any, self.rfc7748),
        )


class G2Entry(Record, kw_only=True):
    """The twist y^2 = x^3 + b over GF(p^2). An element c0 + c1 u is the pair of its coefficients."""

    b: tuple[Big, Big]
    cofactor: Big
    generator: tuple[tuple[Big, Big], tuple[Big, Big]]
    encoding: str


class PairingEntry(Record, kw_only=True):
    """Its tower has u^2 = beta, v^3 = xi and w^2 = v."""

    family: Family
    seed: Big
    beta: Big
    xi: tuple[Big, Big]
    twist: TwistKind
    power: int
    """What the functions give is the optimal ate pairing to this power."""
    g2: G2Entry

    @classmethod
    def of(cls, pairing: Pairing) -> Self:
        def pair(coefficients: tuple[int, int]) -> tuple[Big, Big]:
            return Big(coefficients[0]), Big(coefficients[1])

        g2, p = pairing.g2, pairing.curve.p
        assert g2.generator_coefficients is not None
        x, y = map(pair, g2.generator_coefficients)
        return cls(
            family=pairing.family,
            seed=Big(pairing.seed),
            beta=Big(pairing.field.nonresidue % p - p),
            xi=pair(pairing.xi),
            twist=pairing.twist,
            power=3 if pairing.family == "bls12" else 1,
            g2=G2Entry(
                b=pair(g2.b_coefficients), cofactor=Big(g2.cofactor), generator=(x, y), encoding=g2.encoding
            ),
        )


class NttEntry(Record, kw_only=True):
    generator: Big
    """The root of unity of order n is this to the (p - 1)/n."""
    largest: int
    """The count of a cyclic transform. A negacyclic one can have half as many."""


class WordFormEntry(Record, kw_only=True):
    """A field that the Rust crate holds as `abi/words.py` says."""

    type: FieldType
    """The C type of the same field."""
    prefix: str
    """Of the names of its functions."""
    primitive_root: Big | None


class VariantEntry(Record, kw_only=True):
    parameters: dict[str, Any]
    """The number system, which only `representations` can read."""
    instructions: str
    lanes: int
    packed: bool
    modelled_cycles: float
    kernels: dict[str, Any]
    description: list[str] = []  # noqa: RUF012
    """The number system in words, line by line."""
    other_fields: list[dict[str, Any]] = []  # noqa: RUF012
    """Like `parameters`, for each other field that the kernels work in."""


class AbreastEntry(Record, kw_only=True):
    """The variant that runs the independent products of one input together: a lane each, or packed."""

    parameters: dict[str, Any]
    lanes: int
    packed: bool = False
    description: list[str] = []  # noqa: RUF012
    functions: list[str] = []  # noqa: RUF012
    """Those that it serves."""
    other_fields: list[dict[str, Any]] = []  # noqa: RUF012


class VecEntry(Record, kw_only=True):
    """The variant that holds an N_vec."""

    parameters: dict[str, Any]
    lanes: int
    packed: bool = False
    element_bytes: int
    description: list[str] = []  # noqa: RUF012
    other_fields: list[dict[str, Any]] = []  # noqa: RUF012


class PathEntry(Record, kw_only=True):
    target: str
    x1: VariantEntry
    x8: VariantEntry
    abreast: AbreastEntry | None
    vec: VecEntry | None = None
    """None if it is `x8`, or there is no N_vec."""

    def serving(self, lanes: int) -> VariantEntry:
        return self.x8 if lanes == 8 else self.x1

    @property
    def variants(self) -> dict[str, VariantEntry | AbreastEntry | VecEntry]:
        """By their keys."""
        further: dict[str, AbreastEntry | VecEntry | None] = {"abreast": self.abreast, "vec": self.vec}
        return {"x1": self.x1, "x8": self.x8, **{key: each for key, each in further.items() if each}}


class Options(Record, kw_only=True):
    repr: str
    target: str
    pinned: bool
    floating_point: bool
    pipelines: dict[str, Any] | None
    features: list[str] = []  # noqa: RUF012
    os: OperatingSystem = "linux"
    only: list[str] | None = None
    """With `--only`, every function that was built."""


class Sizes(Record, kw_only=True):
    bytes: int
    pow_table: int | None = None
    scalar_bytes: int | None = None
    compressed_bytes: int | None = None
    g2_bytes: int | None = None
    g2_compressed_bytes: int | None = None
    gt_bytes: int | None = None
    random_bytes: int | None = None
    nonce_bytes: int | None = None
    fe: int
    x8_fe: int
    sc: int | None = None
    x8_sc: int | None = None
    ge: int | None = None

    def element(self, lanes: int, type: Opaque = "fe") -> int:
        """The bytes of the C type that holds one value, or eight."""
        return self.types[f"x8_{type}" if lanes == 8 else type]

    def encoding(self, type: Opaque) -> int:
        """The bytes that encode one value of a C type."""
        return {"fe": self.bytes, "sc": self.scalar_bytes or 0, "ge": 2 * self.bytes}[type]

    @property
    def types(self) -> dict[str, int]:
        """The bytes of each opaque type, by its name without the prefix."""
        return {key: size for key in TYPES if (size := getattr(self, key)) is not None}

    @property
    def lengths(self) -> dict[str, int]:
        """Those that the header and the crate define as constants."""
        return {key: size for key, size in schema.to_json(self).items() if key not in TYPES}


class _Heading(Record):
    format: int
    target: str | None = None
    """Only a circuit's manifest has it here."""


class Manifest(Record, kw_only=True):
    format: int
    pmns: str
    name: str
    object_sha256: str | None = None
    command: list[str] | None
    p: Big
    degree: int
    nonresidue: Big | None
    powers: dict[str, Any] | None
    curve: CurveEntry | None
    pairing: PairingEntry | None = None
    ntt: NttEntry | None = None
    word_forms: list[WordFormEntry] | None = None
    options: Options
    tuning: dict[str, Any] | None
    sizes: Sizes
    paths: list[PathEntry]
    kernel_names: list[str] = []  # noqa: RUF012
    """The formulas and kernels that it has in any form. Without `--only`, each is among the functions."""
    formulas: dict[str, FormulaEntry]
    programs: dict[str, str] | None = None
    """The `Listing.meaning` of each kernel that came from an `.mlir` file."""
    functions: dict[str, FunctionEntry]
    """By their names without the prefix."""
    frame_arrays: dict[str, list[tuple[int, int]]] | None = None
    modules: list[ModuleEntry] | None = None

    @classmethod
    def from_json(cls, record: object) -> Self:
        """An InputError names the first key that is missing or of another type."""
        heading = schema.from_json(record, _Heading, _SUBJECT)
        if heading.format != FORMAT:
            raise InputError(f"this pmns reads manifests of format {FORMAT}, not {abridge(heading.format)}")
        if heading.target == COX_ROWER:
            raise InputError("this is a circuit, and no object: run its testbench, or call `Build.simulate`")
        manifest = schema.from_json(record, cls, _SUBJECT)
        for place in manifest._gaps():
            raise schema.lacks(_SUBJECT, place)
        for index, path in enumerate(manifest.paths):
            for key, variant in path.variants.items():
                recorded.require_keys(variant.parameters, _SUBJECT, f"paths[{index}].{key}.parameters")
                for number, other in enumerate(variant.other_fields):
                    recorded.require_keys(other, _SUBJECT, f"paths[{index}].{key}.other_fields[{number}]")
        manifest._relate_by_name()
        return manifest

    def _gaps(self) -> Iterator[str]:
        """The absent keys that are optional only for some kinds of object or parameter."""
        lengths = ["scalar_bytes", "compressed_bytes"] * bool(self.curve) + ["pow_table"] * (self.degree > 1)
        lengths += ["g2_bytes", "g2_compressed_bytes", "gt_bytes"] * bool(self.pairing)
        lengths += ["sc", "x8_sc", "ge"] * ("group" in self.options.features)
        lengths += ["nonce_bytes"] * ("ecdsa" in self.options.features)
        yield from (f"sizes.{key}" for key in lengths if getattr(self.sizes, key) is None)
        if (self.pairing or {*self.options.features} - {"ntt"}) and not self.curve:
            yield "curve"
        if self.group("ntt") and not self.ntt:
            yield "ntt"
        if self.curve and getattr(self.curve, key := "d" if self.curve.form == "edwards" else "b") is None:
            yield f"curve.{key}"
        for name, entry in self.functions.items():
            for index, parameter in enumerate(entry.parameters):
                if parameter.kind == "bytes" and parameter.holds is None:
                    yield f"functions.{name}.parameters[{index}].holds"
                if parameter.type not in self.sizes.types:
                    yield f"sizes.{parameter.type}"

    def _relate_by_name(self) -> None:
        """In a manifest of 0.1.0, only the names say which function another repeats."""
        for name, entry in self.functions.items():
            if entry.lanes == 8 and entry.eight_of is None and entry.group != "lanes":
                entry.eight_of = name.removeprefix("x8_")
            if (
                entry.batch_of is None
                and entry.group not in ON_ARRAYS
                and not entry.is_verdict
                and any(p.item_bytes for p in entry.parameters)
            ):
                entry.batch_of = name.rpartition("_")[0]

    def on_lanes(self, lanes: int) -> dict[str, str]:
        """The functions for one lane or for eight, each by the name of its form for one."""
        own = {name: each for name, each in self.functions.items() if each.group not in ("lanes", *ON_ARRAYS)}
        return {each.eight_of or name: name for name, each in own.items() if each.lanes == lanes}

    def batch_form(self, function: str) -> str | None:
        """The function that takes an array in place of each parameter of this one."""
        for name, entry in self.functions.items():
            if entry.batch_of == function and not any(each.shared for each in entry.parameters):
                return name
        return None

    def vec_form(self, function: str) -> str | None:
        """The function that repeats this one over an N_vec."""
        return next((name for name, entry in self.functions.items() if entry.vec_of == function), None)

    def signature(self, function: str) -> list[ParameterEntry] | None:
        """The parameters of a function for one input, even if the object has only its other forms."""
        for name, entry in self.functions.items():
            if function in (name, entry.eight_of):
                return entry.parameters
        if form := self.vec_form(function):
            *operands, _ = self.functions[form].parameters
            return [replace(each, kind="element") if each.kind == "vector" else each for each in operands]
        return None

    def has_vec(self, name: str) -> bool:
        """Whether `N_vec_<name>` is the built-in function, which a kernel may have displaced."""
        entry = self.functions.get(f"vec_{name}")
        return entry is not None and entry.group == "vec" and not self.is_users(f"vec_{name}")

    def is_users(self, name: str) -> bool:
        """Whether this names a formula or a kernel, or a function that comes from one."""
        entry = self.functions.get(name)
        if entry and entry.vec_of:
            return self.is_users(entry.vec_of)
        return entry.group.endswith("kernel") if entry else name in self.kernel_names

    @property
    def is_source(self) -> bool:
        """Whether its code is C."""
        return any(path.target in BY_NAME and BY_NAME[path.target].is_source for path in self.paths)

    @property
    def code_file(self) -> str:
        """The name of the file that holds the code."""
        if self.is_source:
            return f"{self.name}.c"
        return f"{self.name}.obj" if self.options.os == "windows" else f"{self.name}.o"

    @property
    def data(self) -> dict[str, bytes]:
        """The constants that the object exports, by their names without the prefix."""
        return data.of(self.curve.over(self.p)) if self.curve and "group" in self.options.features else {}

    @property
    def polynomial(self) -> str:
        """The one that defines an extension."""
        return binomial(self.degree, signed_nonresidue(self.p, self.nonresidue or 0))

    def modulus(self, type: Opaque) -> int:
        """The prime of the field that has this C type."""
        return int(self.curve.order if self.curve and type == "sc" else self.p)

    def reference_field(self) -> ReferenceField:
        return ReferenceField(int(self.p), self.degree, int(self.nonresidue or 0))

    def group(self, group: str) -> dict[str, FunctionEntry]:
        return {name: entry for name, entry in self.functions.items() if entry.group == group}

    @property
    def command_line(self) -> str | None:
        """The command, for a shell, on one line."""
        return None if self.command is None else shlex.join(map(printable, self.command))
