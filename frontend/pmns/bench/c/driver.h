/* What `pmns bench` asks of a peer. A driver defines the groups of functions that its library can serve.
 * Integers are big-endian, and a `time_` function runs its own loop and returns the seconds that it took.
 * A library may have several methods for one job, numbered from 0; the fastest counts.
 * rust/driver.rs says the same in Rust. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A latency run multiplies one value again and again; a throughput run takes turns on this many. */
enum { CHAINS = 4, MAX_BATCH = 64 };

/* The thread's own time, which stands still while another process has the core. */
static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void reverse(uint8_t *out, const uint8_t *in, size_t length) {
  for (size_t i = 0; i < length; i++)
    out[i] = in[length - 1 - i];
}

/* Keeps the compiler from merging the sums of several rounds into one product. */
static inline void barrier(void) { __asm__ volatile("" ::: "memory"); }

const char *version(void);

/* Takes CHAINS elements in `xs`. Like every `prepare_` function, returns 0 if the method does not apply. */
int prepare_product(const uint8_t *p, const uint8_t *xs, const uint8_t *y, size_t length, size_t method);
/* Each round sets x[k] = x[k] y for k below `chains`, which is 1 or CHAINS. */
double time_products(size_t rounds, size_t chains);
/* Each round sets x[k] = x[k] + y for every k. */
double time_sums(size_t rounds);
void product_result(uint8_t *out, size_t length, size_t chain);

typedef struct {
  const char *name; /* In the catalogue, or empty. */
  size_t is_weierstrass, length, scalar_length;
  const uint8_t *p, *a, *b, *order, *generator;
} Curve;

/* From bytes to bytes, on up to MAX_BATCH points x || y of the prime-order subgroup. */
int prepare_curve(const Curve *curve, size_t method);
double time_scalarmults(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);
/* The same, for a library that gains from having all the points at once. */
double time_batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);
/* The same, when every point is the generator. */
double time_base(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);
/* Defined by a driver whose library writes only the low bit of x. The rest of x is then zero. */
void writes_parity_of_x(void);

/* On the little-endian strings of RFC 7748. */
double time_x25519(uint8_t *out, const uint8_t *scalars, const uint8_t *us, size_t count);

/* GF(p)[X]/(X^degree - nonresidue). Elements and exponents take `length` bytes; there are CHAINS of each.
 * It serves time_products and product_result too. */
int prepare_extension(size_t p, size_t degree, size_t nonresidue, const uint8_t *xs, const uint8_t *y,
                      const uint8_t *exponents, size_t length);
int prepare_modular_power(const uint8_t *modulus, const uint8_t *xs, const uint8_t *exponents, size_t length);
/* Each round works on all the CHAINS elements, and leaves them as they were. */
double time_inverses(size_t rounds);
double time_powers(size_t rounds);
void last_result(uint8_t *out, size_t length, size_t chain);

#ifdef __cplusplus
}
#endif
