"""Montgomery's form, and that for special primes."""

from pmns.abi.routines import HolderEntry, Parameters, SystemEntry
from pmns.prove.algebra.forms import Span
from pmns.prove.encodings.model import Bound, Encoding, Limit, words_of


def _column(parameters: Parameters, n: int, column: int, term: int) -> int:
    """The most that a column of a product of special-prime limbs holds, if two whole limbs give `term`."""

    def products(k: int) -> int:
        pairs = [(i, k - i) for i in range(n) if 0 <= k - i < n]
        return sum(term >> parameters.top_shift * pair.count(n - 1) for pair in pairs)

    return products(column) + (products(column - 1) if parameters.splits_products else 0)


def encoding(holder: HolderEntry, system: SystemEntry) -> Encoding:
    own, p, wide = system.parameters, int(system.p), holder.type == "mont.wide"
    radix, size = own.radix, holder.arrays[0].words
    n, full, special = size // (1 + wide), radix == holder.arrays[0].bits, own.representation == "solinas"
    factor = int(own.factor or 1) if special else 1 << radix * n
    value = {i: 1 << radix * i for i in range(size)}

    def limb(bound: Bound, i: int) -> Span:
        if not special:
            return -bound[3], bound[2]
        if wide:
            return -_column(own, n, i, bound[1]), _column(own, n, i, bound[0])
        shift = own.top_shift * (i == n - 1)
        return -(bound[1] >> shift), bound[0] >> shift

    def limits(bound: Bound) -> list[Limit]:
        if full:
            return [Limit("the integer", value, (0, bound[0]), is_integer=True)]
        each = [Limit(f"limb {i}", {i: 1}, limb(bound, i)) for i in range(size)]
        return (
            each if special else [*each, Limit("the integer", value, (-bound[1], bound[0]), is_integer=True)]
        )

    inverse = pow(factor, -1 - wide, p)
    times = "" if factor == 1 else f" times 2^{radix * n * (1 + wide)}"
    meaning = f"{size} limbs in radix 2^{radix}, whose integer is congruent to the element{times}"
    element = {i: weight * inverse % p for i, weight in value.items()}
    return Encoding(p, words_of(holder, not full), [element], limits, meaning)
