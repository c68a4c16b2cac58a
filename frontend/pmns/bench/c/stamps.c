/* Readings of the time-stamp counter, around one call at a time. x86-64 only. */
#include "driver.h"

#include <x86intrin.h>

/* The fences keep the work between two readings from starting before the first, or ending after the last. */
static inline uint64_t stamp(void) {
  _mm_lfence();
  uint64_t now = __rdtsc();
  _mm_lfence();
  return now;
}

/* A peer's `product_once` ignores the arguments. It sets x[1] = x[0] y, in the terms of driver.h. */
void stamp_calls(uint64_t *ticks, size_t runs, void (*function)(void *, void *, void *), void *r, void *a,
                 void *b) {
  for (size_t i = 0; i < runs; i++) {
    uint64_t start = stamp();
    function(r, a, b);
    ticks[i] = stamp() - start;
  }
}

void nothing(void *r, void *a, void *b) {
  (void)r;
  (void)a;
  (void)b;
}

/* Delays of every length up to a few hundred cycles, whose readings show the counter's step. */
void stamp_delays(uint64_t *ticks, size_t runs) {
  for (size_t i = 0; i < runs; i++) {
    uint64_t start = stamp();
    for (size_t left = i % 512; left > 0; left--)
      __asm__ volatile("" : "+r"(left));
    ticks[i] = stamp() - start;
  }
}

static double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds_of_a_tick(void) {
  double start = wall_seconds(), now;
  uint64_t first = stamp();
  while ((now = wall_seconds()) < start + 2e-3)
    ;
  return (now - start) / (double)(stamp() - first);
}
