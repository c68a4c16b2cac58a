//! Between eight `Fe` and one `Fe8`. The note on safety in field.rs holds here too.
//!
//! Without C's gather or scatter, whose name a formula may have taken, they go through bytes.

use crate::{Fe, Fe8};

#[cfg(all(has = "to_bytes", has = "x8_from_bytes"))]
impl From<[Fe; 8]> for Fe8 {
    #[cfg(has = "x8_gather")]
    #[inline]
    fn from(elements: [Fe; 8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { crate::ffi::c_x8_gather(&mut r, elements.as_ptr()) };
        r
    }

    #[cfg(not(has = "x8_gather"))]
    fn from(elements: [Fe; 8]) -> Self {
        Self::from_bytes(&elements.map(|element| element.to_bytes())).0
    }
}

#[cfg(all(has = "from_bytes", has = "x8_to_bytes"))]
impl From<Fe8> for [Fe; 8] {
    #[cfg(has = "x8_scatter")]
    #[inline]
    fn from(elements: Fe8) -> Self {
        let mut r = [Fe::BLANK; 8];
        unsafe { crate::ffi::c_x8_scatter(r.as_mut_ptr(), &elements) };
        r
    }

    #[cfg(not(has = "x8_scatter"))]
    fn from(elements: Fe8) -> Self {
        elements.to_bytes().map(|bytes| {
            let mut r = Fe::BLANK;
            unsafe { crate::ffi::c_from_bytes(&mut r, bytes.as_ptr()) };
            r
        })
    }
}
