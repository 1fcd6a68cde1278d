//! Compiles the host, which is in C so that the compiler checks its calls against the header.

fn main() {
    println!("cargo::rerun-if-changed=host");
    cc::Build::new()
        .files(["host/input.c", "host/readers.c", "host/calls.c"])
        .include("../include")
        .flags(["-std=c99", "-Werror", "-pedantic"])
        .compile("host");
}
