/* An x-only Montgomery ladder over GF(p^2) = GF(p)[i], p = 5 2^248 - 1, which is a field of isogeny-based
 * signatures. It walks to a supersingular curve, and checks that p + 1 is a multiple of a point's order.
 *
 *   pmns compile step.txt --field '5*2^248 - 1' --degree 2 --name fp2 -o out
 *   cc -Iout main.c out/fp2.o -o ladder && ./ladder
 */
#include <stdio.h>

#include "fp2.h"

enum { COEFFICIENT_BYTES = FP2_BYTES / 2, SCALAR_BYTES = 32, WALK = 20 };

/* c0 + c1 i */
static fp2_fe small(uint8_t c0, uint8_t c1) {
  uint8_t bytes[FP2_BYTES] = {0};
  bytes[COEFFICIENT_BYTES - 1] = c0;
  bytes[FP2_BYTES - 1] = c1;
  fp2_fe element;
  fp2_from_bytes(&element, bytes);
  return element;
}

static void swap_if(fp2_fe *a, fp2_fe *b, int bit) {
  fp2_fe old = *a;
  fp2_select(a, a, b, bit);
  fp2_select(b, b, &old, bit);
}

/* (X : Z) of k P on y^2 = x^3 + a x^2 + x, from the x of P, which must not be 0. The time hides k. */
static void ladder(fp2_fe *X, fp2_fe *Z, const uint8_t *k, const fp2_fe *x, const fp2_fe *a) {
  fp2_fe X3 = *x, Z3 = small(1, 0), a24 = small(2, 0), quarter = small(4, 0);
  fp2_inv(&quarter, &quarter);
  fp2_add(&a24, &a24, a);
  fp2_mul(&a24, &a24, &quarter);
  *X = small(1, 0);
  *Z = small(0, 0);
  int swapped = 0;
  for (int i = 0; i < 8 * SCALAR_BYTES; ++i) {
    int bit = k[i / 8] >> (7 - i % 8) & 1;
    swap_if(X, &X3, swapped ^ bit);
    swap_if(Z, &Z3, swapped ^ bit);
    swapped = bit;
    fp2_step(X, Z, &X3, &Z3, X, Z, &X3, &Z3, x, &a24);
  }
  swap_if(X, &X3, swapped);
  swap_if(Z, &Z3, swapped);
}

/* Follows an isogeny of degree 2. Its kernel has x = r, where r^2 + a r + 1 = 0. The new a is 2 - 4 r^2. */
static void walk(fp2_fe *a) {
  fp2_fe twice_r, two = small(2, 0), four = small(4, 0);
  fp2_sqr(&twice_r, a);
  fp2_sub(&twice_r, &twice_r, &four);
  fp2_sqrt(&twice_r, &twice_r);
  fp2_sub(&twice_r, &twice_r, a);
  fp2_sqr(a, &twice_r);
  fp2_sub(a, &two, a);
}

static int is_on_curve(const fp2_fe *x, const fp2_fe *a) {
  fp2_fe y, one = small(1, 0);
  fp2_add(&y, x, a);
  fp2_mul(&y, &y, x);
  fp2_add(&y, &y, &one);
  fp2_mul(&y, &y, x);
  return fp2_sqrt(&y, &y) == 0;
}

static void print(const char *name, const fp2_fe *element) {
  uint8_t bytes[FP2_BYTES];
  fp2_to_bytes(bytes, element);
  printf("%s = 0x", name);
  for (int i = 0; i < FP2_BYTES; ++i)
    printf(i == COEFFICIENT_BYTES ? " + i 0x%02x" : "%02x", bytes[i]);
  printf("\n");
}

int main(void) {
  /* y^2 = x^3 + x has (p + 1)^2 points, and so has each curve on the walk. */
  fp2_fe a = small(0, 0), x, X, Z;
  for (int i = 0; i < WALK; ++i)
    walk(&a);
  uint8_t tried = 0;
  do
    x = small(++tried, 1);
  while (!is_on_curve(&x, &a));
  print("A", &a);
  print("x(P)", &x);

  uint8_t k[SCALAR_BYTES] = {5}; /* p + 1 */
  ladder(&X, &Z, k, &x, &a);
  int vanishes = fp2_is_zero(&Z) && !fp2_is_zero(&X);

  k[SCALAR_BYTES - 1] = 2;
  ladder(&X, &Z, k, &x, &a);
  fp2_inv(&Z, &Z);
  fp2_mul(&X, &X, &Z);
  print("x((p + 3) P)", &X);
  printf("(p + 1) P is %s\n", vanishes ? "the point at infinity" : "NOT the point at infinity");
  return !vanishes;
}
