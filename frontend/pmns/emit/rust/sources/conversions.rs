/// The two types may have different number systems, so the conversions go through bytes.
#[cfg(has = "to_bytes")]
impl From<crate::Fe> for Fp {
    fn from(element: crate::Fe) -> Self {
        Self::from_bytes(&element.to_bytes()).unwrap_or(Self::ZERO)
    }
}

#[cfg(has = "from_bytes")]
impl From<Fp> for crate::Fe {
    fn from(element: Fp) -> Self {
        let mut r = Self::BLANK;
        // SAFETY: the encoding is canonical, so `r` becomes an element.
        unsafe { crate::ffi::c_from_bytes(&mut r, element.to_bytes().as_ptr()) };
        r
    }
}
