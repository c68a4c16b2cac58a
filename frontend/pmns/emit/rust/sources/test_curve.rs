//! The curve, against answers from the affine group law.

use super::answers::*;
use super::hex;
use crate::curve::*;

#[test]
#[cfg(has = "scalarmult")]
fn scalar_multiplication() {
    for i in 0..8 {
        let product = scalarmult(&hex(SCALARS[i]), &hex(POINTS[i]));
        assert_eq!((product.value, product.status), (hex(MULTIPLES[i]), STATUSES[i]));
        assert_eq!(product.into_result().is_ok(), STATUSES[i] == Status::OK);
        assert_eq!(bool::from(product.into_ct_option().is_some()), STATUSES[i] == Status::OK);
    }
}

#[test]
#[cfg(has = "scalarmult_batch")]
fn a_batch_has_a_status_for_each_item() {
    let (mut out, mut status) = ([[0xff; POINT_BYTES]; 8], [Status::default(); 8]);
    let failures = scalarmult_batch(&mut out, &mut status, &SCALARS.map(hex), &POINTS.map(hex));
    assert_eq!((out, status), (MULTIPLES.map(hex), STATUSES));
    assert_eq!(failures, STATUSES.iter().filter(|each| **each != Status::OK).count());
    assert_eq!(scalarmult_batch(&mut [], &mut [], &[], &[]), 0);
}

#[test]
#[should_panic(expected = "`points` and `out` differ in length")]
#[cfg(has = "scalarmult_batch")]
fn a_batch_refuses_slices_of_different_lengths() {
    let _ = scalarmult_batch(&mut [[0; POINT_BYTES]], &mut [Status::OK], &[[0; SCALAR_BYTES]], &[]);
}

#[test]
#[cfg(all(has = "compress", has = "decompress"))]
fn compression() {
    let (point, invalid) = (hex(POINTS[0]), hex(POINTS[7]));
    let compressed = compress(&point).into_result().unwrap();
    assert_eq!(decompress(&compressed).into_result(), Ok(point));
    assert_eq!(compress(&invalid).into_result(), Err(Status::INVALID));
}

#[test]
#[cfg(has = "is_in_subgroup")]
fn membership() {
    assert_eq!(bool::from(is_in_subgroup(&hex(POINTS[0]))), FIRST_IS_IN_SUBGROUP);
    assert!(bool::from(!is_in_subgroup(&hex(POINTS[7]))));
}
