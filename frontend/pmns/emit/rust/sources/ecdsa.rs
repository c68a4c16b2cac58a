//! ECDSA, as in FIPS 186. The caller hashes the message and draws the nonce.
//!
//! A digest may have any length: its leftmost bits are taken, as many as the order has.

use crate::curve::{Outcome, Point, Scalar, Status, SCALAR_BYTES};
use crate::ffi;

/// The length of a signature.
pub const SIGNATURE_BYTES: usize = 2 * SCALAR_BYTES;

/// Secret and uniformly random bytes, for one signature.
pub type Nonce = [u8; NONCE_BYTES];
/// r and then s, each big-endian.
pub type Signature = [u8; SIGNATURE_BYTES];

/// Signs in constant time. The public key is `curve::scalarmult_base(key)`.
///
/// **The nonce must be secret, uniformly random and used once: anything less gives the key away.**
///
/// The status is `INVALID` unless 0 < key < order. `INFINITY` asks for another nonce.
#[cfg(has = "ecdsa_sign")]
pub fn sign(key: &Scalar, nonce: &Nonce, digest: &[u8]) -> Outcome<Signature> {
    let mut value = [0; SIGNATURE_BYTES];
    // SAFETY: each array has the size that the C function takes, and the digest goes with its length.
    let status = unsafe {
        ffi::c_ecdsa_sign(value.as_mut_ptr(), key.as_ptr(), nonce.as_ptr(), digest.as_ptr(), digest.len())
    };
    Outcome { value, status: Status(status as u8) }
}

/// Whether `key` is a valid public key, and this is its signature of the digest. The time depends on all three.
#[must_use = "the signature may be invalid"]
#[cfg(has = "ecdsa_verify_vartime")]
pub fn verify_vartime(signature: &Signature, key: &Point, digest: &[u8]) -> bool {
    // SAFETY: as in `sign`.
    let status =
        unsafe { ffi::c_ecdsa_verify_vartime(signature.as_ptr(), key.as_ptr(), digest.as_ptr(), digest.len()) };
    Status(status as u8) == Status::OK
}

/// `verify_vartime` of each item, in the vector lanes. Each status becomes `OK` or `INVALID`.
///
/// Returns how many are not `OK`.
///
/// # Panics
///
/// If the slices differ in length.
#[must_use = "a signature may be invalid"]
#[cfg(has = "ecdsa_verify_batch_vartime")]
pub fn verify_batch_vartime<const N: usize>(
    status: &mut [Status],
    signatures: &[Signature],
    keys: &[Point],
    digests: &[[u8; N]],
) -> usize {
    let count = status.len();
    assert_eq!(signatures.len(), count, "`signatures` and `status` differ in length");
    assert_eq!(keys.len(), count, "`keys` and `status` differ in length");
    assert_eq!(digests.len(), count, "`digests` and `status` differ in length");
    // SAFETY: each slice has `count` items, of the size that the C function takes.
    unsafe {
        ffi::c_ecdsa_verify_batch_vartime(
            status.as_mut_ptr().cast(),
            signatures.as_ptr().cast(),
            keys.as_ptr().cast(),
            digests.as_ptr().cast(),
            N,
            count,
        )
    }
}
