"""Runs the tests of one path, in a process that may crash."""

import faulthandler
import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection
from random import Random
from typing import NamedTuple

from pmns.abi.manifest import ON_ARRAYS, Manifest, Opaque, VariantEntry, VecEntry
from pmns.abi.textbook import AtePairing
from pmns.base import schema
from pmns.base.errors import InputError
from pmns.base.reference import ReferenceField
from pmns.calls.foreign import is_callable
from pmns.calls.loader import Library
from pmns.calls.opaque import named
from pmns.check import (
    array_calls,
    curve_cases,
    ecdsa_cases,
    field_cases,
    g2_cases,
    moves,
    ntt_cases,
    opaque_cases,
    oracles,
    pairing_cases,
    stored_cases,
    vec_cases,
    word_cases,
)
from pmns.check.array_calls import ArrayCaller, Groups
from pmns.check.calls import SEQUENCE_LENGTH, Caller
from pmns.check.cases import Case, Mismatch, Suite
from pmns.check.storage import Storage
from pmns.representations import files
from pmns.representations.system import System

TIME_LIMIT = 600
"""Seconds for one suite of cases."""

Storages = dict[int, dict[Opaque, Storage | None]]
"""For one element and for eight, by their type."""


class Outcome(NamedTuple):
    cases: int
    problems: list[str]


def _of_type(type: Opaque, suites: Iterable[Suite]) -> list[Suite]:
    return [Suite(named(type, name), cases) for name, cases in suites]


def _require_data(library: Library, manifest: Manifest) -> None:
    if manifest.curve:
        curve = manifest.curve.over(manifest.p)
        expected = {"modulus": curve.p, "order": curve.order, "generator": curve.generator}
        for name, value in library.data.items():
            if value != expected[name]:
                raise Mismatch(f"{manifest.name}_{name} holds {value}, not {expected[name]}")


def _attempt(caller: Caller | ArrayCaller, suite: Suite, wrong: set[str], pipe: Connection) -> None:
    try:
        caller.run(suite)
        pipe.send(len(suite.cases))
    except Mismatch as mismatch:
        wrong.add(suite.function)
        pipe.send(mismatch)


