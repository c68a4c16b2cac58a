//! The curve's constants, against its functions.

use crate::curve::*;
use crate::{Fe, BYTES};

#[test]
#[cfg(has = "from_bytes")]
fn the_modulus_is_the_first_integer_to_be_refused() {
    let mut less = MODULUS;
    less[BYTES - 1] -= 1;
    assert!(bool::from(Fe::from_bytes(&MODULUS).is_none()));
    assert_eq!(Fe::from_bytes(&less).unwrap().to_bytes(), less);
}
