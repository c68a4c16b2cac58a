/* Looks for operands on which a mutant differs from the product or square that it was made from. It shares
 * nothing with `pmns check`: words are runs of equal bits, and the object's own functions solve for operands
 * that give such a sum after one row of the product, or as a square. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { MAX_WORDS = 16, PRODUCTS_PER_INVERSE = 8 };

typedef struct {
  uint64_t w[MAX_WORDS];
} Element;
typedef void (*Binary)(Element *, const Element *, const Element *);
typedef void (*Unary)(Element *, const Element *);

typedef struct {
  size_t n;
  const uint64_t *p;
  Binary mul;
  Unary sqr, inv;
  int (*sqrt)(Element *, const Element *);
} Field;

static uint64_t next(void) {
  static uint64_t state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

/* Takes p off a, unless a is below p. */
static void subtract(const Field *f, Element *a) {
  Element less = *a;
  uint64_t borrow = 0;
  for (size_t j = 0; j < f->n; ++j) {
    less.w[j] = a->w[j] - f->p[j] - borrow;
    borrow = a->w[j] < f->p[j] || (a->w[j] == f->p[j] && borrow);
  }
  if (!borrow)
    *a = less;
}

static Element draw(const Field *f) {
  Element a = {{0}};
  uint64_t run = -(next() & 1), change = next() % 8, noise = next() % 4, base = -(uint64_t)(next() % 4 == 0);
  for (size_t j = 0; j < f->n; ++j) {
    a.w[j] = run;
    while (next() % 10 < change) {
      uint64_t from = next() % 2 ? next() % 64 : next() % 3 * 63 / 2;
      a.w[j] ^= UINT64_MAX << from;
      run = ~run;
    }
    a.w[j] = next() % 8 < noise ? next() : a.w[j] ^ (base & f->p[j]);
  }
  a.w[f->n - 1] &= UINT64_MAX >> __builtin_clzll(f->p[f->n - 1]);
  subtract(f, &a);
  return a;
}

/* The element which, times a sum, gives the factor that leads to that sum after so many rows with b. */
static Element solver(const Field *f, const Element *b, size_t rows) {
  Element low = {{0}}, shift = {{0}};
  memcpy(low.w, b->w, 8 * rows);
  f->inv(&low, &low);
  if (rows < f->n) {
    shift.w[rows] = 1;
    f->mul(&low, &low, &shift);
  }
  return low;
}

/* found[i] becomes 1 if products[i] is wrong. */
void search_products(const Field *f, const Binary *products, size_t count, size_t rounds, uint8_t *found) {
  Element b, inverse, right, got;
  for (size_t round = 0; round < rounds; ++round) {
    if (round % PRODUCTS_PER_INVERSE == 0) {
      b = draw(f);
      inverse = solver(f, &b, 1 + next() % f->n);
    }
    Element a = draw(f);
    if (round % 2)
      f->mul(&a, &a, &inverse);
    f->mul(&right, &a, &b);
    for (size_t i = 0; i < count; ++i) {
      if (!found[i]) {
        products[i](&got, &a, &b);
        found[i] = memcmp(&got, &right, 8 * f->n) != 0;
      }
    }
  }
}

void search_squares(const Field *f, const Unary *squares, size_t count, size_t rounds, uint8_t *found) {
  Element right, got;
  for (size_t round = 0; round < rounds; ++round) {
    Element a = draw(f);
    if (round % 32 == 0)
      f->sqrt(&a, &a);
    f->sqr(&right, &a);
    for (size_t i = 0; i < count; ++i) {
      if (!found[i]) {
        squares[i](&got, &a);
        found[i] = memcmp(&got, &right, 8 * f->n) != 0;
      }
    }
  }
}
