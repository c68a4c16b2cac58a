"""What `pmns.trace` means, on Python integers. It shares no code with the tracer."""

import operator

P = None
doubts = []
"""Accesses that were right for these inputs, but that the compiler may refuse."""


class Misuse(Exception):
    pass


def _operators(cls, names):
    for name in names:
        apply = getattr(operator, name)
        dunder = name.strip("_")
        setattr(
            cls,
            f"__{dunder}__",
            lambda a, b, f=apply: a.new(f(a.n, getattr(b, "n", None) if hasattr(b, "n") else int(b))),
        )
        setattr(cls, f"__r{dunder}__", lambda a, b, f=apply: a.new(f(int(b), a.n)))


class Element:
    def __init__(self, n):
        self.n = int(n) % P

    new = of = staticmethod(lambda n: Element(n))
    reduce = staticmethod(lambda secret: Element(secret.n))

    def __neg__(self):
        return Element(-self.n)

    def __pow__(self, exponent):
        return Element(self.n**exponent)

    def __truediv__(self, other):
        divisor = other if isinstance(other, Element) else Element(other)
        return self * (divisor.n and pow(divisor.n, -1, P))

    def decode(self):
        return Secret(self.n, P.bit_length())

    def equals(self, other):
        return Secret((self - other).n == 0, 1)


class Public:
    def __init__(self, n):
        self.n = (n + 2**63) % 2**64 - 2**63

    new = of = staticmethod(lambda n: Public(n))

    def __lshift__(self, count):
        if not 0 <= _plain(count) < 64:
            raise Misuse
        return Public(self.n << _plain(count))

    def __rshift__(self, count):
        return Public(self.n % 2**64 >> count)

    def at_most(self, limit):
        return Public(min(self.n % 2**64, limit))


def _plain(value):
    return value.n if isinstance(value, Public) else int(value)


class Secret:
    def __init__(self, n, width):
        self.n, self.width = n % 2**width, width

    constant = staticmethod(lambda n, width: Secret(n, width))
    from_mask = staticmethod(lambda mask: Secret(mask.n, 1))

    def new(self, n):
        return Secret(n, self.width)

    def bits(self, offset, width=1):
        offset = max(-1000, min(_plain(offset), 1000))
        return Secret(self.n >> offset if offset >= 0 else self.n << -offset, width)

    def __rshift__(self, count):
        return self.bits(_plain(count) % 2**64, self.width)

    def __lshift__(self, count):
        return self.bits(-(_plain(count) % 2**64), self.width)

    def equals(self, n):
        return Secret(self.n == n, 1)

    def is_below(self, limit):
        return Secret(self.n < limit, 1)

    def declassify(self):
        return Public(self.n % 2**32)

    to_mask = declassify


_operators(Element, ("add", "sub", "mul"))
_operators(Public, ("add", "sub", "mul", "and_", "or_", "xor"))
_operators(Secret, ("add", "sub", "mul", "and_", "or_", "xor"))


class Array:
    def __init__(self, cells, zero, start=0, count=None):
        self.cells, self.zero, self.start = cells, zero, start
        self.count = len(cells) if count is None else count

    elements = staticmethod(lambda count: Array([None] * count, Element(0)))
    secrets = staticmethod(lambda count, width: Array([None] * count, Secret(0, width)))
    constants = staticmethod(lambda values: Array(tuple(map(Element, values)), Element(0)))

    def _cell(self, index):
        if not 0 <= _plain(index) < self.count:
            raise Misuse
        return self.start + _plain(index)

    def part(self, start, count):
        self._cell(_plain(start) + count - 1)
        return Array(self.cells, self.zero, self._cell(start), count)

    def __getitem__(self, index):
        if isinstance(index, Secret):
            doubts.extend(cell for cell in self.cells[self.start : self.start + self.count] if cell is None)
            if index.n >= self.count:
                return self.zero
            index = index.n
        if self.cells[self._cell(index)] is None:
            raise Misuse
        return self.cells[self._cell(index)]

    def __setitem__(self, index, value):
        if isinstance(self.cells, tuple):
            raise Misuse
        self.cells[self._cell(index)] = value


def repeat(count, body, state):
    if _plain(count) <= 0:
        doubts.append(body)  # The tracer sees the body all the same.
    for index in range(_plain(count)):
        state = body(Public(index), state)
    return state


def each(count, body):
    repeat(count, lambda index, _: body(index), None)


def select(bit, if_set, if_clear):
    return if_set if bit.n else if_clear


def swap(bit, first, second):
    return (second, first) if bit.n else (first, second)


def function(body):
    return body
