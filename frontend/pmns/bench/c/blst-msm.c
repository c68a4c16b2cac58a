/* blst's sum of multiples on G1, on one thread. Integers are big-endian. */
#include "driver.h"

#include <blst.h>
#include <stdlib.h>
#include <string.h>

enum { FP_BYTES = 48, FR_BYTES = 32, SCALAR_BITS = 255 };
static blst_p1_affine *points;
static uint8_t *scalars;
static limb_t *scratch;
static size_t count;

/* Takes the scalars and the points x || y into blst's own types. Returns 0 for another curve. */
int prepare_msm(const char *name, const uint8_t *ks, const uint8_t *xys, size_t wanted) {
  if (strcmp(name, "BLS12-381") != 0)
    return 0;
  free(points), free(scalars), free(scratch);
  count = wanted;
  points = calloc(count + 1, sizeof(*points));
  scalars = calloc(count + 1, FR_BYTES);
  scratch = malloc(blst_p1s_mult_pippenger_scratch_sizeof(count));
  if (!points || !scalars || !scratch)
    return 0;
  for (size_t i = 0; i < count; i++) {
    reverse(scalars + i * FR_BYTES, ks + i * FR_BYTES, FR_BYTES);
    blst_fp_from_bendian(&points[i].x, xys + 2 * i * FP_BYTES);
    blst_fp_from_bendian(&points[i].y, xys + (2 * i + 1) * FP_BYTES);
  }
  return 1;
}

/* Writes the sum, or zeros for infinity, after the clock has stopped. blst cannot take an empty sum. */
double time_msm(size_t rounds, uint8_t *out) {
  blst_p1 sum = {0};
  double start = seconds();
  for (size_t i = 0; count && i < rounds; i++)
    blst_p1s_mult_pippenger(&sum, (const blst_p1_affine *const[]){points, NULL}, count,
                            (const uint8_t *const[]){scalars, NULL}, SCALAR_BITS, scratch);
  double taken = seconds() - start;
  blst_p1_affine affine;
  blst_p1_to_affine(&affine, &sum);
  blst_bendian_from_fp(out, &affine.x);
  blst_bendian_from_fp(out + FP_BYTES, &affine.y);
  return taken;
}
