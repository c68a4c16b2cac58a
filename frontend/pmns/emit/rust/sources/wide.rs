//! Integers of any length. The note on safety in field.rs holds here too.

use crate::{ffi, Fe, Fe8};

#[cfg(has = "from_bytes_wide")]
impl Fe {
    /// A big-endian integer of any length, modulo p. Only the length is public.
    pub fn from_bytes_wide(bytes: &[u8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_from_bytes_wide(&mut r, bytes.as_ptr(), bytes.len()) };
        r
    }
}

#[cfg(has = "x8_from_bytes_wide")]
impl Fe8 {
    /// `Fe::from_bytes_wide` on each lane.
    pub fn from_bytes_wide<const N: usize>(bytes: &[[u8; N]; 8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_x8_from_bytes_wide(&mut r, bytes.as_ptr().cast(), N) };
        r
    }
}
