// mcl: products and Weierstrass curves over any prime of up to MCL_FP_BIT bits, and the pairings that fit.
// The build for 384 bits has BLS12-381's AVX-512 batches.
#include "pairing.h"

#include <mcl/bn.hpp>

#include <cstring>

namespace {
using namespace mcl;

constexpr size_t kMaxBytes = MCL_FP_BIT / 8, kMinBytes = 9;
Fp x[CHAINS], y;
size_t coordinateLength, scalarLength;

template <typename Element>
Element read(const uint8_t *bytes, size_t length) {
  uint8_t little[kMaxBytes];
  reverse(little, bytes, length);
  Element value;
  value.setArray(little, length);
  return value;
}

void write(uint8_t *out, size_t length, const Fp &value) {
  uint8_t little[kMaxBytes] = {0};
  value.getLittleEndian(little, kMaxBytes);
  reverse(out, little, length);
}

template <typename Element>
bool setModulus(const uint8_t *bytes, size_t length) {
  if (length > sizeof(Element))
    return false;
  uint8_t little[kMaxBytes];
  reverse(little, bytes, length);
  mpz_class modulus;
  bool ready;
  gmp::setArray(&ready, modulus, little, length);
  if (ready)
    Element::init(&ready, modulus);
  return ready;
}

G1 readPoint(const uint8_t *bytes) {
  return G1(read<Fp>(bytes, coordinateLength), read<Fp>(bytes + coordinateLength, coordinateLength));
}

void writePoint(uint8_t *out, const G1 &point) {
  write(out, coordinateLength, point.x);
  write(out + coordinateLength, coordinateLength, point.y);
}

// An element of the tower is its coefficients in a row.
template <typename Element>
constexpr size_t kDegree = sizeof(Element) / sizeof(Fp);

template <typename Element>
void readAll(Element &value, const uint8_t *bytes, size_t index) {
  for (size_t i = 0; i < kDegree<Element>; i++)
    reinterpret_cast<Fp *>(&value)[i] =
        read<Fp>(bytes + (index * kDegree<Element> + i) * coordinateLength, coordinateLength);
}

template <typename Element>
void writeAll(uint8_t *out, size_t index, const Element &value) {
  for (size_t i = 0; i < kDegree<Element>; i++)
    write(out + (index * kDegree<Element> + i) * coordinateLength, coordinateLength,
          reinterpret_cast<const Fp *>(&value)[i]);
}

template <typename Point>
Point readUnchecked(const uint8_t *points, size_t index) {
  Point point;
  readAll(point.x, points, 2 * index);
  readAll(point.y, points, 2 * index + 1);
  point.z = 1;
  return point;
}

template <typename Element, typename Step>
double timeChains(uint8_t *out, const uint8_t *xs, const uint8_t *factor, size_t rounds, Step step) {
  Element values[CHAINS], other;
  for (size_t k = 0; k < CHAINS; k++)
    readAll(values[k], xs, k);
  readAll(other, factor, 0);
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (Element &value : values)
      step(value, other);
  double taken = seconds() - start;
  for (size_t k = 0; k < CHAINS; k++)
    writeAll(out, k, values[k]);
  return taken;
}

// Each `step` products share an inversion.
double timeG2(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count, size_t step) {
  G2 products[MAX_BATCH];
  double start = seconds();
  for (size_t first = 0; first < count; first += step) {
    for (size_t i = first; i < first + step; i++)
      G2::mul(products[i], readUnchecked<G2>(points, i), read<Fr>(scalars + i * scalarLength, scalarLength));
    step == 1 ? products[first].normalize() : G2::normalizeVec(products + first, products + first, step);
    for (size_t i = first; i < first + step; i++) {
      writeAll(out, 2 * i, products[i].x);
      writeAll(out, 2 * i + 1, products[i].y);
    }
  }
  return seconds() - start;
}
} // namespace

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *factor, size_t length,
                    size_t method) {
  if (method > 0 || length < kMinBytes || !setModulus<Fp>(p, length))
    return 0;
  for (size_t k = 0; k < CHAINS; k++)
    x[k] = read<Fp>(xs + k * length, length);
  y = read<Fp>(factor, length);
  return 1;
}

double time_products(size_t rounds, size_t chains) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < chains; k++)
      Fp::mul(x[k], x[k], y);
  return seconds() - start;
}

double time_sums(size_t rounds) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < CHAINS; k++)
      Fp::add(x[k], x[k], y);
  return seconds() - start;
}

