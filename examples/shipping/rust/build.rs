//! Compiles the kernel into a bundle, and links AnyCL's static runtime.
use std::{env, process::Command};

fn output_of(command: &mut Command) -> String {
    let result = command.output();
    let output = result.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{messages}");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn main() {
    let bundle = format!("{}/kernels.clb", env::var("OUT_DIR").unwrap());
    output_of(Command::new("anycl").args(["build", "halve.cl", "-o", &bundle]));
    println!("cargo:rerun-if-changed=halve.cl");

    // pkg-config escapes a space for a shell to read.
    let folder = output_of(Command::new("pkg-config").args(["--variable=libdir", "anycl"]));
    println!("cargo:rustc-link-search={}", folder.replace("\\ ", " "));
    println!("cargo:rustc-link-lib=static=anycl");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
}
