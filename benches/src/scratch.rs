//! Builds the tests of a scratch crate, in cargo's default profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// Builds the crate in `root` with these further arguments to cargo, and returns its test binary.
pub fn test_binary(shell: &Shell, root: &Path, arguments: &[&str]) -> Result<PathBuf> {
    if !shell.path_exists(root.join("Cargo.lock")) {
        shell.copy_file("Cargo.lock", root)?;
    }
    let _inside = shell.push_dir(root);
    let build = cmd!(
        shell,
        "cargo test --quiet --lib --no-run --message-format=json-render-diagnostics {arguments...}"
    );
    let output = build.quiet().ignore_status().output()?;
    ensure!(
        output.status.success(),
        "{} does not build:\n{}",
        root.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    let binary = String::from_utf8(output.stdout)?.lines().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    });
    binary.context("cargo built no test binary")
}

/// Writes a file unless it has this text already, so that cargo does not rebuild for nothing.
pub fn write(shell: &Shell, path: &Path, text: &str) -> Result<()> {
    if shell.read_file(path).ok().as_deref() != Some(text) {
        shell.write_file(path, text)?;
    }
    Ok(())
}
