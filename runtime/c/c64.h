/* ---- Arithmetic for a compiler with a 128-bit type. ---- */

#ifndef __SIZEOF_INT128__
#error "this file needs unsigned __int128: make it again with --target c32"
#endif
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

/* Two carries, of which at most one is set. Each compiler finds its carry flag in only one of these forms. */
#ifdef __clang__
#define either(a, b) ((u64)(a) | (u64)(b))
#else
#define either(a, b) ((u64)(a) + (u64)(b))
#endif

/* a + b + carry, and a - b - carry. The carry is 0 or 1, and gets the one that comes out. */
PMNS_BRIEF u64 addc(u64 *carry, u64 a, u64 b) {
  u64 sum = a + b, total = sum + *carry;
  *carry = either(sum < a, total < sum);
  return total;
}
PMNS_BRIEF u64 subb(u64 *carry, u64 a, u64 b) {
  u64 difference = a - b, total = difference - *carry;
  *carry = either(a < b, difference < *carry);
  return total;
}
/* The low word of a * b + c + carry. The carry may be any word, and gets the high one. */
PMNS_BRIEF u64 muladd(u64 *carry, u64 a, u64 b, u64 c) {
#ifdef __clang__
  u128 total = (u128)a * b + c + *carry;
  *carry = (u64)(total >> 64);
  return (u64)total;
#else /* GCC spills sums of 128 bits. The barriers keep it from merging the two additions of a carry. */
  u128 product = (u128)a * b;
  u64 low = (u64)product, high = (u64)(product >> 64);
  low += c;
  high = hide(high + (low < c));
  low += *carry;
  *carry = hide(high + (low < *carry));
  return low;
#endif
}

/* By an amount that is not a constant, modulo 64. */
PMNS_BRIEF u64 shiftleft(u64 x, u64 bits) { return x << (bits & 63); }
PMNS_BRIEF u64 shiftright(u64 x, u64 bits) { return x >> (bits & 63); }
/* Only for public values. */
PMNS_BRIEF u64 divide(u64 a, u64 b) { return b ? a / b : 0; }

/* Integers modulo 2^128. */
PMNS_BRIEF u128 wide(u64 high, u64 low) { return (u128)high << 64 | low; }
PMNS_BRIEF u128 widesigned(u64 x) { return (u128)(s128)(s64)x; }
PMNS_BRIEF u64 low(u128 x) { return (u64)x; }
PMNS_BRIEF u64 high(u128 x) { return (u64)(x >> 64); }
PMNS_BRIEF u128 product(u64 a, u64 b) { return (u128)a * b; }
PMNS_BRIEF u128 productsigned(u64 a, u64 b) { return (u128)((s128)(s64)a * (s64)b); }
PMNS_BRIEF u128 add128(u128 a, u128 b) { return a + b; }
PMNS_BRIEF u128 sub128(u128 a, u128 b) { return a - b; }
PMNS_BRIEF u128 mul128(u128 a, u128 b) { return a * b; }
PMNS_BRIEF u128 shl128(u128 x, unsigned bits) { return x << bits; }
PMNS_BRIEF u128 shr128(u128 x, unsigned bits) { return x >> bits; }
PMNS_BRIEF u128 sar128(u128 x, unsigned bits) { return (u128)((s128)x >> bits); }
