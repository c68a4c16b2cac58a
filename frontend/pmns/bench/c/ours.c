/* Times the exported functions of a compiled object. */
#include "driver.h"

#include <stdlib.h>

#define W1(i) a[i]
#define W3(i) W1(i), W1((i) + 1), W1((i) + 2)
#define W6(i) W3(i), W3((i) + 3)
#define W12(i) W6(i), W6((i) + 6)
#define W24(i) W12(i), W12((i) + 12)
#define W36(i) W24(i), W12((i) + 24)
#define W96(i) W24(i), W24((i) + 24), W24((i) + 48), W24((i) + 72)
#define T3 size_t, size_t, size_t
#define T6 T3, T3
#define T12 T6, T6
#define T24 T12, T12
#define T36 T24, T12
#define T96 T24, T24, T24, T24

#define LOOP(n)                                                                                              \
  case n:                                                                                                    \
    for (size_t i = 0; i < rounds; i++)                                                                      \
      for (const size_t *a = words; a < words + calls * (n); a += (n))                                       \
        ((void (*)(T##n))function)(W##n(0));                                                                 \
    break

/* Each round makes `calls` calls, each on the next `arity` words. A function ignores the words that it does
 * not take, so a few arities serve every signature. */
double time_calls(void (*function)(void), const size_t *words, size_t arity, size_t calls, size_t rounds) {
  double start = seconds();
  switch (arity) {
    LOOP(3);
    LOOP(6);
    LOOP(12);
    LOOP(24);
    LOOP(36);
    LOOP(96);
  default:
    abort();
  }
  return seconds() - start;
}
