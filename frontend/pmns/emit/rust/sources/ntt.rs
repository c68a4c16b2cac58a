//! Number-theoretic transforms. Coefficients and values are both in natural order.
//!
//! SAFETY, for the whole file: a `Table` was filled for its own kind and length, each array has that length,
//! and the output may be the same array as the input.

use core::fmt;

use crate::vec::{FeVec, Storage};
use crate::{ffi, space};

/// Where a polynomial of n coefficients is evaluated. The C header names the primitive root g.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// At w^k, where w = g^((p - 1)/n). Products are then modulo X^n - 1.
    Cyclic,
    /// At z^(2k + 1), where z = g^((p - 1)/2n). Products are then modulo X^n + 1.
    Negacyclic,
}

impl Kind {
    /// The longest transform that p allows, and whose length a `usize` holds.
    pub const fn largest(self) -> usize {
        let allowed = match self {
            Self::Cyclic => LARGEST,
            Self::Negacyclic => LARGEST / 2,
        };
        match allowed as usize {
            0 => 1 << (usize::BITS - 1),
            held => held,
        }
    }
}

/// A length is neither 0 nor a power of two that p allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadLength {
    /// The largest that p allows.
    pub largest: usize,
}

impl fmt::Display for BadLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the length must be a power of two up to {}", self.largest)
    }
}

impl core::error::Error for BadLength {}

/// The roots of unity for one kind and length of transform, in both directions. Threads may share it.
///
/// Its transforms panic if an array has another length.
pub struct Table<'a> {
    storage: Storage<'a>,
    kind: Kind,
    len: usize,
}

impl<'a> Table<'a> {
    /// The storage that a table needs on this CPU, for a length that p allows.
    pub fn storage_bytes(len: usize) -> usize {
        space::padded(unsafe { ffi::c_ntt_table_bytes(len) })
    }

    fn prepared(kind: Kind, len: usize, get: impl FnOnce(usize) -> Storage<'a>) -> Result<Self, BadLength> {
        if len.count_ones() > 1 || len > kind.largest() {
            return Err(BadLength { largest: kind.largest() });
        }
        let mut storage = get(unsafe { ffi::c_ntt_table_bytes(len) });
        let prepare = match kind {
            Kind::Cyclic => ffi::c_ntt_prepare,
            Kind::Negacyclic => ffi::c_ntt_negacyclic_prepare,
        };
        unsafe { prepare(storage.bytes_mut().as_mut_ptr().cast(), len) };
        Ok(Self { storage, kind, len })
    }

    /// A table in the caller's storage, which may hold anything and have any alignment.
    ///
    /// # Panics
    ///
    /// If it is shorter than [`storage_bytes`](Self::storage_bytes).
    pub fn new_in(storage: &'a mut [u8], kind: Kind, len: usize) -> Result<Self, BadLength> {
        Self::prepared(kind, len, |size| Storage::borrowed(storage, size))
    }

    /// A table on the heap.
    #[cfg(feature = "alloc")]
    pub fn new(kind: Kind, len: usize) -> Result<Self, BadLength> {
        Self::prepared(kind, len, Storage::owned)
    }

    /// With no `a`, it works in place.
    #[track_caller]
    fn transform(&self, inverse: bool, r: &mut FeVec<'_>, a: Option<&FeVec<'_>>) {
        for len in [r.len(), a.map_or(self.len, FeVec::len)] {
            assert_eq!(len, self.len, "the array and the table differ in length");
        }
        let function = match (self.kind, inverse) {
            (Kind::Cyclic, false) => ffi::c_ntt,
            (Kind::Cyclic, true) => ffi::c_intt,
            (Kind::Negacyclic, false) => ffi::c_ntt_negacyclic,
            (Kind::Negacyclic, true) => ffi::c_intt_negacyclic,
        };
        let r = r.as_mut_ptr();
        unsafe { function(r, a.map_or(r, FeVec::as_ptr), self.storage.bytes().as_ptr().cast(), self.len) };
    }

    /// Turns coefficients into values.
    #[track_caller]
    pub fn forward(&self, a: &mut FeVec<'_>) {
        self.transform(false, a, None);
    }

    /// Turns values into coefficients.
    #[track_caller]
    pub fn inverse(&self, a: &mut FeVec<'_>) {
        self.transform(true, a, None);
    }

    /// Writes the values of `a` to `r`.
    #[track_caller]
    pub fn forward_into(&self, r: &mut FeVec<'_>, a: &FeVec<'_>) {
        self.transform(false, r, Some(a));
    }

    /// Writes the coefficients of `a` to `r`.
    #[track_caller]
    pub fn inverse_into(&self, r: &mut FeVec<'_>, a: &FeVec<'_>) {
        self.transform(true, r, Some(a));
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("kind", &self.kind).field("len", &self.len).finish_non_exhaustive()
    }
}
