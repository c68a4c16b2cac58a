// mcl: products and Weierstrass curves over any prime of up to MCL_FP_BIT bits. The build for 384 bits
// also has BLS12-381 with its endomorphism and its AVX-512 batches.
#include "driver.h"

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
  if (method > 0 || !curve->is_weierstrass || curve->length < kMinBytes)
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
