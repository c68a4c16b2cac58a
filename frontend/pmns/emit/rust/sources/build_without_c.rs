/// The crate holds no C.
mod c {
    pub fn has_wide_products() -> bool {
        true
    }

    pub fn compile(_: &super::Path) {
        unreachable!("only what is held is chosen");
    }
}