void product_result(uint8_t *out, size_t length, size_t chain) { write(out, length, x[chain]); }

int prepare_curve(const Curve *curve, size_t method) {
  coordinateLength = curve->length;
  scalarLength = curve->scalar_length;
  if (method > 0 || !curve->is_weierstrass || curve->length < kMinBytes || curve->length > kMaxBytes)
    return 0;
  bool ready = true;
  if (!strcmp(curve->name, "BLS12-381") || !strcmp(curve->name, "BN254")) {
    initPairing(&ready, curve->length == 48 ? BLS12_381 : BN_SNARK1);
    G1::setOrder(0); // No check of the subgroup.
    return ready;
  }
  if (!strcmp(curve->name, "secp256k1")) {
    initCurve<G1>(&ready, MCL_SECP256K1);
    return ready;
  }
  if (!setModulus<Fp>(curve->p, curve->length) || !setModulus<Fr>(curve->order, scalarLength))
    return 0;
  G1::init(read<Fp>(curve->a, curve->length), read<Fp>(curve->b, curve->length));
  return 1;
}

double time_scalarmults(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    G1 product;
    G1::mul(product, readPoint(points + 2 * i * coordinateLength),
            read<Fr>(scalars + i * scalarLength, scalarLength));
    product.normalize();
    writePoint(out + 2 * i * coordinateLength, product);
  }
  return seconds() - start;
}

double time_batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  G1 products[MAX_BATCH];
  Fr factors[MAX_BATCH];
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    products[i] = readPoint(points + 2 * i * coordinateLength);
    factors[i] = read<Fr>(scalars + i * scalarLength, scalarLength);
  }
  G1::mulEach(products, factors, count);
  G1::normalizeVec(products, products, count);
  for (size_t i = 0; i < count; i++)
    writePoint(out + 2 * i * coordinateLength, products[i]);
  return seconds() - start;
}

int prepare_pairing(const char *name, size_t method) {
  const struct {
    const char *name;
    const CurveParam &parameters;
    size_t length;
  } known[] = {{"BLS12-381", BLS12_381, 48},
               {"BLS12-377", BLS12_377, 48},
               {"BN254", BN_SNARK1, 32},
               {"BN-462", BN462, 58}};
  bool ready = false;
  for (const auto &curve : known)
    if (method == 0 && !strcmp(name, curve.name) && curve.length <= kMaxBytes) {
      initPairing(&ready, curve.parameters);
      coordinateLength = curve.length;
      scalarLength = Fr::getByteSize();
    }
  return ready;
}

double time_fp2_products(uint8_t *out, const uint8_t *xs, const uint8_t *factor, size_t rounds) {
  return timeChains<Fp2>(out, xs, factor, rounds, [](Fp2 &a, const Fp2 &b) { Fp2::mul(a, a, b); });
}

double time_fp2_squares(uint8_t *out, const uint8_t *xs, const uint8_t *factor, size_t rounds) {
  return timeChains<Fp2>(out, xs, factor, rounds, [](Fp2 &a, const Fp2 &) { Fp2::sqr(a, a); });
}

double time_fp12_products(uint8_t *out, const uint8_t *xs, const uint8_t *factor, size_t rounds) {
  return timeChains<Fp12>(out, xs, factor, rounds, [](Fp12 &a, const Fp12 &b) { Fp12::mul(a, a, b); });
}

double time_g2_scalarmults(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  return timeG2(out, scalars, points, count, 1);
}

double time_g2_batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  return timeG2(out, scalars, points, count, count);
}

double time_pairings(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    Fp12 value;
    pairing(value, readUnchecked<G1>(ps, i), readUnchecked<G2>(qs, i));
    writeAll(out, i, value);
  }
  return seconds() - start;
}

// initPairing has told isValid which subgroups to check.
double time_checks(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    G1 p[CHECKED_PAIRS];
    G2 q[CHECKED_PAIRS];
    bool valid = true;
    for (size_t k = 0; k < CHECKED_PAIRS; k++) {
      p[k] = readUnchecked<G1>(ps, i * CHECKED_PAIRS + k);
      q[k] = readUnchecked<G2>(qs, i * CHECKED_PAIRS + k);
      valid = valid && p[k].isValid() && q[k].isValid();
    }
    Fp12 value;
    millerLoopVec(value, p, q, CHECKED_PAIRS);
    finalExp(value, value);
    out[i] = valid && value.isOne();
  }
  return seconds() - start;
}
