/* ---- What follows from those. ---- */

/* a + carry, after the last product of a row. */
PMNS_BRIEF u64 addtop(u64 *carry, u64 a) {
  u64 b = *carry;
  *carry = 0;
  return addc(carry, a, b);
}

PMNS_BRIEF u128 and128(u128 a, u128 b) { return wide(high(a) & high(b), low(a) & low(b)); }
PMNS_BRIEF u128 or128(u128 a, u128 b) { return wide(high(a) | high(b), low(a) | low(b)); }
PMNS_BRIEF u128 xor128(u128 a, u128 b) { return wide(high(a) ^ high(b), low(a) ^ low(b)); }
PMNS_BRIEF u128 choose128(u64 mask, u128 a, u128 b) {
  return wide(choose(mask, high(a), high(b)), choose(mask, low(a), low(b)));
}
PMNS_BRIEF u128 subtractonce128(u128 a, u128 b) {
  u128 less = sub128(a, b);
  return choose128(hide(sar(high(less), 63)), a, less);
}
PMNS_BRIEF u128 load128(const u64 *p) { return wide(p[1], p[0]); }
PMNS_BRIEF void store128(u64 *p, u128 x) { p[0] = low(x), p[1] = high(x); }

PMNS_HELPER u64 shiftsigned(u64 x, u64 bits) {
  u64 sign = hide(sar(x, 63));
  return shiftright(x ^ sign, bits) ^ sign;
}
/* It rounds towards 0. Only for public values. */
PMNS_HELPER u64 dividesigned(u64 a, u64 b) {
  u64 quotient = divide(a >> 63 ? 0 - a : a, b >> 63 ? 0 - b : b);
  return (a ^ b) >> 63 ? 0 - quotient : quotient;
}
