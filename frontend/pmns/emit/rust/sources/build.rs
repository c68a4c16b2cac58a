//! Points the linker at the compiled object, which is in `lib/`.

fn main() {
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
    println!("cargo:rustc-link-search=native={root}/lib");
    println!("cargo:rerun-if-changed=lib");
    println!("cargo:rustc-check-cfg=cfg(has, values(any()))");
    for function in FUNCTIONS {
        println!("cargo:rustc-cfg=has=\"{function}\"");
    }
}
