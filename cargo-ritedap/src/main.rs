//! `cargo ritedap`.

fn main() -> std::process::ExitCode {
    cargo_ritedap::main()
}
