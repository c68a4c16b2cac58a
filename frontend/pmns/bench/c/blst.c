/* blst: both fields of BLS12-381, of which the smaller is JubJub's, and its tower, groups and pairing. */
#include "pairing.h"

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

/* Points and the elements of the tower are all coefficients in a row. */
static void read_fps(void *values, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    blst_fp_from_bendian((blst_fp *)values + i, bytes + i * FP_BYTES);
}

static void write_fps(uint8_t *out, const void *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    blst_bendian_from_fp(out + i * FP_BYTES, (const blst_fp *)values + i);
}

/* For G1 or G2, whose affine points have `fps` coefficients. A point is taken to be in the subgroup. */
#define MULTIPLES(p, fps, time_single, time_shared)                                                          \
  static void multiply_##p(blst_##p *product, const uint8_t *scalar, const uint8_t *point) {                 \
    blst_##p##_affine affine;                                                                                \
    uint8_t little[FR_BYTES];                                                                                \
    reverse(little, scalar, FR_BYTES);                                                                       \
    read_fps(&affine, point, fps);                                                                           \
    blst_##p##_from_affine(product, &affine);                                                                \
    blst_##p##_mult(product, product, little, SCALAR_BITS);                                                  \
  }                                                                                                          \
                                                                                                             \
  double time_single(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {            \
    double start = seconds();                                                                                \
    for (size_t i = 0; i < count; i++) {                                                                     \
      blst_##p product;                                                                                      \
      multiply_##p(&product, scalars + i * FR_BYTES, points + i * fps * FP_BYTES);                           \
      blst_##p##_from_jacobian(&product, &product);                                                          \
      write_fps(out + i * fps * FP_BYTES, &product, fps);                                                    \
    }                                                                                                        \
    return seconds() - start;                                                                                \
  }                                                                                                          \
                                                                                                             \
  double time_shared(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {            \
    blst_##p products[MAX_BATCH];                                                                            \
    blst_##p##_affine affine[MAX_BATCH];                                                                     \
    double start = seconds();                                                                                \
    for (size_t i = 0; i < count; i++)                                                                       \
      multiply_##p(&products[i], scalars + i * FR_BYTES, points + i * fps * FP_BYTES);                       \
    blst_##p##s_to_affine(affine, (const blst_##p *const[]){products, NULL}, count);                         \
    write_fps(out, affine, count *fps);                                                                      \
    return seconds() - start;                                                                                \
  }

MULTIPLES(p1, 2, time_scalarmults, time_batch)
MULTIPLES(p2, 4, time_g2_scalarmults, time_g2_batch)

/* blst has no table for the generator, and its function for public keys is slower than this. */
double time_base(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count) {
  (void)points;
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    blst_p1 product;
    uint8_t little[FR_BYTES];
    reverse(little, scalars + i * FR_BYTES, FR_BYTES);
    blst_p1_mult(&product, blst_p1_generator(), little, SCALAR_BITS);
    blst_p1_from_jacobian(&product, &product);
    write_fps(out + i * 2 * FP_BYTES, &product, 2);
  }
  return seconds() - start;
}

int prepare_pairing(const char *name, size_t method) { return method == 0 && strcmp(name, "BLS12-381") == 0; }

#define CHAINED(name, degree, step)                                                                          \
  double name(uint8_t *out, const uint8_t *xs, const uint8_t *factor, size_t rounds) {                       \
    blst_fp##degree x[CHAINS], y;                                                                            \
    read_fps(x, xs, CHAINS *degree);                                                                         \
    read_fps(&y, factor, degree);                                                                            \
    double start = seconds();                                                                                \
    for (size_t i = 0; i < rounds; i++)                                                                      \
      for (size_t k = 0; k < CHAINS; k++)                                                                    \
        step;                                                                                                \
    double taken = seconds() - start;                                                                        \
    write_fps(out, x, CHAINS *degree);                                                                       \
    return taken;                                                                                            \
  }

CHAINED(time_fp2_products, 2, blst_fp2_mul(&x[k], &x[k], &y))
CHAINED(time_fp2_squares, 2, blst_fp2_sqr(&x[k], &x[k]))
CHAINED(time_fp12_products, 12, blst_fp12_mul(&x[k], &x[k], &y))

double time_pairings(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    blst_p1_affine p;
    blst_p2_affine q;
    blst_fp12 f;
    read_fps(&p, ps + i * 2 * FP_BYTES, 2);
    read_fps(&q, qs + i * 4 * FP_BYTES, 4);
    blst_miller_loop(&f, &q, &p);
    blst_final_exp(&f, &f);
    write_fps(out + i * 12 * FP_BYTES, &f, 12);
  }
  return seconds() - start;
}

double time_checks(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count) {
  double start = seconds();
  for (size_t i = 0; i < count; i++) {
    blst_p1_affine p[CHECKED_PAIRS];
    blst_p2_affine q[CHECKED_PAIRS];
    blst_fp12 f;
    read_fps(p, ps + i * CHECKED_PAIRS * 2 * FP_BYTES, CHECKED_PAIRS * 2);
    read_fps(q, qs + i * CHECKED_PAIRS * 4 * FP_BYTES, CHECKED_PAIRS * 4);
    int valid = 1;
    for (size_t k = 0; k < CHECKED_PAIRS; k++) {
      valid &= blst_p1_affine_on_curve(&p[k]) & blst_p1_affine_in_g1(&p[k]);
      valid &= blst_p2_affine_on_curve(&q[k]) & blst_p2_affine_in_g2(&q[k]);
    }
    blst_miller_loop_n(&f, (const blst_p2_affine *const[]){q, NULL}, (const blst_p1_affine *const[]){p, NULL},
                       CHECKED_PAIRS);
    blst_final_exp(&f, &f);
    out[i] = valid & blst_fp12_is_one(&f);
  }
  return seconds() - start;
}
