//! Installs the real MCP servers that the tests talk to.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Installs the Node and Python peers in cli/tests/peers, unless they are current.
pub(crate) fn run(shell: &Shell, _: &[String]) -> Result<()> {
    let _folder = shell.push_dir("cli/tests/peers");
    install(shell, "package-lock.json", "node_modules", || {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        Ok(cmd!(shell, "{npm} ci --no-audit --no-fund --loglevel=error").run()?)
    })?;
    install(shell, "requirements.txt", ".venv", || {
        cmd!(shell, "python3 -m venv --clear .venv")
            .run()
            .context("the tests need Python 3.11 or later, with its venv module")?;
        let python = if cfg!(windows) { ".venv/Scripts/python.exe" } else { ".venv/bin/python" };
        let python = shell.current_dir().join(python);
        Ok(cmd!(shell, "{python} -m pip install --quiet --requirement requirements.txt").run()?)
    })
}

/// A copy of `manifest` in `folder` marks an install that ran to its end.
fn install(
    shell: &Shell,
    manifest: &str,
    folder: &str,
    run: impl Fn() -> Result<()>,
) -> Result<()> {
    let wanted = shell.read_file(manifest)?;
    let stamp = Path::new(folder).join(".installed");
    if shell.read_file(&stamp).ok().as_ref() != Some(&wanted) {
        run()?;
        shell.write_file(stamp, wanted)?;
    }
    Ok(())
}
