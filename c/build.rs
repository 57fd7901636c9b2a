//! Names the shared library, so that a program records that name and not the path that it was linked by.
//!
//! The name has no version: every function and struct keeps its form, and the file that Cargo writes
//! then serves with no link beside it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libslideroll.dylib");
    } else if env::var_os("CARGO_CFG_UNIX").is_some() {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libslideroll.so");
    }
}
