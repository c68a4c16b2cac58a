//! What only GF(p^m) has. The note on safety in field.rs holds here too.

use crate::{ffi, Fe, Fe8, POW_TABLE};

/// Prepared powers of one element.
#[derive(Clone)]
pub struct PowTable([Fe; POW_TABLE]);

impl PowTable {
    /// Prepares the powers of `base`.
    #[cfg(has = "pow_prepare")]
    pub fn new(base: &Fe) -> Self {
        let mut table = Self([Fe::BLANK; POW_TABLE]);
        unsafe { ffi::c_pow_prepare(table.0.as_mut_ptr(), base) };
        table
    }

    /// The base to a secret big-endian exponent.
    #[cfg(has = "pow_fixed")]
    pub fn pow(&self, exponent: &[u8]) -> Fe {
        let mut r = Fe::BLANK;
        unsafe { ffi::c_pow_fixed(&mut r, self.0.as_ptr(), exponent.as_ptr(), exponent.len()) };
        r
    }
}

impl Fe {
    /// This to the power p.
    #[cfg(has = "frobenius")]
    pub fn frobenius(&self) -> Self {
        self.apply(ffi::c_frobenius)
    }

    /// This to a big-endian exponent, in a time that reveals the exponent.
    #[cfg(has = "pow_vartime")]
    pub fn pow_vartime(&self, exponent: &[u8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_pow_vartime(&mut r, self, exponent.as_ptr(), exponent.len()) };
        r
    }
}

impl Fe8 {
    /// Each lane to the power p.
    #[cfg(has = "x8_frobenius")]
    pub fn frobenius(&self) -> Self {
        self.apply(ffi::c_x8_frobenius)
    }
}
