#include "Field.h"

#include "pmns/Conversion/Lifting.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

ElemType fieldOfType(Type type) {
  auto encoded = dyn_cast<EncodedType>(type);
  return encoded ? fieldOf(type.getContext(), encoded.getRepresentation()) : dyn_cast<ElemType>(type);
}

static_assert(kSecretRadix == 32, "two limbs make a word");

void splitSecret(const Shape &secret, In value, Out limbs) {
  size_t count = limbs.size() / secret.lanes;
  for (size_t lane = 0; lane < secret.lanes; ++lane)
    for (size_t k = 0; k < count; ++k)
      limbs[lane * count + k] = static_cast<uint32_t>(value[lane * secret.laneWords() + k / 2] >> k % 2 * 32);
}

llvm::Error joinSecret(const Shape &secret, In limbs, Out value) {
  size_t count = limbs.size() / secret.lanes;
  std::fill(value.begin(), value.end(), 0);
  for (size_t i = 0; i < limbs.size(); ++i) {
    size_t k = i % count, bits = std::min<size_t>(kSecretRadix, secret.bits - k * kSecretRadix);
    if (limbs[i] >> bits)
      return violation("gives a secret integer whose word {0} is {1}, not below 2^{2}", k, limbs[i], bits);
    value[i / count * secret.laneWords() + k / 2] |= limbs[i] << k % 2 * 32;
  }
  return llvm::Error::success();
}

BigInt leastDigits(const BigInt &exponent, const BigInt &p, unsigned degree) {
  BigInt order = 1, digits;
  for (unsigned i = 0; i < degree; ++i)
    order = order * p;
  BigInt rest = exponent == 0 ? exponent : (exponent - 1) % (order - 1) + 1;
  for (unsigned i = 0; i < degree; ++i, rest = rest / p)
    digits += (rest % p) << i * llvm::alignTo(p.length(), kSecretRadix);
  return digits;
}

static Field::Words wordsOf(const BigInt &value, unsigned size) {
  APInt bits = value.truncated(64 * size);
  return {bits.getRawData(), bits.getRawData() + size};
}

Field::Field(ElemType type)
    : p(type.getModulus()), nonresidue(type.getNonresidue()), degree(type.getDegree()),
      size(llvm::divideCeil(p.length(), 64)), modulus(wordsOf(p, size)),
      inverse(-APInt(64, modulus[0]).multiplicativeInverse().getZExtValue()),
      restore(factor(BigInt::power2(64 * size))), wrap(factor(nonresidue << 64 * size)) {}

Field::Words Field::factor(const BigInt &value) const { return wordsOf((value << 64 * size) % p, size); }

bool Field::isReduced(const uint64_t *a) const { return APInt::tcCompare(a, modulus.data(), size) < 0; }

void Field::reduce(uint64_t *a, bool carry) const {
  if (carry || !isReduced(a))
    APInt::tcSubtract(a, modulus.data(), 0, size);
}

void Field::add(uint64_t *r, const uint64_t *a, const uint64_t *b) const {
  __uint128_t sum = 0;
  for (unsigned i = 0; i < size; ++i, sum >>= 64)
    r[i] = static_cast<uint64_t>(sum += __uint128_t{a[i]} + b[i]);
  reduce(r, sum != 0);
}

void Field::subtract(uint64_t *r, const uint64_t *a, const uint64_t *b) const {
  __int128_t difference = 0;
  for (unsigned i = 0; i < size; ++i, difference >>= 64)
    r[i] = static_cast<uint64_t>(difference += __int128_t{a[i]} - b[i]);
  if (difference)
    APInt::tcAdd(r, modulus.data(), 0, size);
}

// Each round adds a row of the product and a multiple of p, and drops a word. The sum stays below 2p.
void Field::divided(uint64_t *r, const uint64_t *a, const uint64_t *b) const {
  Words words(size + 1);
  uint64_t *t = words.data();
  const uint64_t *m = modulus.data();
  for (unsigned i = 0; i < size; ++i) {
    __uint128_t row = __uint128_t{a[i]} * b[0] + t[0];
    uint64_t q = static_cast<uint64_t>(row) * inverse;
    __uint128_t sum = __uint128_t{q} * m[0] + static_cast<uint64_t>(row);
    for (unsigned j = 1; j < size; ++j) {
      row = __uint128_t{a[i]} * b[j] + t[j] + (row >> 64);
      sum = __uint128_t{q} * m[j] + static_cast<uint64_t>(row) + (sum >> 64);
      t[j - 1] = static_cast<uint64_t>(sum);
    }
    sum = (sum >> 64) + (row >> 64) + t[size];
    t[size - 1] = static_cast<uint64_t>(sum);
    t[size] = static_cast<uint64_t>(sum >> 64);
  }
  reduce(t, t[size] != 0);
  std::copy_n(t, size, r);
}

void Field::multiply(uint64_t *r, const uint64_t *a, const uint64_t *b, unsigned terms) const {
  if (degree == 1) {
    divided(r, a, b);
    return scale(r, r, restore);
  }
  for (size_t k = 0; k < degree; ++k) {
    Words term(size), below(size), wrapped(size);
    for (size_t j = 0; j < terms; ++j) {
      uint64_t *sum = j <= k ? below.data() : wrapped.data();
      divided(term.data(), a + (k + degree - j) % degree * size, b + j * size);
      add(sum, sum, term.data());
    }
    scale(below.data(), below.data(), restore);
    scale(wrapped.data(), wrapped.data(), wrap);
    add(r + k * size, below.data(), wrapped.data());
  }
}

} // namespace mlir::pmns::interpreter
