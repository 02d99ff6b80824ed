//! Sets the main thread's stack on Windows to 8 MB, as on Linux and macOS. The Windows default is 1 or 2 MB.

fn main() {
    const STACK_BYTES: u32 = 8 << 20;
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
