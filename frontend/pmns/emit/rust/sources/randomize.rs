//! Redundant forms of an element. The note on safety in field.rs holds here too.

use crate::{ffi, Fe, Fe8, RANDOM_BYTES};

#[cfg(has = "randomize")]
impl Fe {
    /// The same element, in the redundant form that `random` picks. The next product undoes it.
    pub fn randomize(&self, random: &[u8; RANDOM_BYTES]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_randomize(&mut r, self, random.as_ptr()) };
        r
    }
}

#[cfg(has = "x8_randomize")]
impl Fe8 {
    /// `Fe::randomize` on each lane.
    pub fn randomize(&self, random: &[[u8; RANDOM_BYTES]; 8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_x8_randomize(&mut r, self, random.as_ptr().cast()) };
        r
    }
}
