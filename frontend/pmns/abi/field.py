"""The field functions, for one lane and for eight."""

import operator
from collections.abc import Callable

from pmns.abi.function import CFunction, Parameter
from pmns.library import field
from pmns.trace import Bytes, Element, Pointer, Public, Secret, select

R, A, B = Parameter("r", "element", output=True), Parameter("a", "element"), Parameter("b", "element")
EXPONENT = Parameter("e", "bytes", "len", holds="integer"), Parameter("len", "size")


def _arithmetic(name: str, doc: str, operation: Callable[..., Element], *inputs: Parameter) -> CFunction:
    def body(r: Pointer, *operands: Pointer) -> None:
        r.store(operation(*(operand.load() for operand in operands)))

    return CFunction(name, (R, *inputs), doc, body, inline=name != "inv")


def _from_bytes(r: Pointer, source: Bytes) -> Secret:
    value, valid = field.read_element(source)
    r.store(value)
    return ~valid


def _sqrt(r: Pointer, a: Pointer) -> Secret:
    root, exists = field.square_root(a.load())
    r.store(root)
    return ~exists


def _batch_inv(stride: int) -> CFunction:
    def body(r: Pointer, a: Pointer, count: Public) -> None:
        field.invert_all(r, a, count, Public.of(stride))

    doc = "r[i] = 1/a[i] for i < count, with shared inversions. Zeros stay zero."
    return CFunction("batch_inv", (R, A, Parameter("count", "size")), doc, body)


def randomizers(size: int) -> list[CFunction]:
    function = CFunction(
        "randomize",
        (R, A, Parameter("random", "bytes", size, holds="string")),
        "r = a, in a redundant form that the RANDOM_BYTES bytes pick. The next product undoes it.",
        lambda r, a, random: r.store(a.load().randomize(random.read(size, little=True))),
    )
    return [function, function.for_eight()]


def functions(p: int, sizes: dict[int, int], called: str = "p") -> list[CFunction]:
    """`sizes` gives the bytes of the C type that holds one element, and eight. The docs call p `called`."""
    size = field.element_bytes(p)
    single = [
        CFunction(
            "from_bytes",
            (R, Parameter("in", "bytes", size, holds="string")),
            f"Reads a big-endian integer. Returns 0, or nonzero with r = 0 if it is not below {called}.",
            _from_bytes,
            "int",
        ),
        CFunction(
            "from_bytes_wide",
            (R, Parameter("in", "bytes", "len", holds="integer"), Parameter("len", "size")),
            f"r = a big-endian integer of len bytes, modulo {called}.",
            lambda r, source, length: r.store(field.read_wide(source, length)),
            yields=True,
        ),
        CFunction(
            "to_bytes",
            (Parameter("out", "bytes", size, output=True, holds="string"), A),
            f"Writes the integer below {called}, big-endian and of fixed length.",
            lambda out, a: out.write(a.load().decode(), size),
        ),
        _arithmetic("add", "r = a + b", operator.add, A, B),
        _arithmetic("sub", "r = a - b", operator.sub, A, B),
        _arithmetic("neg", "r = -a", operator.neg, A),
        _arithmetic("mul", "r = a b", operator.mul, A, B),
        _arithmetic("sqr", "r = a^2", lambda a: a**2, A),
        _arithmetic("inv", "r = 1/a, or 0 if a is 0.", field.invert, A),
        CFunction(
            "sqrt", (R, A), "r^2 = a. Returns 0, or nonzero with r = 0 if a is no square.", _sqrt, "int"
        ),
        CFunction(
            "pow",
            (R, A, *EXPONENT),
            "r = a^e for a secret big-endian exponent of len bytes, with 0^0 = 1.",
            lambda r, a, e, length: r.store(field.secret_power_of_bytes(a.load(), e, length)),
            wipe=True,
        ),
        CFunction(
            "equal", (A, B), "Returns 1 if a = b, else 0.", lambda a, b: a.load().equals(b.load()), "int"
        ),
        CFunction("is_zero", (A,), "Returns 1 if a = 0, else 0.", lambda a: a.load().is_zero(), "int"),
        CFunction(
            "select",
            (R, A, B, Parameter("take_b", "mask")),
            "r = take_b ? b : a",
            lambda r, a, b, take_b: r.store(select(take_b, b.load(), a.load())),
        ),
    ]
    return [*single, _batch_inv(sizes[1]), *map(CFunction.for_eight, [*single, _batch_inv(sizes[8])])]
