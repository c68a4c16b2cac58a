//! A caller's bytes, as the memory that a C function needs.

const ALIGNMENT: usize = 64;

/// How many bytes hold `size` aligned ones, wherever they start.
pub(crate) fn padded(size: usize) -> usize {
    size.saturating_add(ALIGNMENT - 1)
}

/// The aligned part. Whether this panics does not depend on the address.
#[track_caller]
pub(crate) fn aligned(bytes: &mut [u8], size: usize) -> &mut [u8] {
    let (given, needed) = (bytes.len(), padded(size));
    assert!(given >= needed, "{given} bytes of storage are too few: {needed} are needed");
    let start = (bytes.as_ptr() as usize).wrapping_neg() % ALIGNMENT;
    &mut bytes[start..start + size]
}
