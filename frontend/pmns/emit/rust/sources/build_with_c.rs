#[cfg(feature = "cc")]
mod c {
    use super::{target, Path, LIBRARY, SOURCE};

    /// Whether `unsigned __int128` is there, and its products are the processor's own.
    pub fn has_wide_products() -> bool {
        target("POINTER_WIDTH") == "64"
            && !target("ARCH").starts_with("wasm")
            && cc::Build::new().try_get_compiler().is_ok_and(|tool| !tool.is_like_msvc())
    }

    /// Every profile gets the same code. It needs no C library, not even the headers of one.
    pub fn compile(directory: &Path) {
        let mut build = cc::Build::new();
        if !build.get_compiler().is_like_msvc() {
            build.flag("-ffreestanding");
        }
        build.define("PMNS_LITTLE_ENDIAN", None); // For a compiler that does not say so itself.
        build.file(directory.join(SOURCE)).opt_level(2).debug(false).compile(LIBRARY);
    }
}

#[cfg(not(feature = "cc"))]
mod c {
    use super::{refuse, Path, SOURCE};

    pub fn has_wide_products() -> bool {
        true
    }

    pub fn compile(_: &Path) {
        refuse(&format!("it must compile {SOURCE}, which needs its default feature `cc`"));
    }
}
