/* GMP's product with a division, by its integers: mpz_mul and mpz_mod. */
#include "driver.h"

#include <gmp.h>

static mpz_t modulus, x[CHAINS], y, product;

const char *version(void) { return gmp_version; }

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *b, size_t length, size_t method) {
  static int initialised;
  if (!initialised) {
    initialised = 1;
    mpz_inits(modulus, y, product, NULL);
    for (size_t k = 0; k < CHAINS; k++)
      mpz_init(x[k]);
  }
  mpz_import(modulus, length, 1, 1, 1, 0, p);
  for (size_t k = 0; k < CHAINS; k++)
    mpz_import(x[k], length, 1, 1, 1, 0, xs + k * length);
  mpz_import(y, length, 1, 1, 1, 0, b);
  return method == 0;
}

static inline void multiply(mpz_t r, const mpz_t a) {
  mpz_mul(product, a, y);
  mpz_mod(r, product, modulus);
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
    out[length - 1 - i] = (uint8_t)(mpz_getlimbn(x[chain], (mp_size_t)i / 8) >> 8 * (i % 8));
}
