//! Arrays of elements, which stay in the layout of the vector lanes from one call to the next.
//!
//! The functions write their first arguments, and panic if the arrays differ in length.
//!
//! SAFETY, for the whole file: an `FeVec` has `len` elements, which only the C functions have written, and
//! an output may be the same array as an input.

use core::fmt;

use crate::{ffi, space, Fe};

/// Aligned bytes, which nothing else can reach while this lives.
pub(crate) enum Storage<'a> {
    Borrowed(&'a mut [u8]),
    /// With the index of the first aligned byte.
    #[cfg(feature = "alloc")]
    Owned(alloc::vec::Vec<u8>, usize),
}

impl<'a> Storage<'a> {
    #[track_caller]
    pub(crate) fn borrowed(bytes: &'a mut [u8], size: usize) -> Self {
        Self::Borrowed(space::aligned(bytes, size))
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn owned(size: usize) -> Self {
        let mut bytes = alloc::vec![0; space::padded(size)];
        let start = space::aligned(&mut bytes, size).as_ptr() as usize - bytes.as_ptr() as usize;
        bytes.truncate(start + size);
        Self::Owned(bytes, start)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Self::Owned(bytes, start) => &bytes[*start..],
        }
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Self::Owned(bytes, start) => &mut bytes[*start..],
        }
    }
}

/// An array of elements, as C's `N_vec`. Its layout is private to this crate and this CPU.
pub struct FeVec<'a> {
    storage: Storage<'a>,
    len: usize,
}

impl<'a> FeVec<'a> {
    /// The storage that `len` elements need on this CPU. It is `usize::MAX` if no memory could hold them.
    pub fn storage_bytes(len: usize) -> usize {
        space::padded(unsafe { ffi::c_vec_bytes(len) })
    }

    fn zeroed(storage: Storage<'a>, len: usize) -> Self {
        let mut r = Self { storage, len };
        unsafe { ffi::c_vec_fill(r.as_mut_ptr(), &Fe::zero(), len) };
        r
    }

    /// `len` zeros in the caller's storage, which may hold anything and have any alignment.
    ///
    /// # Panics
    ///
    /// If it is shorter than [`storage_bytes`](Self::storage_bytes).
    #[track_caller]
    pub fn zeros_in(storage: &'a mut [u8], len: usize) -> Self {
        Self::zeroed(Storage::borrowed(storage, unsafe { ffi::c_vec_bytes(len) }), len)
    }

    /// `len` zeros on the heap.
    #[cfg(feature = "alloc")]
    pub fn zeros(len: usize) -> Self {
        Self::zeroed(Storage::owned(unsafe { ffi::c_vec_bytes(len) }), len)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// For the functions of [`ffi`].
    pub fn as_ptr(&self) -> *const ffi::Vec {
        self.storage.bytes().as_ptr().cast()
    }

    /// For the functions of [`ffi`], which must leave an element in each place.
    pub fn as_mut_ptr(&mut self) -> *mut ffi::Vec {
        self.storage.bytes_mut().as_mut_ptr().cast()
    }

    /// Takes the elements of another array.
    ///
    /// # Panics
    ///
    /// If the two differ in length.
    #[track_caller]
    pub fn copy_from(&mut self, other: &FeVec<'_>) {
        assert_eq!(self.len, other.len, "the arrays differ in length");
        self.storage.bytes_mut().copy_from_slice(other.storage.bytes());
    }

    /// Negates each element.
    #[cfg(has = "vec_neg")]
    pub fn negate(&mut self) {
        let r = self.as_mut_ptr();
        unsafe { ffi::c_vec_neg(r, r, self.len) };
    }

    /// Squares each element.
    #[cfg(has = "vec_sqr")]
    pub fn square_in_place(&mut self) {
        let r = self.as_mut_ptr();
        unsafe { ffi::c_vec_sqr(r, r, self.len) };
    }

    /// Inverts each element, with shared inversions. Zeros stay zero.
    #[cfg(has = "vec_batch_inv")]
    pub fn batch_invert(&mut self) {
        let r = self.as_mut_ptr();
        unsafe { ffi::c_vec_batch_inv(r, r, self.len) };
    }
}

macro_rules! assignment {
    ($trait:ident, $method:ident, $function:ident) => {
        /// Element by element. It panics if the two differ in length.
        impl core::ops::$trait<&FeVec<'_>> for FeVec<'_> {
            #[track_caller]
            fn $method(&mut self, other: &FeVec<'_>) {
                assert_eq!(self.len, other.len, "the arrays differ in length");
                let r = self.as_mut_ptr();
                unsafe { ffi::$function(r, r, other.as_ptr(), self.len) };
            }
        }
    };
}

#[cfg(has = "vec_add")]
assignment!(AddAssign, add_assign, c_vec_add);
#[cfg(has = "vec_sub")]
assignment!(SubAssign, sub_assign, c_vec_sub);
#[cfg(has = "vec_mul")]
assignment!(MulAssign, mul_assign, c_vec_mul);

impl fmt::Debug for FeVec<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FeVec").field("len", &self.len).finish_non_exhaustive()
    }
}

/// A kernel used an index outside its array. What it wrote means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfBounds;

impl fmt::Display for OutOfBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an index was outside its array")
    }
}

impl core::error::Error for OutOfBounds {}
