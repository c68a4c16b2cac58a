/* ---- Arithmetic on the 32-bit halves of words. No carry is found by a comparison. ---- */

PMNS_BRIEF u64 halves(u32 high, u32 low) { return (u64)high << 32 | low; }

/* a + b + carry, and a - b - carry. The carry is 0 or 1, and gets the one that comes out. */
PMNS_HELPER u64 addc(u64 *carry, u64 a, u64 b) {
  u64 lower = (u64)(u32)a + (u32)b + (u32)*carry, upper = (a >> 32) + (b >> 32) + (lower >> 32);
  *carry = upper >> 32;
  return halves((u32)upper, (u32)lower);
}
PMNS_HELPER u64 subb(u64 *carry, u64 a, u64 b) {
  u64 lower = (u64)(u32)a - (u32)b - (u32)*carry, upper = (a >> 32) - (b >> 32) - (lower >> 63);
  *carry = upper >> 63;
  return halves((u32)upper, (u32)lower);
}
/* The low word of a * b + c + carry. The carry may be any word, and gets the high one.
 * Each step is a product of halves and two more halves, which is at most 2^64 - 1. */
PMNS_HELPER u64 muladd(u64 *carry, u64 a, u64 b, u64 c) {
  u32 a0 = (u32)a, a1 = (u32)(a >> 32), b0 = (u32)b, b1 = (u32)(b >> 32);
  u64 first = (u64)a0 * b0 + (u32)c + (u32)*carry;
  u64 second = (u64)a1 * b0 + (c >> 32) + (first >> 32);
  u64 third = (u64)a0 * b1 + (u32)second + (*carry >> 32);
  *carry = (u64)a1 * b1 + (second >> 32) + (third >> 32);
  return halves((u32)third, (u32)first);
}

/* By an amount that is not a constant, modulo 64. A shift of a whole word might call a library. */
PMNS_BRIEF u64 shiftleft(u64 x, u64 bits) {
  u32 n = (u32)bits & 31, low = (u32)x << n, high = (u32)(x >> 32) << n | (u32)x >> 1 >> (31 - n);
  return choose(0 - (bits >> 5 & 1), halves(low, 0), halves(high, low));
}
PMNS_BRIEF u64 shiftright(u64 x, u64 bits) {
  u32 n = (u32)bits & 31, high = (u32)(x >> 32) >> n, low = (u32)x >> n | (u32)(x >> 32) << 1 << (31 - n);
  return choose(0 - (bits >> 5 & 1), high, halves(high, low));
}
/* Only for public values. */
PMNS_HELPER u64 divide(u64 a, u64 b) {
  u64 rest = 0;
  for (int i = 0; i < 64; i++) {
    u64 overflows = rest >> 63;
    rest = rest << 1 | a >> 63, a <<= 1;
    if (b && (overflows || rest >= b))
      rest -= b, a |= 1;
  }
  return a;
}

/* Integers modulo 2^128. */
typedef struct {
  u64 low, high;
} u128;
PMNS_BRIEF u128 wide(u64 high, u64 low) {
  u128 x;
  x.low = low, x.high = high;
  return x;
}
PMNS_BRIEF u128 widesigned(u64 x) { return wide(hide(sar(x, 63)), x); }
PMNS_BRIEF u64 low(u128 x) { return x.low; }
PMNS_BRIEF u64 high(u128 x) { return x.high; }
PMNS_HELPER u128 product(u64 a, u64 b) {
  u64 carry = 0, lower = muladd(&carry, a, b, 0);
  return wide(carry, lower);
}
PMNS_HELPER u128 productsigned(u64 a, u64 b) {
  u128 x = product(a, b);
  return wide(x.high - (hide(sar(a, 63)) & b) - (hide(sar(b, 63)) & a), x.low);
}
PMNS_HELPER u128 add128(u128 a, u128 b) {
  u64 carry = 0, lower = addc(&carry, a.low, b.low);
  return wide(a.high + b.high + carry, lower);
}
PMNS_HELPER u128 sub128(u128 a, u128 b) {
  u64 carry = 0, lower = subb(&carry, a.low, b.low);
  return wide(a.high - b.high - carry, lower);
}
PMNS_HELPER u128 mul128(u128 a, u128 b) {
  u128 x = product(a.low, b.low);
  return wide(x.high + a.low * b.high + a.high * b.low, x.low);
}
/* The amounts are constants, from 1 to 127. */
PMNS_BRIEF u128 shl128(u128 x, unsigned bits) {
  u64 lower = shiftleft(x.low, bits);
  return bits < 64 ? wide(shiftleft(x.high, bits) | shiftright(x.low, 64 - bits), lower) : wide(lower, 0);
}
PMNS_BRIEF u128 shr128(u128 x, unsigned bits) {
  u64 upper = shiftright(x.high, bits);
  return bits < 64 ? wide(upper, shiftright(x.low, bits) | shiftleft(x.high, 64 - bits)) : wide(0, upper);
}
PMNS_BRIEF u128 sar128(u128 x, unsigned bits) {
  u64 sign = hide(sar(x.high, 63));
  x = shr128(wide(x.high ^ sign, x.low ^ sign), bits);
  return wide(x.high ^ sign, x.low ^ sign);
}
