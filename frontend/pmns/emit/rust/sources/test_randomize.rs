//! Randomising keeps the element.

use super::answers::*;
use super::*;

#[test]
fn the_element_stays() {
    let random = [0xb7; crate::RANDOM_BYTES];
    #[cfg(has = "randomize")]
    assert_eq!(A.map(|a| element(a).randomize(&random).to_bytes()), A.map(hex));
    #[cfg(has = "x8_randomize")]
    assert_eq!(eight(A).randomize(&[random; 8]).to_bytes(), A.map(hex));
}
