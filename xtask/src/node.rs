//! Builds the npm package, and holds what the other JavaScript tasks share.

use std::fs;

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell};

pub(crate) fn run(shell: &Shell, arguments: &[String]) -> Result<()> {
    build_workspace(shell, "node", is_debug(arguments)?)
}

/// Reads the arguments of a task that builds for release unless given `--debug`.
pub(crate) fn is_debug(arguments: &[String]) -> Result<bool> {
    match arguments {
        [] => Ok(false),
        [flag] if flag == "--debug" => Ok(true),
        _ => bail!("this task takes only --debug, not {}", arguments.join(" ")),
    }
}

/// Runs the `build` script of the npm workspace in `folder`.
pub(crate) fn build_workspace(shell: &Shell, folder: &str, debug: bool) -> Result<()> {
    npm_install(shell)?;
    let script = npm(shell).args(["run", "--silent", "build", "--workspace", folder, "--"]);
    Ok(script.args(debug.then_some("--debug")).run()?)
}

/// Runs `npm ci`, unless node_modules is newer than the lockfile.
pub(crate) fn npm_install(shell: &Shell) -> Result<()> {
    let modified = |path| fs::metadata(shell.current_dir().join(path))?.modified();
    if let Ok(installed) = modified("node_modules/.package-lock.json")
        && installed >= modified("package-lock.json")?
    {
        return Ok(());
    }
    // Under `npm pack --dry-run` or NODE_ENV=production, npm would leave the tools out.
    npm(shell)
        .args(["ci", "--ignore-scripts", "--include=dev", "--no-dry-run"])
        .ignore_stdout()
        .run()
        .context("could not install the JavaScript tools; they need Node.js 20 or later")
}

pub(crate) fn npm(shell: &Shell) -> Cmd<'_> {
    shell.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" })
}
