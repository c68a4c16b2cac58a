/* What `pmns bench` asks of a library of pairings, beside driver.h. rust/ark-pairing.rs says the same in
 * Rust. An element of a tower is its coefficients in GF(p), lowest degree first at each level. */
#pragma once

#include "driver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CHECKED_PAIRS = 4 };

/* Takes the curve's name in the catalogue. Methods differ only in how they multiply in G2. */
int prepare_pairing(const char *name, size_t method);

/* Each round sets x[k] = x[k] y, or squares x[k], for every k below CHAINS. The clock does not run while `xs`
 * and `y` are read or `out` is written. */
double time_fp2_products(uint8_t *out, const uint8_t *xs, const uint8_t *y, size_t rounds);
double time_fp2_squares(uint8_t *out, const uint8_t *xs, const uint8_t *y, size_t rounds);
double time_fp12_products(uint8_t *out, const uint8_t *xs, const uint8_t *y, size_t rounds);

/* As time_scalarmults and time_batch. */
double time_g2_scalarmults(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);
double time_g2_batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t count);

/* From bytes to bytes, with no check of the points. */
double time_pairings(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count);
/* Each result is a byte: whether the next CHECKED_PAIRS pairs are on their curves and in their subgroups, and
 * their pairings multiply to one. */
double time_checks(uint8_t *out, const uint8_t *ps, const uint8_t *qs, size_t count);

#ifdef __cplusplus
}
#endif
