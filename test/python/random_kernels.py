"""Random kernels, as Python source, with secrets, arrays, loops and calls. Some are misused or leak."""

from dataclasses import dataclass, field, replace

WIDTHS = (1, 3, 8, 31, 32, 33, 64, 72)

# Each must be refused. {e} is an element, and `leaked` goes into the result.
MISUSES = (
    "box = []\neach(2, lambda i: box.append({e} * x))\nleaked = box[0]",
    "leaked = function(lambda v: v * x)({e})",
    "leaked = repeat(2, lambda i, v: [v[0] * x], [{e}])[0]",
    "leaked = function(lambda v: v[0] * v[0])([{e}])",
    "leaked = select(s.bits(0), AB({e}, x), BA({e}, x)).a",
    "leaked = repeat(2, lambda i, v: s, {e})",
    "def dead(v):\n    t = Array.elements(1)\n    t[0] = v\n    return t\nleaked = function(dead)({e})[0]",
    "t = Array.secrets(2, 64)\nt[0] = t[1] = s.bits(0, 64)\nleaked = Array.at(t.base, 1)[0]",
    "t = Array.elements(2)\nt[0] = t[1] = {e}\nleaked = Array.at(t.base, 9)[s.bits(0, 4)]",
    "t = Array.elements(4)\neach(4, lambda i: t.__setitem__(i, {e}))\nleaked = t[s.bits(0, 3).declassify()]",
    "t = Array.elements(1)\neach(s.bits(3).declassify(), lambda i: t.__setitem__(0, {e}))\nleaked = t[0]",
    "leaked = Element.reduce(Secret.constant(300, 8))",
    "leaked = repeat(2**64, lambda i, v: v * v, {e})",
)
# Each makes a Public `n` in [0, 4) that depends on the input `s`.
DECLASSIFIED = (
    "n = s.bits({k}, 2).declassify()",
    "n = s.bits({k}).to_mask()",
    "n = function(lambda v: v.declassify() & 3)(s >> {k})",
    "n = repeat(3, lambda i, m: m ^ (s >> {k}).bits(i).declassify(), Public.of(0))",
    "t = Array.secrets(2, 32)\nt[0] = t[1] = Secret.constant(1, 32)\n"
    "each(3, lambda i: t.__setitem__(i & 1, s.bits({k}, 32)))\nn = t[0].declassify() & 3",
    "t = Array.secrets(2, 32)\nt[0] = Secret.constant(1, 32)\n"
    "function(lambda a, v: a.__setitem__(0, v))(t, s.bits({k}, 32))\nn = t[0].declassify() & 3",
)
LEAKS = (
    "leaked = repeat(n, lambda i, v: v * v + x, x)",
    "leaked = function(lambda m, v: repeat(m + 1, lambda i, w: w * w + 1, v))(n, x)",
    "leaked = Array.constants([2, 3, 5, 7])[n] * x",
    "u = Array.elements(4)\neach(4, lambda i: u.__setitem__(i, x))\nu[n] = x * x\nleaked = u[1]",
)
HARMLESS = "leaked = select(Secret.from_mask(n), x * x, x)"


@dataclass
class Scope:
    elements: list
    secrets: list
    """Names with widths."""
    publics: list = field(default_factory=list)
    arrays: list = field(default_factory=list)
    """Names with counts and widths. A width of None means elements."""

    def inner(self):
        return replace(self, **{name: list(value) for name, value in vars(self).items()})


