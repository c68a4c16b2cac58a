//! ECDSA, against answers from the affine group law.

use super::ecdsa_answers::*;
use super::hex;
use crate::curve::Status;
use crate::ecdsa::*;

fn digest(item: usize) -> [u8; DIGEST_BYTES] {
    hex(DIGESTS[item % 8])
}

#[test]
#[cfg(has = "ecdsa_sign")]
fn signing() {
    for i in 0..8 {
        let signed = sign(&hex(KEYS[i]), &hex(NONCES[i]), &digest(i));
        assert_eq!((signed.value, signed.status), (hex(SIGNATURES[i]), STATUSES[i]));
    }
}

#[test]
#[cfg(has = "ecdsa_verify_vartime")]
fn verifying() {
    for i in 0..8 {
        let (signature, key) = (hex(SIGNATURES[i]), hex(PUBLIC_KEYS[i]));
        assert_eq!(verify_vartime(&signature, &key, &digest(i)), STATUSES[i] == Status::OK);
        assert_eq!(verify_vartime(&signature, &key, &[]), SIGNS_NOTHING[i]);
    }
}

#[test]
#[cfg(has = "ecdsa_verify_batch_vartime")]
fn a_batch_has_a_status_for_each_item() {
    const COUNT: usize = 19;
    let signatures: [_; COUNT] = core::array::from_fn(|i| hex(SIGNATURES[i % 8]));
    let keys: [_; COUNT] = core::array::from_fn(|i| hex(PUBLIC_KEYS[i % 8]));
    let digests: [_; COUNT] = core::array::from_fn(digest);
    let mut status = [Status::INFINITY; COUNT];
    let failures = verify_batch_vartime(&mut status, &signatures, &keys, &digests);
    let expected = |i: usize| if STATUSES[i % 8] == Status::OK { Status::OK } else { Status::INVALID };
    assert_eq!(status, core::array::from_fn(expected));
    assert_eq!(failures, status.iter().filter(|each| **each != Status::OK).count());
    assert_eq!(verify_batch_vartime::<32>(&mut [], &[], &[], &[]), 0);
}

#[test]
#[should_panic(expected = "`digests` and `status` differ in length")]
#[cfg(has = "ecdsa_verify_batch_vartime")]
fn a_batch_refuses_slices_of_different_lengths() {
    let _ = verify_batch_vartime::<32>(&mut [Status::OK], &[hex(SIGNATURES[0])], &[hex(PUBLIC_KEYS[0])], &[]);
}
