//! The pairing, against a textbook's value and bilinearity.

use super::answers::{PAIRING, SCALARS};
use super::{answers, g2_answers, hex};
use crate::pairing::*;
use crate::{curve, g2};

fn generators() -> (curve::Point, g2::Point) {
    (hex(answers::POINTS[0]), hex(g2_answers::POINTS[0]))
}

#[cfg(has = "neg")]
fn negative(point: &curve::Point) -> curve::Point {
    let mut result = *point;
    let y = crate::Fe::from_bytes(point[crate::BYTES..].try_into().unwrap()).unwrap();
    result[crate::BYTES..].copy_from_slice(&(-y).to_bytes());
    result
}

#[test]
#[cfg(any(has = "pairing", has = "pairing_subgroup"))]
fn the_value_of_the_generators() {
    let (p, q) = generators();
    #[cfg(has = "pairing")]
    assert_eq!(pairing(&p, &q).into_result(), Ok(hex(PAIRING)));
    #[cfg(has = "pairing_subgroup")]
    assert_eq!(pairing_subgroup(&p, &q).into_result(), Ok(hex(PAIRING)));
}

#[test]
#[cfg(all(has = "pairing", has = "pairing_check", has = "scalarmult", has = "g2_scalarmult", has = "neg"))]
fn bilinearity() {
    let ((p, q), k) = (generators(), hex(SCALARS[0]));
    let (kp, kq) = (curve::scalarmult(&k, &p).value, g2::scalarmult(&k, &q).value);
    assert_eq!(pairing(&kp, &q).into_result().unwrap(), pairing(&p, &kq).value);
    assert_eq!(pairing_check(&[kp, negative(&p)], &[q, kq]).into_result(), Ok(true));
}

#[test]
#[cfg(has = "pairing")]
fn infinity_gives_one() {
    let (p, q) = generators();
    assert_eq!(pairing(&[0; curve::POINT_BYTES], &q).into_result(), Ok(ONE));
    assert_eq!(pairing(&p, &[0; g2::POINT_BYTES]).into_result(), Ok(ONE));
}

#[test]
#[cfg(has = "pairing_check")]
fn only_a_product_of_one_passes() {
    let ((p, q), invalid) = (generators(), hex(g2_answers::POINTS[7]));
    #[cfg(has = "pairing")]
    assert_eq!(pairing(&p, &invalid).into_result(), Err(Status::INVALID));
    for (verdict, expected) in [
        (pairing_check(&[], &[]), Ok(true)),
        (pairing_check(&[p], &[q]), Ok(false)),
        (pairing_check(&[p], &[invalid]), Err(Status::INVALID)),
    ] {
        assert_eq!(verdict.into_result(), expected);
        assert_eq!(bool::from(verdict.is_one()), expected == Ok(true));
        assert_eq!(bool::from(verdict.is_valid()), expected.is_ok());
    }
}

#[test]
#[should_panic(expected = "`qs` and `ps` differ in length")]
#[cfg(has = "pairing_check")]
fn a_check_refuses_slices_of_different_lengths() {
    let _ = pairing_check(&[generators().0], &[]);
}
