//! What only GF(p^m) has, against answers that FLINT computed.

use super::answers::*;
use super::*;

#[test]
#[cfg(has = "pow_vartime")]
fn public_powers() {
    assert_eq!(A.map(|a| element(a).pow_vartime(&EXPONENT).to_bytes()), POWER.map(hex));
}

#[test]
#[cfg(has = "pow_fixed")]
fn powers_from_a_table() {
    assert_eq!(A.map(|a| crate::PowTable::new(&element(a)).pow(&EXPONENT).to_bytes()), POWER.map(hex));
}

#[test]
#[cfg(any(has = "frobenius", has = "x8_frobenius"))]
fn frobenius() {
    #[cfg(has = "frobenius")]
    assert_eq!(A.map(|a| element(a).frobenius().to_bytes()), FROBENIUS.map(hex));
    #[cfg(has = "x8_frobenius")]
    assert_eq!(eight(A).frobenius().to_bytes(), FROBENIUS.map(hex));
}
