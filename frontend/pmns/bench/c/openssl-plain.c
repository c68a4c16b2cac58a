/* OpenSSL's product with a division, BN_mod_mul. */
#include "driver.h"

#include <openssl/bn.h>
#include <openssl/crypto.h>

static BN_CTX *context;
static BIGNUM *modulus, *x[CHAINS], *y;

const char *version(void) { return OpenSSL_version(OPENSSL_VERSION_STRING); }

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *b, size_t length, size_t method) {
  context = context ? context : BN_CTX_new();
  modulus = BN_bin2bn(p, (int)length, modulus);
  for (size_t k = 0; k < CHAINS; k++)
    x[k] = BN_bin2bn(xs + k * length, (int)length, x[k]);
  y = BN_bin2bn(b, (int)length, y);
  return method == 0;
}

void product_once(void) { BN_mod_mul(x[1], x[0], y, modulus, context); }

double time_products(size_t rounds, size_t chains) {
  double start = seconds();
  for (size_t i = 0; i < rounds; i++)
    for (size_t k = 0; k < chains; k++)
      BN_mod_mul(x[k], x[k], y, modulus, context);
  return seconds() - start;
}

void product_result(uint8_t *out, size_t length, size_t chain) { BN_bn2binpad(x[chain], out, (int)length); }
