//! Generates the C header into `OUT_DIR`, and gives the shared library its versioned name.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};

/// Rises only when a released symbol, status value or struct layout changes.
const ABI_VERSION: u32 = 0;

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(out_dir.join("kdpp.h"));

    match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "windows" => {}
        "macos" => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libkdpp.dylib"),
        _ => {
            let soname = format!("libkdpp.so.{ABI_VERSION}");
            println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{soname}");
            link_soname(&out_dir, &soname);
        }
    }
    // For the tests, which compile C.
    println!("cargo::rustc-env=KDPP_TARGET={}", env::var("TARGET")?);
    Ok(())
}

/// The loader looks for the SONAME, so a program linked in the build folder needs it there.
fn link_soname(out_dir: &Path, soname: &str) {
    #[cfg(unix)]
    if let Some(profile_dir) = out_dir.ancestors().nth(3) {
        for folder in [profile_dir.to_owned(), profile_dir.join("deps")] {
            // It fails if the link is already there.
            let _ = std::os::unix::fs::symlink("libkdpp.so", folder.join(soname));
        }
    }
}
