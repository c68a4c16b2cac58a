"""What the user asked for, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pmns import curves, representations
from pmns.abi.manifest import ROOT_FLAGS
from pmns.base.errors import InputError
from pmns.base.fields import Field
from pmns.base.inputs import Input, of_files, of_specs
from pmns.base.numbers import abridge, parse_coefficients, parse_residue, require_prime
from pmns.base.textfile import quote
from pmns.compiler import holders, names, sources, stated, word_forms
from pmns.compiler.stated import Stated
from pmns.compiler.steps import Given, Pipeline
from pmns.compiler.transforms import Transforms
from pmns.compiler.tuning_record import Tuning
from pmns.compiler.vetting import vetted
from pmns.compiler.word_forms import WordForm
from pmns.curves.pairings import Pairing, pairing_of
from pmns.ir import listings, platforms, targets
from pmns.ir.listings import Listing
from pmns.library import power_plans
from pmns.representations import binomials, files
from pmns.representations.rns import RNS
from pmns.representations.system import System
from pmns.trace import Kernel

REPRESENTATIONS = ("auto", *representations.NAMES)
EXTRAS = ("so", "asm", "llvm", "mlir", "rust")
FEATURES = ("group", "ecdsa", "pairing", "msm", "ntt")
"""The families of functions that `--with` adds."""

File = str | PathLike[str]
Constant = int | str | Sequence[int]
"""A number, the text of `--const`, or the coefficients of an element of GF(p^m) from the lowest degree."""


class Origin(NamedTuple):
    """The arguments that named files or shaped the formulas. Files are known by their last component."""

    formulas: tuple[str, ...] = ()
    curve: str | None = None
    params: str | None = None
    constants: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Each by its coefficients."""
    inputs: tuple[str, ...] | None = None
    outputs: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Request:
    name: str
    p: int
    curve: curves.Curve | None
    kernels: tuple[Kernel, ...]
    notes: tuple[str, ...]
    """What was inferred from the formula files."""
    representation: str
    target: str
    pinned: System | None
    floating_point: bool
    extras: tuple[str, ...]
    random_bits: int = 0
    """For each coefficient, in `N_randomize`; 0 leaves that function out."""
    only: frozenset[str] | None = None
    """If not None, the names of the only functions to build."""
    degree: int = 1
    nonresidue: int = 0
    """The field is GF(p)[X]/(X^degree - nonresidue), or GF(p) with 1 and 0."""
    pow_method: str = "auto"
    pipeline: Pipeline | None = None
    """If not None, what takes the place of each variant's `plan`."""
    other_fields: tuple[tuple[Field, str], ...] = ()
    """Those that the kernels or the features work in besides, each with its value of `--repr`."""
    features: tuple[str, ...] = ()
    """Those of FEATURES that were asked for or are needed, in its order."""
    word_forms: tuple[WordForm, ...] = ()
    """The fields of its Rust crate, if it has one."""
    transforms: Transforms | None = None
    """If `features` has ntt."""
    array_kernels: tuple[Kernel, ...] = ()
    """Those that take arrays. They are not among `kernels`, and have no say in the choice of systems."""
    stated: Stated | None = None
    """The systems of its `.mlir` files, if it takes them. `pinned` is then the first."""
    os: str = platforms.HOST
    one_system: bool = False
    """Whether its Rust crate is only for `os`."""
    architecture: str | None = None
    """What the target auto stands for, if not this machine's."""
    tuning: Tuning | None = None
    origin: Origin = Origin()  # noqa: RUF009
    read: tuple[Input, ...] = ()
    """The files that it was made from."""
    warnings: tuple[str, ...] = ()
    """For whoever writes its files."""

    @property
    def field(self) -> Field:
        return Field(self.p, self.degree, self.nonresidue)

    @property
    def _own_representation(self) -> str:
        """A value of `--repr` that holds the field as the request's systems do."""
        given = [self.pinned] if self.pinned else self.tuning.systems.values() if self.tuning else []
        return next((each.representation for each in given), self.representation)

    @property
    def holder(self) -> Field:
        """The field of its number systems: its own, or that of its coefficients."""
        return holders.holder(self.field, self._own_representation)

    @property
    def is_split(self) -> bool:
        return self.holder != self.field

    @property
    def other_holders(self) -> tuple[tuple[Field, str], ...]:
        """The other fields that need a number system, each with its value of `--repr`."""
        return holders.of_others(self.field, self._own_representation, self.other_fields)

    @property
    def all_kernels(self) -> tuple[Kernel, ...]:
        return *self.kernels, *self.array_kernels

    @property
    def paths(self) -> list[targets.Target]:
        return platforms.paths(self.target, self.os, self.architecture)

    @property
    def is_source(self) -> bool:
        """Whether it is for C, and no object."""
        return self.paths[0].is_source

    @property
    def scalars(self) -> Field | None:
        """The integers modulo the curve's order, if their functions were asked for."""
        return self.curve.scalars if self.curve and "group" in self.features else None

    @property
    def pairing(self) -> Pairing | None:
        """The curve's pairing, if its functions were asked for."""
        return pairing_of(self.curve) if self.curve and "pairing" in self.features else None


