/* blst: both fields of BLS12-381, of which the smaller is JubJub's, and G1. */
#include "driver.h"

#include <blst.h>
#include <string.h>

enum { FP_BYTES = 48, FR_BYTES = 32, SCALAR_BITS = 255 };
static blst_fp fp_x[CHAINS], fp_y;
static blst_fr fr_x[CHAINS], fr_y;
static int is_fp;

static void read_fr(blst_fr *value, const uint8_t *bytes) {
  blst_scalar scalar;
  blst_scalar_from_bendian(&scalar, bytes);
  blst_fr_from_scalar(value, &scalar);
}

static void write_fr(uint8_t *out, const blst_fr *value) {
  blst_scalar scalar;
  blst_scalar_from_fr(&scalar, value);
  blst_bendian_from_scalar(out, &scalar);
}

/* Whether p is one more than the field's -1. */
static int is_modulus(const uint8_t *p) {
  uint8_t bytes[FP_BYTES] = {0};
  size_t length = is_fp ? FP_BYTES : FR_BYTES;
  bytes[length - 1] = 1;
  if (is_fp) {
    blst_fp_from_bendian(&fp_y, bytes);
    blst_fp_cneg(&fp_y, &fp_y, true);
    blst_bendian_from_fp(bytes, &fp_y);
  } else {
    read_fr(&fr_y, bytes);
    blst_fr_cneg(&fr_y, &fr_y, true);
    write_fr(bytes, &fr_y);
  }
  bytes[length - 1] |= 1;
  return memcmp(bytes, p, length) == 0;
}

int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *y, size_t length, size_t method) {
  is_fp = length == FP_BYTES;
  if (method > 0 || !(is_fp || length == FR_BYTES) || !is_modulus(p))
    return 0;
  for (size_t k = 0; k < CHAINS; k++)
    is_fp ? blst_fp_from_bendian(&fp_x[k], xs + k * length) : read_fr(&fr_x[k], xs + k * length);
  is_fp ? blst_fp_from_bendian(&fp_y, y) : read_fr(&fr_y, y);
  return 1;
}

double time_products(size_t rounds, size_t chains) {
  double start = seconds();
  if (is_fp)
    for (size_t i = 0; i < rounds; i++)
      for (size_t k = 0; k < chains; k++)
        blst_fp_mul(&fp_x[k], &fp_x[k], &fp_y);
  else
    for (size_t i = 0; i < rounds; i++)
      for (size_t k = 0; k < chains; k++)
        blst_fr_mul(&fr_x[k], &fr_x[k], &fr_y);
  return seconds() - start;
}

double time_sums(size_t rounds) {
  double start = seconds();
  if (is_fp)
    for (size_t i = 0; i < rounds; i++)
      for (size_t k = 0; k < CHAINS; k++)
        blst_fp_add(&fp_x[k], &fp_x[k], &fp_y);
  else
    for (size_t i = 0; i < rounds; i++)
      for (size_t k = 0; k < CHAINS; k++)
        blst_fr_add(&fr_x[k], &fr_x[k], &fr_y);
  return seconds() - start;
}

void product_result(uint8_t *out, size_t length, size_t chain) {
  length == FP_BYTES ? blst_bendian_from_fp(out, &fp_x[chain]) : write_fr(out, &fr_x[chain]);
}

int prepare_curve(const Curve *curve, size_t method) {
  return method == 0 && strcmp(curve->name, "BLS12-381") == 0;
}

/* blst_p1_deserialize checks that the point is on the curve, and not that it is in the subgroup. */
static void multiply(blst_p1 *product, const uint8_t *scalar, const uint8_t *point) {
  blst_p1_affine affine = {0};
  uint8_t little[FR_BYTES];
  reverse(little, scalar, FR_BYTES);
  blst_p1_deserialize(&affine, point);
  blst_p1_from_affine(product, &affine);
  blst_p1_mult(product, product, little, SCALAR_BITS);
}

double time_scalarmults(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    blst_p1 product;
    multiply(&product, scalars + i * FR_BYTES, points + i * 2 * FP_BYTES);
    blst_p1_serialize(out + i * 2 * FP_BYTES, &product);
  }
  return seconds() - start;
}

double time_batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  blst_p1 products[MAX_BATCH];
  blst_p1_affine affine[MAX_BATCH];
  double start = seconds();
  for (size_t i = 0; i < count; i++)
    multiply(&products[i], scalars + i * FR_BYTES, points + i * 2 * FP_BYTES);
  blst_p1s_to_affine(affine, (const blst_p1 *const[]){products, NULL}, count);
  for (size_t i = 0; i < count; i++)
    blst_p1_affine_serialize(out + i * 2 * FP_BYTES, &affine[i]);
  return seconds() - start;
}

/* blst has no table for the generator, and its function for public keys is slower than this. */
double time_base(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  (void)points;
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    blst_p1 product;
    uint8_t little[FR_BYTES];
    reverse(little, scalars + i * FR_BYTES, FR_BYTES);
    blst_p1_mult(&product, blst_p1_generator(), little, SCALAR_BITS);
    blst_p1_serialize(out + i * 2 * FP_BYTES, &product);
  }
  return seconds() - start;
}
