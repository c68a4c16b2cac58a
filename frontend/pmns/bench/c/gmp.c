/* GMP's Montgomery product, as mpn_powm forms it. Each of its three reductions is a method.
 * Also mpz_powm. */
#include "driver.h"

#include <gmp.h>

/* Exported by libgmp, but declared only in its private header. */
mp_limb_t redc_1(mp_ptr, mp_ptr, mp_srcptr, mp_size_t, mp_limb_t) __asm__("__gmpn_redc_1");
mp_limb_t redc_2(mp_ptr, mp_ptr, mp_srcptr, mp_size_t, mp_srcptr) __asm__("__gmpn_redc_2");
void redc_n(mp_ptr, mp_ptr, mp_srcptr, mp_size_t, mp_srcptr) __asm__("__gmpn_redc_n");

enum { MAX_LIMBS = 64, MIN_LIMBS_FOR_REDC_N = 9 };
static mp_limb_t modulus[MAX_LIMBS], inverse[MAX_LIMBS], x[CHAINS][MAX_LIMBS], y[MAX_LIMBS];
static mp_size_t n;
static size_t reduction;

static void put(mp_limb_t *limbs, const mpz_t value) {
  for (mp_size_t i = 0; i < n; i++)
    limbs[i] = mpz_getlimbn(value, i);
}

static void enter(mp_limb_t *limbs, const uint8_t *bytes, size_t length, const mpz_t p) {
  mpz_t value;
  mpz_init(value);
  mpz_import(value, length, 1, 1, 1, 0, bytes);
  mpz_mul_2exp(value, value, 64 * n);
  mpz_mod(value, value, p);
  put(limbs, value);
  mpz_clear(value);
}

const char *version(void) { return gmp_version; }

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *b, size_t length, size_t method) {
  n = (mp_size_t)(length + 7) / 8;
  reduction = method;
  if (n > MAX_LIMBS || method > 2 || (method == 1 && n < 2) || (method == 2 && n < MIN_LIMBS_FOR_REDC_N))
    return 0;
  mpz_t prime, radix, value;
  mpz_inits(prime, radix, value, NULL);
  mpz_import(prime, length, 1, 1, 1, 0, p);
  put(modulus, prime);
  mpz_setbit(radix, 64 * n);
  mpz_invert(value, prime, radix);
  if (method < 2)
    mpz_sub(value, radix, value);
  put(inverse, value);
  for (size_t k = 0; k < CHAINS; k++)
    enter(x[k], xs + k * length, length, prime);
  enter(y, b, length, prime);
  mpz_clears(prime, radix, value, NULL);
  return 1;
}

static inline void multiply(mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
  mp_limb_t product[2 * MAX_LIMBS];
  mpn_mul_n(product, a, b, n);
  if (reduction == 2)
    redc_n(r, product, modulus, n, inverse);
  else if (reduction ? redc_2(r, product, modulus, n, inverse) : redc_1(r, product, modulus, n, inverse[0]))
    mpn_sub_n(r, r, modulus, n);
}

void product_once(void) { multiply(x[1], x[0], y); }

double time_products(size_t rounds, size_t chains) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < chains; k++)
      multiply(x[k], x[k], y);
  return seconds() - start;
}

/* Like the product, it branches on the values. */
double time_sums(size_t rounds) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < CHAINS; k++)
      if (mpn_add_n(x[k], x[k], y, n) || mpn_cmp(x[k], modulus, n) >= 0)
        mpn_sub_n(x[k], x[k], modulus, n);
  return seconds() - start;
}

void product_result(uint8_t *out, size_t length, size_t chain) {
  mp_limb_t one[MAX_LIMBS] = {1}, value[MAX_LIMBS];
  multiply(value, x[chain], one);
  for (size_t i = 0; i < length; i++)
    out[length - 1 - i] = (uint8_t)(value[i / 8] >> 8 * (i % 8));
}

static mpz_t odd, bases[CHAINS], exponents[CHAINS], powers[CHAINS];

int prepare_modular_power(const uint8_t *m, const uint8_t *xs, const uint8_t *es, size_t length) {
  static int initialised;
  if (!initialised++) {
    mpz_init(odd);
    for (size_t k = 0; k < CHAINS; k++)
      mpz_inits(bases[k], exponents[k], powers[k], NULL);
  }
  mpz_import(odd, length, 1, 1, 1, 0, m);
  for (size_t k = 0; k < CHAINS; k++) {
    mpz_import(bases[k], length, 1, 1, 1, 0, xs + k * length);
    mpz_import(exponents[k], length, 1, 1, 1, 0, es + k * length);
  }
  return 1;
}

double time_powers(size_t rounds) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < CHAINS; k++)
      mpz_powm(powers[k], bases[k], exponents[k], odd);
  return seconds() - start;
}

void last_result(uint8_t *out, size_t length, size_t chain) {
  for (size_t i = 0; i < length; i++)
    out[length - 1 - i] = (uint8_t)(mpz_getlimbn(powers[chain], (mp_size_t)i / 8) >> 8 * (i % 8));
}