def require_choice(flag: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{flag} must be one of {', '.join(choices)}, not {quote(value)}")


def _prime(
    field: int | str | None, curve: curves.Curve | None, first: Listing | None, params: File | System | None
) -> tuple[int, str]:
    """Also what gave it."""
    if field is not None and curve is None:
        return prime_of(field), "--field"
    if field is None:
        if curve:
            return curve.p, "--curve"
        if first:
            return first.field.p, first.place
        if params is not None:
            return (files.load(params) if isinstance(params, str | PathLike) else params).p, "--params"
    raise InputError("give either --field or --curve")


def prime_of(field: int | str) -> int:
    if isinstance(field, str):
        return curves.parse_modulus(field)
    if not hasattr(field, "__index__"):
        raise InputError(f"the field must be an int or a string, not {type(field).__name__}")
    require_prime(int(field), "the modulus")
    return int(field)


def _require_allowed(system: System, place: object, representation: str, floating_point: bool) -> None:
    if representation not in ("auto", system.representation):
        raise InputError(f"{place}: the set is for --repr {system.representation}, not {representation}")
    if system.uses_doubles and not floating_point:
        raise InputError(f"{place}: the set works in doubles, which --no-float forbids")


def _pinned(params: File | System, p: int, representation: str, floating_point: bool) -> System:
    if isinstance(params, str | PathLike):
        system, place = files.load(params, p), str(params)
    elif params.p == p:
        system, place = params, "params"
    else:
        raise InputError(f"params: the set is for p = {abridge(params.p)}, not {abridge(p)}")
    _require_allowed(system, place, representation, floating_point)
    return system


def _with_tuning(request: Request, path: Path) -> Request:
    """The request, with the choices of an earlier manifest, which must suit it."""
    if request.pinned:
        raise InputError("--tuned and --params both give the parameters: use one")
    tuning = Tuning.read(path, request.p)
    have, want = (list(dict.fromkeys(t for t, _ in tuning.systems)), [t.name for t in request.paths])
    if have != want:
        raise InputError(f"{path}: it was tuned for {quote(', '.join(have))}, not {', '.join(want)}")
    tuned = replace(request, tuning=tuning)
    for system in tuning.systems.values():
        _require_allowed(system, path, request.representation, request.floating_point)
        if system.field != tuned.holder or tuning.extension != (request.degree, request.nonresidue):
            raise InputError(f"{path}: it was tuned for another --degree or --nonresidue")
        if system.random_bits != request.random_bits:
            raise InputError(f"{path}: it was tuned for another --randomize")
    # The new manifest records the same tuning.
    manifest = Input(path.absolute(), renewed_as=f"{request.name}.json")
    return replace(tuned, read=(*request.read, manifest))


def _features(wanted: Sequence[str], curve: curves.Curve | None) -> tuple[str, ...]:
    for feature in wanted:
        if feature not in FEATURES:
            raise InputError(f"--with cannot add {quote(str(feature))}: it takes {', '.join(FEATURES)}")
    if curve is None:
        for feature in (each for each in wanted if each != "ntt"):
            example = "BLS12-381" if "pairing" in wanted else "P-256"
            raise InputError(f"--with {feature} needs --curve, such as --curve {example}")
        return ("ntt",) * bool(wanted)
    if "pairing" in wanted:
        pairing_of(curve)  # Refuses a curve of another family.
    if "ecdsa" in wanted:
        if curve.form != "weierstrass":
            raise InputError(
                f"--with ecdsa needs a Weierstrass curve, but {quote(curve.name)} is in "
                f"{curve.form.capitalize()} form"
            )
        if curve.generator is None:
            raise InputError(f"--with ecdsa needs a generator, and {quote(curve.name)} has none")
        wanted = [*wanted, "group"]
    return tuple(feature for feature in FEATURES if feature in wanted)


def _curve_argument(spec: str, curve: curves.Curve) -> str:
    return curves.without_directory(spec) if curves.file_of(spec) else curve.name


def _random_bits(wanted: int, representation: str, pinned: System | None) -> int:
    if pinned:
        held = pinned.random_bits
        if wanted not in (0, held):
            raise InputError(f"--randomize {wanted} needs a pinned PMNS set with that many random_bits")
        return held
    if wanted and (representation != "pmns" or not 1 <= wanted <= 8):
        raise InputError("--randomize takes 1 to 8 bits, and needs --repr pmns")
    return wanted


def extension_of(
    p: int, degree: int | None, nonresidue: int | str | None, representation: str, pinned: System | None
) -> tuple[int, int]:
    """The degree and the nonresidue, checked. A pinned set supplies what the flags leave out."""
    b = parse_residue(nonresidue, p, "--nonresidue") if isinstance(nonresidue, str) else nonresidue
    if pinned and pinned.takes_extensions:
        if degree not in (None, pinned.degree) or (b is not None and b % p != pinned.nonresidue):
            raise InputError(f"--params is for --degree {pinned.degree} and --nonresidue {pinned.nonresidue}")
        return pinned.degree, pinned.nonresidue
    if degree is None or degree == 1:
        if b is not None:
            raise InputError("--nonresidue needs a --degree of 2 or more")
        return 1, 0
    b = binomials.nonresidue(p, degree, b)
    holders.require_degree(degree, pinned.representation if pinned else representation)
    return degree, b


def _constant(value: Constant, field: Field, what: str) -> tuple[int, ...]:
    if isinstance(value, str):
        return tuple(parse_coefficients(value, field.p, field.degree, what))
    parts: Sequence[Any] = value if isinstance(value, Sequence) else [value]
    if not (0 < len(parts) <= field.degree and all(hasattr(part, "__index__") for part in parts)):
        several = f", or a list of up to {field.degree}" * (field.degree > 1)
        raise InputError(f"{what} must be a string or an int{several}")
    return tuple(int(part) % field.p for part in parts)


def _other_fields(
    kernels: Sequence[Kernel], built_in: set[Field], wanted: Mapping[Field, str], taken: Stated | None
) -> tuple[tuple[Field, str], ...]:
    used = sorted(built_in.union(*(kernel.other_fields for kernel in kernels)))
    for field, representation in wanted.items():
        if field not in used:
            named = field if isinstance(field, Field) else f"{type(field).__name__}, which is no Field"
            raise InputError(f"other_fields: beside the field being compiled, no kernel works in {named}")
        require_choice("other_fields: a representation", representation, REPRESENTATIONS)
        if representation != "auto":
            representations.named(representation).require_prime(field.p)
            if field.degree == 1 and representations.named(representation).takes_extensions:
                raise InputError(f"other_fields: {representation} cannot hold {field}")
    held = {field: system.representation for field in used if taken and (system := taken.other(field))}
    return tuple((field, held.get(field) or wanted.get(field, "auto")) for field in used)


def _require_portable(target: str, os: str | None, emit: Sequence[str], tune: bool) -> None:
    """A target that writes C knows no system and no instruction."""
    if os is not None:
        raise InputError(f"--target {target} writes C for every system: leave out --os")
    for extra in (each for each in ("so", "asm", "llvm") if each in emit):
        raise InputError(f"--emit {extra} needs machine code, and --target {target} writes C: compile that")
    if tune:
        raise InputError(f"--tune times machine code, and --target {target} writes C: leave one out")


def refuse_for_circuit(options: Mapping[str, object]) -> None:
    for flag in (flag for flag, given in options.items() if given):
        raise InputError(f"--target {targets.COX_ROWER} writes one formula as Verilog: leave out {flag}")


def _os(wanted: str | None, emit: Sequence[str]) -> str:
    os = platforms.HOST if wanted is None else wanted
    require_choice("--os", os, platforms.NAMES)
    if "so" in emit and os != "linux":
        raise InputError(f"--emit so makes a library for Linux: for --os {os}, link the object yourself")
    return os


def make_request(
    formulas: Sequence[File] = (),
    *,
    field: int | str | None = None,
    curve: str | None = None,
    kernels: Sequence[Kernel] = (),
    name: str | None = None,
    representation: str | None = None,
    target: str = "auto",
    constants: Mapping[str, Constant] | None = None,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    params: File | System | None = None,
    floating_point: bool = True,
    emit: Sequence[str] = (),
    randomize: int = 0,
    degree: int | None = None,
    nonresidue: int | str | None = None,
    pow_method: str = "auto",
    pipeline: Pipeline | Given | None = None,
    tune: bool = False,
    tuned: File | None = None,
    other_fields: Mapping[Field, str] | None = None,
    features: Sequence[str] = (),
    primitive_root: int | str | None = None,
    scalar_primitive_root: int | str | None = None,
    os: str | None = None,
) -> Request:
    """`tune` says that the caller will time the candidates."""
    flagged, representation = representation, "auto" if representation is None else representation
    require_choice("--repr", representation, REPRESENTATIONS)
    require_choice("--target", target, (*targets.NAMES, targets.COX_ROWER))
    for extra in emit:
        require_choice("--emit", extra, EXTRAS)
    one_system = os is not None or target == "native"
    if target in targets.BY_NAME and targets.BY_NAME[target].is_source:
        _require_portable(target, os, emit, tune)
        os = "linux"  # The default of a manifest, so that every host writes the same.
    if is_circuit := target == targets.COX_ROWER:
        refuse_for_circuit(
            {
                "--os": os,
                "--with": features,
                "--randomize": randomize,
                "--pipeline": pipeline,
                "--tune": tune,
                "--tuned": tuned,
                "other_fields": other_fields,
                ROOT_FLAGS["fe"]: primitive_root,
                ROOT_FLAGS["sc"]: scalar_primitive_root,
                **{f"--emit {each}": each != "mlir" for each in emit},
            }
        )
        os = "linux"
    os = _os(os, emit)
    served = targets.TARGETS if is_circuit else platforms.paths(target, os)
    loaded = None if curve is None else curves.load(curve)
    paths = [*map(Path, formulas)]
    listed = {path: listings.read(path) for path in paths if listings.is_listing(path)}
    first = next(iter(listed.values()), None)
    p, source = _prime(field, loaded, first, params)
    stated.require_field([*listed.values()], p, source, degree, nonresidue)
    if first and first.field.degree > 1:
        degree, nonresidue = first.field.degree, first.field.nonresidue
    added = _features(features, loaded)
    if representation != "auto":
        representations.named(representation).require_prime(p)
    given = None if params is None else _pinned(params, p, representation, floating_point)
    tuning = "--tune" if tune else None if tuned is None else "--tuned"
    flags = stated.Flags(flagged, given, tuning, other_fields or {}, floating_point, served)
    taken, remarks = stated.settle([*listed.values()], flags)
    for listing in listed.values() if pipeline is None else ():  # A pipeline may yet place reductions.
        listing.prove()
    pinned = taken.own if taken else given
    if loaded and (degree not in (None, 1) or (pinned and pinned.degree > 1)):
        raise InputError("--degree goes with --field: a curve's functions are over its prime field")
    m, b = extension_of(p, degree, nonresidue, representation, pinned)
    if first and first.field != Field(p, m, b):
        raise InputError(f"{first.place} works in {first.field}, but --params gives {Field(p, m, b)}")
    if is_circuit and m > 1:
        raise InputError(f"a Cox-Rower core works in a prime field, not in {Field(p, m, b)}")
    if not is_circuit and isinstance(pinned, RNS) and pinned.extra_bits:
        raise InputError(f"a system with extra_bits is only for --target {targets.COX_ROWER}")
    require_choice("--pow", pow_method, ("auto", *power_plans.METHODS))
    if m == 1 and pow_method != "auto":
        raise InputError("--pow needs a --degree of 2 or more")
    own, random_bits = Field(p, m, b), _random_bits(randomize, representation, pinned)
    if m > 1 and randomize:
        raise InputError("--randomize is for a prime field: leave out --degree")
    if not formulas and (constants or inputs is not None or outputs is not None):
        raise InputError("--const, --inputs and --outputs need a formula file")
    known: dict[str, tuple[int, ...]] = (
        {key: (value,) for key, value in loaded.constants.items()} if loaded else {}
    )
    for key, text in (constants or {}).items():
        value = _constant(text, own, f"--const {key}")
        if known.setdefault(key, value) != value:
            raise InputError(f"--const {key} contradicts the curve, where {key} = {known[key][0]}")
    read = [
        (sources.from_listing(listed[path], inputs, outputs), [])
        if path in listed
        else sources.from_file(path, own, known, inputs, outputs)
        for path in paths
    ]
    every = tuple(vetted(kernel, own) for kernel in (*(kernel for kernel, _ in read), *kernels))
    origin = Origin(
        formulas=tuple(Path(path).name for path in formulas),
        curve=_curve_argument(curve, loaded) if curve and loaded else None,
        params=files.without_directory(params) if isinstance(params, str | PathLike) else None,
        constants=tuple((key, known[key]) for key in sorted(constants or {})),
        inputs=None if inputs is None else tuple(inputs),
        outputs=None if outputs is None else tuple(outputs),
    )
    named = [*formulas, files.file_of(params)] if isinstance(params, str | PathLike) else formulas
    scalars = {loaded.scalars} - {own} if loaded and "group" in added else set()
    custom = None if pipeline is None else Pipeline.of(pipeline)
    request = Request(
        name=names.prefix(name, loaded.name if loaded else every[0].name if every else "fp"),
        p=p,
        curve=loaded,
        kernels=tuple(each for each in every if not each.on_arrays),
        array_kernels=tuple(each for each in every if each.on_arrays),
        notes=(*(loaded.notes if loaded else ()), *(note for _, notes in read for note in notes), *remarks),
        representation=representation,
        target=target,
        os=os,
        one_system=one_system,
        pinned=pinned,
        random_bits=random_bits if m == 1 else 0,
        degree=m,
        nonresidue=b,
        pow_method=pow_method,
        floating_point=floating_point,
        extras=tuple(extra for extra in EXTRAS if extra in emit),
        pipeline=custom,
        other_fields=_other_fields(every, scalars, other_fields or {}, taken),
        stated=taken,
        features=added,
        transforms=Transforms.of(p, primitive_root) if "ntt" in added else None,
        origin=origin,
        read=(*of_files(named), *of_files(custom.files if custom else ()), *of_specs([field, curve])),
    )
    if is_circuit:
        return names.settle_circuit(request, chosen=name is not None)
    request = names.settle(request, chosen=name is not None)
    forms = word_forms.of(request, {"fe": primitive_root, "sc": scalar_primitive_root})
    request = replace(request, word_forms=forms)
    request = request if tuned is None else _with_tuning(request, Path(tuned))
    _ = request.other_holders  # Refuses choices that contradict each other.
    return request