class Tests:
    """The cases are the same for every path, but for those that are made for a number system."""

    def __init__(self, manifest: Manifest, content: bytes, seed: int) -> None:
        self._manifest, self._content, self._seed, rng = manifest, content, seed, Random(seed)
        self._field = field = manifest.reference_field()
        functions = [name for name, each in manifest.functions.items() if is_callable(len(each.parameters))]
        suites = list(field_cases.suites(field, rng))
        if manifest.curve:
            suites += curve_cases.suites(manifest.curve.over(field.p), rng, set(functions))
        if manifest.curve and manifest.pairing:
            pairing = AtePairing(manifest.curve.over(field.p), manifest.pairing)
            has_g2 = manifest.group("g2") or "g2_msm_vartime" in manifest.group("msm")
            suites += g2_cases.suites(pairing.g2, rng, set(functions)) if has_g2 else ()
            suites += pairing_cases.suites(pairing, rng) if manifest.group("pairing") else ()
        suites += word_cases.suites(manifest, rng)
        self._fields: dict[Opaque, ReferenceField] = {"fe": field}
        if manifest.curve and "group" in manifest.options.features:
            curve, built = manifest.curve.over(field.p), {*manifest.group("group")}
            self._fields["sc"] = ReferenceField(curve.order)
            suites += _of_type("sc", field_cases.suites(self._fields["sc"], rng))
            suites += opaque_cases.suites(curve, rng, built) if built else ()
            if manifest.sizes.nonce_bytes and manifest.group("ecdsa"):
                suites += ecdsa_cases.suites(curve, manifest.sizes.nonce_bytes, rng)
        self._oracles = oracles.of(manifest, field)
        suites = self._built_in(suites)
        suites += (field_cases.formula_suite(field, rng, each) for each in self._oracles.values())
        self.interpreted = [name for name in manifest.programs or () if name in self._oracles]
        on_arrays = {name for group in ON_ARRAYS for name in manifest.group(group)}
        in_lanes = {manifest.functions[name].eight_of or name for name in functions if name not in on_arrays}
        self.suites = [each for each in suites if each.function in in_lanes]
        names = {suite.function for suite in self.suites}
        names |= {"pow_prepare"} if "pow_fixed" in names else set()
        self.compared = [name for name in functions if name not in names and self._is_plain(name)]
        """Functions whose meaning the manifest does not give. Their lanes and paths must agree."""
        names.update(self.compared, manifest.group("lanes"))
        self._on_arrays = array_calls.callable_functions(manifest)
        self._array_suites = self._over_arrays(suites, rng)
        tested = {suite.function for suite in self._array_suites}
        forms = {manifest.vec_form(name) or "" for name in self.compared} & self._on_arrays
        names.update(tested, forms, *(array_calls.helpers(manifest, name) for name in tested))
        self.untested = [
            name for name, each in manifest.functions.items() if (each.eight_of or name) not in names
        ]
        self._stored: dict[tuple[Opaque, System], list[Suite]] = {}

    def _built_in(self, suites: Iterable[Suite]) -> list[Suite]:
        """A user's function may have the name of a built-in one that the object lacks."""
        return [suite for suite in suites if suite.cases and not self._manifest.is_users(suite.function)]

    def _over_arrays(self, suites: list[Suite], rng: Random) -> list[Suite]:
        """`suites` has those for single values, and for sums of multiples."""
        manifest = self._manifest
        own = [suite for suite in suites if suite.function in manifest.group("msm")]
        if manifest.group("vec"):
            own += vec_cases.suites(self._field, rng)
        if manifest.ntt and manifest.group("ntt"):
            own += ntt_cases.suites(self._field, manifest.ntt, rng)
        own = [each for each in own if each.function in self._on_arrays]
        found = [*vec_cases.repeated(manifest, suites, awkward=True)]
        found += (each for each in own if not manifest.functions[each.function].vec_of)
        return [suite for suite in found if suite.function in self._on_arrays]

    def _storage(self, variant: VariantEntry | VecEntry, count: int, type: Opaque) -> Storage | None:
        """None if the number system is absent or refused, which the check of bounds reports."""
        field = self._fields[type]
        with suppress(InputError):
            system = files.from_json([variant.parameters, *variant.other_fields], field.p)
            storage = Storage(system, count, variant.lanes, variant.packed, field.degree // system.degree)
            if (type, system) not in self._stored:
                making = field, storage.form, Random(self._seed)
                own = self._built_in(_of_type(type, stored_cases.suites(*making)))
                own += stored_cases.formula_suites(*making, self._oracles.values()) if type == "fe" else ()
                self._stored[type, system] = own
            return storage
        return None

    def _is_plain(self, name: str) -> bool:
        parameters = self._manifest.functions[name].parameters
        fixed = all(each.kind in ("element", "bytes") and isinstance(each.size, int) for each in parameters)
        fixed &= not any(each.is_table for each in parameters)
        return fixed and name in self._manifest.on_lanes(8)

    def _comparisons(self, reference: Caller, rng: Random) -> Iterator[Suite]:
        field = self._field
        for name in self.compared:
            cases = []
            for _ in range(field_cases.FORMULA_CASES):
                sides: tuple[list[bytes], list[bytes]] = [], []
                for each in self._manifest.functions[name].parameters:
                    element = each.kind == "element"
                    sides[each.output].append(
                        field.encode(*field.samples(rng, 1)) if element else rng.randbytes(int(each.size))
                    )
                cases += reference.call(name, [Case(tuple(sides[0]), tuple(sides[1]))])
            yield Suite(name, cases)

    def _work(self, path: int, storages: Storages, pipe: Connection) -> None:
        """Sends what it is about to do, then the number of cases that passed or a Mismatch."""
        manifest, rng = self._manifest, Random(self._seed)
        several = len(manifest.paths) > 1
        pipe.send("loading the object")
        library = Library(self._content, schema.to_json(manifest))
        if several:
            library._foreign("force_path", "void", ["mask"])(0)
        compared = [*self._comparisons(Caller(library, manifest, 1), rng)]
        if several:
            library._foreign("force_path", "void", ["mask"])(path)
            if library._foreign("path", "int", [])() != path:
                raise Mismatch("force_path did not select the path")
        pipe.send("reading the data")
        _require_data(library, manifest)
        for count, typed in storages.items():
            caller = Caller(library, manifest, count, typed["fe"], typed.get("sc"))
            wrong: set[str] = set()
            stored = (self._stored[type, each.system] for type, each in typed.items() if each)
            for suite in chain(self.suites, compared, *stored):
                if suite.function in wrong or not caller.has(suite.function):
                    continue
                pipe.send(caller.names[suite.function])
                _attempt(caller, suite, wrong, pipe)
            for type, field in self._fields.items():
                if all(caller.has(named(type, name)) for name in ("add", "sub", "mul")) and not wrong:
                    pipe.send("a sequence of calls")
                    caller.run_sequence(field, rng, type)
                    pipe.send(SEQUENCE_LENGTH)
        pipe.send("gather and scatter")
        pipe.send(moves.run(library, manifest, manifest.paths[path], rng))
        if self._on_arrays:
            self._work_on_arrays(library, self._groups(path), compared, pipe)

    def _groups(self, path: int) -> Groups | None:
        """None too if the memory is compact, and so does not hold the words of the number system."""
        own = self._manifest.paths[path].vec
        variant = own or self._manifest.paths[path].x8
        storage = self._storage(variant, variant.lanes, "fe")
        if not storage or (own and own.lanes * own.element_bytes < storage.size):
            return None
        return Groups(storage, variant.lanes)

    def _work_on_arrays(
        self, library: Library, groups: Groups | None, compared: list[Suite], pipe: Connection
    ) -> None:
        manifest, field = self._manifest, self._field
        suites = [*self._array_suites, *vec_cases.repeated(manifest, compared, awkward=True)]
        if groups:
            suites += vec_cases.repeated(manifest, self._stored["fe", groups.storage.system], awkward=False)
            if "vec_dot" in self._on_arrays and not manifest.vec_form("dot"):
                suites.append(
                    vec_cases.extreme_sums(field, stored_cases.corners_of(field, groups.storage.form))
                )
        caller = ArrayCaller(library, manifest, groups)
        wrong: set[str] = set()
        for suite in suites:
            if suite.function in self._on_arrays and suite.function not in wrong:
                pipe.send(suite.function)
                _attempt(caller, suite, wrong, pipe)

    def _child(self, path: int, storages: Storages, pipe: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        faulthandler.disable()  # The parent reports a crash.
        try:
            self._work(path, storages, pipe)
        except Exception as error:  # A damaged object or manifest can fail in any way, and none may pass.
            pipe.send(error if isinstance(error, Mismatch) else Mismatch(f"the tests stopped: {error!r}"))
        pipe.send(None)

    def run(self, path: int) -> Outcome:
        serving = self._manifest.paths[path].serving
        storages = {n: {type: self._storage(serving(n), n, type) for type in self._fields} for n in (1, 8)}
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=self._child, args=(path, storages, sender))
        child.start()
        sender.close()
        cases, problems, doing = 0, [], "starting"
        try:
            while receiver.poll(TIME_LIMIT):
                message = receiver.recv()
                if message is None:
                    break
                if isinstance(message, Mismatch):
                    problems.append(str(message))
                elif isinstance(message, str):
                    doing = message
                else:
                    cases += message
            else:
                problems.append(f"no answer after {TIME_LIMIT} s in {doing}")
        except EOFError:
            child.join()
            status = child.exitcode or 0
            problems.append(f"crashed in {doing}: {signal.strsignal(-status) if status < 0 else status}")
        finally:
            child.kill()
            child.join()
            receiver.close()
        return Outcome(cases, problems)
