/* GMP's product with a division, by its low-level functions: mpn_mul_n and mpn_tdiv_qr. */
#include "driver.h"

#include <gmp.h>

enum { MAX_LIMBS = 64 };
static mp_limb_t modulus[MAX_LIMBS], x[CHAINS][MAX_LIMBS], y[MAX_LIMBS];
static mp_size_t n;

static void put(mp_limb_t *limbs, const uint8_t *bytes, size_t length) {
  mpn_zero(limbs, n);
  for (size_t i = 0; i < length; i++)
    limbs[i / 8] |= (mp_limb_t)bytes[length - 1 - i] << 8 * (i % 8);
}

const char *version(void) { return gmp_version; }

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *b, size_t length, size_t method) {
  n = (mp_size_t)(length + 7) / 8;
  if (n > MAX_LIMBS || method > 0)
    return 0;
  put(modulus, p, length);
  for (size_t k = 0; k < CHAINS; k++)
    put(x[k], xs + k * length, length);
  put(y, b, length);
  return 1;
}

static inline void multiply(mp_limb_t *r, const mp_limb_t *a) {
  mp_limb_t product[2 * MAX_LIMBS], quotient[MAX_LIMBS + 1];
  mpn_mul_n(product, a, y, n);
  mpn_tdiv_qr(quotient, r, 0, product, 2 * n, modulus, n);
}

void product_once(void) { multiply(x[1], x[0]); }

double time_products(size_t rounds, size_t chains) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < chains; k++)
      multiply(x[k], x[k]);
  return seconds() - start;
}

void product_result(uint8_t *out, size_t length, size_t chain) {
  for (size_t i = 0; i < length; i++)
    out[length - 1 - i] = (uint8_t)(x[chain][i / 8] >> 8 * (i % 8));
}
