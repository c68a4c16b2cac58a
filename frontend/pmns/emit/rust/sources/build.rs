//! Picks the code in `lib/` that suits the target: an object if there is one, and otherwise C.
//!
//! The crate learns the choice as `cfg(layout)`, which fixes the sizes of the opaque types. It learns which C
//! functions there are as `cfg(has)`.

use std::path::Path;
use std::{env, fs, process};

/// Set it to c64 or c32 to take that C on any target.
const FORCE: &str = "PMNS_CODE";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn target(key: &str) -> String {
    variable(&format!("CARGO_CFG_TARGET_{key}"))
}

fn refuse(reason: &str) -> ! {
    eprintln!("error: {} cannot be built for {}: {reason}", variable("CARGO_PKG_NAME"), variable("TARGET"));
    process::exit(1)
}

/// The name that an object for the target would have. Each uses vector registers, and 64-bit plain pointers.
fn object() -> Option<String> {
    let vectors = target("FEATURE").split(',').any(|feature| ["sse2", "neon"].contains(&feature));
    let suits = vectors && target("POINTER_WIDTH") == "64" && !variable("TARGET").starts_with("arm64e");
    suits.then(|| format!("{}-{}", target("ARCH"), target("OS")))
}

/// The architecture, or the form of C.
fn layout(code: &str) -> &str {
    code.split('-').next().unwrap_or(code)
}

fn choose() -> &'static str {
    if target("ENDIAN") != "little" || target("POINTER_WIDTH") == "16" {
        refuse("it needs a little-endian target with pointers of 32 or 64 bits");
    }
    let held = |name: &str| HELD.iter().copied().find(|each| *each == name);
    let forced = variable(FORCE);
    let found = match forced.as_str() {
        "" => object().and_then(|name| held(&name)),
        "c64" if !c::has_wide_products() => refuse("c64 needs GCC or Clang, and a 64-bit processor"),
        "c64" | "c32" => held(&forced),
        _ => refuse(&format!("{FORCE} must be c64 or c32, not `{forced}`")),
    };
    let in_c = || held("c64").filter(|_| c::has_wide_products()).or_else(|| held("c32"));
    found.or_else(|| forced.is_empty().then(in_c)?).unwrap_or_else(|| {
        let mut text = format!("it holds only {}", HELD.join(", "));
        if !forced.is_empty() {
            text += &format!(", and {FORCE} asks for {forced}");
        }
        for (name, reason) in REFUSED {
            text += &format!("\n  {name} was left out: {reason}");
        }
        refuse(&format!("{text}\n  Without --target and --os, `pmns compile` serves every platform that it can."))
    })
}

fn main() {
    println!("cargo:rerun-if-changed=lib");
    println!("cargo:rerun-if-env-changed={FORCE}");
    let (code, out) = (choose(), variable("OUT_DIR"));
    let lib = Path::new(&variable("CARGO_MANIFEST_DIR")).join("lib");
    if code == layout(code) {
        c::compile(&lib.join(code));
    } else {
        let name = if target("ENV") == "msvc" { format!("{LIBRARY}.lib") } else { format!("lib{LIBRARY}.a") };
        // A copy would keep the mode of a file that is read-only, and the next one would fail.
        let archive = fs::read(lib.join(format!("{code}.a"))).expect("the archive is in lib/");
        fs::write(Path::new(&out).join(name), archive).expect("OUT_DIR can be written");
        println!("cargo:rustc-link-search=native={out}");
    }
    println!("cargo:rustc-env=PMNS_CODE_IN_USE={code}");
    println!("cargo:rustc-check-cfg=cfg(layout, has, values(any()))");
    println!("cargo:rustc-cfg=layout=\"{}\"", layout(code));
    for function in FUNCTIONS {
        println!("cargo:rustc-cfg=has=\"{function}\"");
    }
}
