
pub fn hex<const N: usize>(text: &str) -> [u8; N] {
    assert_eq!(text.len(), 2 * N);
    core::array::from_fn(|i| u8::from_str_radix(&text[2 * i..2 * i + 2], 16).unwrap())
}

#[cfg(has = "from_bytes")]
fn element(text: &str) -> crate::Fe {
    crate::Fe::from_bytes(&hex(text)).unwrap()
}

#[cfg(has = "x8_from_bytes")]
fn eight(texts: [&str; 8]) -> crate::Fe8 {
    crate::Fe8::from_bytes(&texts.map(hex)).0
}
