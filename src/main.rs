//! The executable: the command line on native targets, and the web entry point on WebAssembly.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    sortie::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    sortie::web::main();
}
