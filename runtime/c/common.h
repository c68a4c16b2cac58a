/* ---- What every such file starts with. These names have no underscore, and all later ones have. ---- */

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;

#if defined(__BYTE_ORDER__) && defined(__ORDER_LITTLE_ENDIAN__)
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "this file is for little-endian machines"
#endif
#elif !defined(_MSC_VER) && !defined(PMNS_LITTLE_ENDIAN)
#error "this file is for little-endian machines: define PMNS_LITTLE_ENDIAN if this is one"
#endif

/* C leaves this to the compiler: the conversion must wrap, and the shift must keep the sign. */
#define sar(x, bits) ((u64)((s64)(x) >> (bits)))
typedef char keepssign[sar(~(u64)7, 2) == ~(u64)1 ? 1 : -1];

#if defined(__GNUC__) || defined(__clang__)
#define PMNS_HELPER static __inline__ __attribute__((__unused__))
#ifdef __OPTIMIZE__
#define PMNS_BRIEF PMNS_HELPER __attribute__((__always_inline__))
#else /* Each inlined copy would have variables of its own, and frames would outgrow what is wiped. */
#define PMNS_BRIEF PMNS_HELPER
#endif
#define PMNS_APART static __attribute__((__noinline__))
#define PMNS_HIDE(type, x) __asm__("" : "+r"(x))
#else
#define PMNS_HELPER static inline
#define PMNS_BRIEF static inline
#ifdef _MSC_VER
#define PMNS_APART static __declspec(noinline)
#else
#define PMNS_APART static
#endif
#define PMNS_HIDE(type, x) x = *(volatile type *)&x
#endif

#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__)
/* GCC would gather the words of a result into a vector, which delays the next step, and make copies by
 * memcpy. */
#pragma GCC optimize("no-tree-slp-vectorize", "no-tree-loop-distribute-patterns")
#endif

/* x. A compiler that saw that a word has only two values might turn the arithmetic on it into a branch. */
PMNS_BRIEF u64 hide(u64 x) {
#if UINTPTR_MAX > 0xffffffff || defined(__wasm__)
  PMNS_HIDE(u64, x);
  return x;
#else
  u32 low = (u32)x, high = (u32)(x >> 32);
  PMNS_HIDE(u32, low);
  PMNS_HIDE(u32, high);
  return (u64)high << 32 | low;
#endif
}

/* a if the hidden mask is all ones, and b if it is 0. */
PMNS_BRIEF u64 choose(u64 mask, u64 a, u64 b) { return b ^ (mask & (a ^ b)); }
/* 1 or 0, with no comparison. */
PMNS_HELPER u64 equal(u64 a, u64 b) { return hide((hide((a ^ b) | (0 - (a ^ b))) >> 63) ^ 1); }
PMNS_HELPER u64 below(u64 a, u64 b) { return hide(hide((~a & b) | ((~a | b) & (a - b))) >> 63); }
PMNS_HELPER u64 belowsigned(u64 a, u64 b) { return below(a ^ (u64)1 << 63, b ^ (u64)1 << 63); }
PMNS_HELPER u64 smaller(u64 a, u64 b) { return choose(0 - below(a, b), a, b); }
/* A narrower integer with its sign, which is the bit `sign`, copied upwards. */
PMNS_BRIEF u64 extend(u64 x, u64 sign) { return (x ^ sign) - sign; }
/* a - b, or a if that would be negative. Both are below 2^63. */
PMNS_BRIEF u64 subtractonce(u64 a, u64 b) { return a - b + (hide(sar(a - b, 63)) & b); }

/* An address that may lie outside its array, or be null, so long as nothing is read or written there. */
PMNS_BRIEF void *at(const void *p, u64 bytes) { return (void *)((uintptr_t)p + (uintptr_t)bytes); }
PMNS_BRIEF u64 *words(const void *p) { return (u64 *)at(p, 0); }

/* Little-endian integers with no alignment. */
PMNS_BRIEF u64 load16(const u8 *p) { return (u32)p[0] | (u32)p[1] << 8; }
PMNS_BRIEF u64 load32(const u8 *p) { return (u32)p[0] | (u32)p[1] << 8 | (u32)p[2] << 16 | (u32)p[3] << 24; }
PMNS_BRIEF u64 load64(const u8 *p) { return load32(p) | load32(p + 4) << 32; }
PMNS_BRIEF void store16(u8 *p, u64 x) { p[0] = (u8)x, p[1] = (u8)(x >> 8); }
PMNS_BRIEF void store32(u8 *p, u64 x) { store16(p, x), store16(p + 2, x >> 16); }
PMNS_BRIEF void store64(u8 *p, u64 x) { store32(p, x), store32(p + 4, x >> 32); }
/* The bytes in the opposite order. */
PMNS_BRIEF u64 swap16(u64 x) { return (x & 0xff) << 8 | (x >> 8 & 0xff); }
PMNS_BRIEF u64 swap32(u64 x) {
  u32 y = (u32)x;
  return (u32)(y << 24 | (y & 0xff00) << 8 | (y >> 8 & 0xff00) | y >> 24);
}
PMNS_BRIEF u64 swap64(u64 x) { return swap32(x) << 32 | swap32(x >> 32); }

/* Writes zeros that the compiler may not leave out. */
PMNS_HELPER void clear(volatile u64 *p, size_t count) {
  while (count--)
    p[count] = 0;
}
