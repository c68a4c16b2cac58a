"""The optimal ate pairing by way of Tate's, in Python's integers. Nothing here uses the compiler.

Theorem 1 of Vercauteren's "Optimal Pairings" makes the one a known power of the other. So this runs Miller's
loop over the subgroup's order, where the compiled code and `pmns check` run it over the seed.
"""


class Oracle:
    """For a `tiny_pairings.Tiny`. GF(p^2) is pairs, and GF(p^12) is six of those, for w^0 to w^5."""

    def __init__(self, tiny):
        self.tiny, self.p, self.xi = tiny, tiny.p, (tiny.xi, 1)
        self.one = ((1, 0), *[(0, 0)] * 5)

    def _times(self, a, b):
        return (a[0] * b[0] + self.tiny.beta * a[1] * b[1]) % self.p, (a[0] * b[1] + a[1] * b[0]) % self.p

    def _plus(self, a, b, sign=1):
        return (a[0] + sign * b[0]) % self.p, (a[1] + sign * b[1]) % self.p

    def _over(self, a, b):
        scale = pow(b[0] ** 2 - self.tiny.beta * b[1] ** 2, -1, self.p)
        return self._times(a, (b[0] * scale, -b[1] * scale))

    def product(self, a, b):
        wide = [(0, 0)] * 12
        for i in range(6):
            for j in range(6):
                wide[i + j] = self._plus(wide[i + j], self._times(a[i], b[j]))
        return tuple(self._plus(wide[i], self._times(self.xi, wide[i + 6])) for i in range(6))

    def power(self, a, exponent):
        result = self.one
        for bit in f"{exponent:b}":
            result = self.product(result, result)
            result = self.product(result, a) if bit == "1" else result
        return result

    def _step(self, first, second, at):
        """The sum of two points of the twist, and their line's value, up to a factor in a subfield."""
        if first is None or second is None:
            return first or second, self.one
        (x1, y1), (x2, y2), zero = first, second, (0, 0)
        if x1 != x2:
            slope = self._over(self._plus(y2, y1, -1), self._plus(x2, x1, -1))
        elif self._plus(y1, y2) != zero:
            slope = self._over(self._times((3, 0), self._times(x1, x1)), self._plus(y1, y1))
        else:
            return None, self.one
        x3 = self._plus(self._times(slope, slope), self._plus(x1, x2), -1)
        y3 = self._plus(self._times(slope, self._plus(x1, x3, -1)), y1, -1)
        y, x, rest = (at[1], 0), self._times(slope, (-at[0], 0)), self._plus(self._times(slope, x1), y1, -1)
        line = (y, x, zero, rest) if self.tiny.twist == "D" else (rest, zero, x, y)
        return (x3, y3), (*line, zero, zero)

    def _miller(self, n, q, at):
        total, value = None, self.one
        for bit in f"{n:b}":
            total, tangent = self._step(total, total, at)
            total, chord = self._step(total, q if bit == "1" else None, at)
            value = self.product(self.product(value, value), self.product(tangent, chord))
        return total, value

    def g2_multiple(self, k, q):
        return self._miller(k, q, (0, 0))[0]

    def pairing(self, first, second):
        """As the twelve integers of a `gt`: the cube on BLS12."""
        tiny, p, r = self.tiny, self.p, self.tiny.order
        end, value = self._miller(r, second, first)
        assert end is None
        digits = (tiny.seed, -1) if tiny.family == "bls12" else (6 * tiny.seed + 2, 1, -1, 1)
        multiple, remainder = divmod(sum(c * p**i for i, c in enumerate(digits)), r)
        assert remainder == 0
        final, derivative = (p**12 - 1) // r, sum(i * c * p ** (i - 1) for i, c in enumerate(digits) if i)
        exponent = (multiple - derivative * final * pow(12 * p**11, -1, r)) * (
            3 if tiny.family == "bls12" else 1
        )
        return self.flat(self.power(value, final * (exponent % r)))

    @staticmethod
    def flat(value):
        return tuple(c for i in (0, 2, 4, 1, 3, 5) for c in value[i])

    @staticmethod
    def nested(gt):
        return tuple((int(gt[2 * i]), int(gt[2 * i + 1])) for i in (0, 3, 1, 4, 2, 5))