class Writer:
    def __init__(self, rng, careless):
        self.rng, self.careless, self.lines, self.names = rng, careless, [], 0

    def say(self, depth, text):
        self.lines += ["    " * depth + line for line in text.splitlines()]

    def fresh(self, letter):
        self.names += 1
        return f"{letter}{self.names}"

    def slips(self):
        return self.careless and self.rng.random() < 0.15

    def number(self):
        rng = self.rng
        return rng.choice(
            (rng.randint(-3, 9), f"np.int64({rng.randint(0, 99)})", rng.getrandbits(80), 2**32 - 1)
        )

    def public(self, scope):
        rng = self.rng
        if not scope.publics:
            return f"Public.of({rng.randint(0, 9)})"
        i, j, k = rng.choice(scope.publics), rng.choice(scope.publics), rng.randint(1, 9)
        forms = [i, f"({k} + {i})", f"({k} * {i} - 4)", f"({k} - {i})", f"({i} * {j} ^ {k})", f"({i} >> 1)"]
        return f"({i} << {j} * 40)" if self.slips() else rng.choice(forms)

    def index(self, scope, count):
        if self.slips():
            return self.rng.choice((self.public(scope), count, -1))
        masked = f"{self.public(scope)} & {(1 << count.bit_length() - 1) - 1}"
        return self.rng.choice(
            (self.rng.randrange(count), masked, f"{self.public(scope)}.at_most({count - 1})")
        )

    def read(self, scope, name, count):
        rng = self.rng
        if rng.random() < 0.3:
            size = rng.randint(1, count)
            name, count = f"{name}.part({self.index(scope, count - size + 1)}, {size})", size
        secret = self.secret(scope, rng.choice((1, 3, 8, 32)), 0)
        return f"{name}[{secret if rng.random() < 0.4 else self.index(scope, count)}]"

    def secret(self, scope, width, depth=2):
        rng = self.rng
        tables = [(name, count) for name, count, held in scope.arrays if held == width]
        if depth == 0 or rng.random() < 0.2:
            name, own = rng.choice(scope.secrets)
            offset = rng.choice((0, 0, rng.randint(-4, own), self.public(scope)))
            return f"{name}.bits({offset}, {width})"
        a, b = (self.secret(scope, width, depth - 1) for _ in range(2))
        sign, other = rng.choice("+-*&|^"), self.secret(scope, rng.choice(WIDTHS), depth - 1)
        test, limit = rng.choice(("equals", "is_below")), rng.choice((0, 1, 5, 261, 2**32, 2**99))
        forms = [
            f"({a} {sign} {b})",
            f"({a} {sign} {self.number()})",
            f"({self.number()} {sign} {a})",
            f"({a} {rng.choice(('<<', '>>'))} {rng.choice((1, width, 2**40, self.public(scope)))})",
            f"{other}.{test}({limit}).bits(0, {width})",
            f"{self.element(scope, 0)}.decode().bits({rng.randint(0, 9)}, {width})",
            f"select({self.secret(scope, 1, 0)}, {a}, {b})",
            *(self.read(scope, *table) for table in tables[-2:]),
        ]
        return rng.choice(forms)

    def element(self, scope, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(scope.elements)
        a, b = (self.element(scope, depth - 1) for _ in range(2))
        tables = [(name, count) for name, count, held in scope.arrays if held is None]
        forms = [
            *(f"({a} {sign} {b})" for sign in "+-**"),
            f"({self.number()} {rng.choice('+-*')} {a})",
            f"({a} / {b if rng.random() < 0.2 else self.number()})",
            f"(-{a} ** 2)",
            f"Element.reduce({self.secret(scope, rng.choice(WIDTHS), depth - 1)})",
            f"select({self.secret(scope, 1, depth - 1)}, {a}, {b})",
            f"swap({a}.equals({b}), ({a}, {b}), AB({b}, {a}))[1][0]",
            *(self.read(scope, *table) for table in tables[-3:] * 2),
        ]
        return rng.choice(forms)

    def value(self, scope, width):
        return self.secret(scope, width) if width else self.element(scope)

    def array(self, scope, depth):
        rng, name = self.rng, self.fresh("t")
        count, width = rng.randint(1, 9), rng.choice((None, None, rng.choice(WIDTHS)))
        if width is None and rng.random() < 0.3:
            name = name.replace("t", "c")
            self.say(depth, f"{name} = Array.constants(np.arange({count}) * {rng.randint(-9, 9)})")
        else:
            self.say(
                depth, f"{name} = Array.{f'secrets({count}, {width})' if width else f'elements({count})'}"
            )
            inner, i = scope.inner(), self.fresh("i")
            inner.publics.append(i)
            filled = count + rng.choice((-1, 1)) * self.slips()
            place = rng.choice((i, f"{count - 1} - {i}"))
            self.say(
                depth, f"each({filled}, lambda {i}: {name}.__setitem__({place}, {self.value(inner, width)}))"
            )
        scope.arrays.append((name, count, width))

    def store(self, scope, depth):
        if tables := [table for table in scope.arrays if table[0][0] == "t" or self.slips()]:
            name, count, width = self.rng.choice(tables)
            self.say(depth, f"{name}[{self.index(scope, count)}] = {self.value(scope, width)}")

    def loop(self, scope, depth):
        rng, inner = self.rng, scope.inner()
        body, i, e, s, width = *map(self.fresh, "bies"), rng.choice(WIDTHS)
        start = f"({self.element(scope, 1)}, {self.secret(scope, width, 1)})"
        count = rng.choice((rng.randint(1, 5), rng.randint(1, 5), f"{self.public(scope)} & 3"))
        self.say(depth, f"def {body}({i}, state):\n    {e}, {s} = state")
        inner.elements.append(e), inner.secrets.append((s, width)), inner.publics.append(i)
        self.block(inner, depth + 1)
        self.say(depth + 1, f"return {self.element(inner)} + {e}, {self.secret(inner, width)}")
        self.say(depth, f"{e}r, {s}r = repeat({count}, {body}, {start})")
        scope.elements.append(f"{e}r"), scope.secrets.append((f"{s}r", width))

    def call(self, scope, depth):
        """Twice, with a named tuple of either order and a list that changes in between."""
        name, s, i, knob = map(self.fresh, "fsik")
        tables = scope.arrays[-1:]
        inner = Scope(["pair.a", "pair.b"], [(s, 64)], [i], list(tables))
        extra = "".join(f", {table}" for table, _, _ in tables)
        self.say(depth, f"@function\ndef {name}(pair, {s}, {i}, knob{extra}):")
        self.block(inner, depth + 1)
        self.say(depth + 1, f"return {self.element(inner)} * knob[0] + pair.a")
        self.say(depth, f"{knob} = [1]")
        for _ in range(2):
            pair = f"{self.rng.choice(('AB', 'BA'))}({self.element(scope, 1)}, {self.element(scope, 1)})"
            given = f"{pair}, {self.secret(scope, 64, 1)}, {self.public(scope)}, {knob}{extra}"
            self.say(
                depth,
                f"{(result := self.fresh('e'))} = {name}({given})\n{knob}[0] += {self.rng.randint(0, 1)}",
            )
            scope.elements.append(result)

    def assign(self, scope, depth):
        width = self.rng.choice((None, self.rng.choice(WIDTHS)))
        name = self.fresh("s" if width else "e")
        self.say(depth, f"{name} = {self.value(scope, width)}")
        scope.secrets.append((name, width)) if width else scope.elements.append(name)

    def block(self, scope, depth):
        kinds = [self.assign, self.array, self.store, self.store, *[self.loop, self.call] * (depth < 3)]
        for _ in range(self.rng.randint(1, 5 if depth == 1 else 2)):
            self.rng.choice(kinds)(scope, depth)


def random_kernel(rng, name):
    """The source of `name(x, y, s)`, and its kind: plain, careless, misused, declassifying or leaking."""
    kind = rng.choices(("plain", "careless", "misused", "declassifying", "leaking"), (8, 4, 3, 1, 4))[0]
    writer, scope = Writer(rng, kind == "careless"), Scope(["x", "y"], [("s", 72)])
    writer.say(0, f"def {name}(x, y, s):")
    writer.block(scope, 1)
    if kind == "misused":
        writer.say(1, rng.choice(MISUSES).format(e=rng.choice(scope.elements)))
    elif kind in ("declassifying", "leaking"):
        writer.say(1, rng.choice(DECLASSIFIED).format(k=rng.randint(0, 30)))
        writer.say(1, rng.choice(LEAKS) if kind == "leaking" else HARMLESS)
    else:
        writer.say(1, "leaked = 0")
    secret = " ^ ".join([writer.secret(scope, 40), *(f"{each}.bits(0, 40)" for each, _ in scope.secrets)])
    writer.say(1, f"return {' + '.join([writer.element(scope), *scope.elements[2:]])} + leaked, {secret}")
    return "\n".join(writer.lines) + "\n", kind
