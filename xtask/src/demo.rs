//! The rename story: lock a server, upgrade it, and watch the gate catch the break.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

pub(crate) fn run(shell: &Shell, _: &[String]) -> Result<()> {
    let (sentinel, server) = build(shell)?;
    let scratch = shell.create_temp_dir()?;
    let _in_scratch = shell.push_dir(scratch.path());

    println!("\n# Lock release 1 of the weather server. The gate passes.");
    deploy(shell, &server, "1")?;
    show(shell, &sentinel, "snapshot", 0)?;
    show(shell, &sentinel, "check", 0)?;

    println!("\n# Release 2 renames `location` to `city`. The gate fails.");
    deploy(shell, &server, "2")?;
    let report = show(shell, &sentinel, "check", 1)?;
    // A terminal gets colours, so CI is what holds the README to the real output.
    let expected = if is_coloured() { "PARAM_RENAMED" } else { readme_report()? };
    ensure!(report.contains(expected), "the report differs from the one in the README");

    println!("\n# Once the callers send `city`, accept the change. The gate passes again.");
    show(shell, &sentinel, "update --quiet", 0)?;
    show(shell, &sentinel, "check", 0)?;
    Ok(())
}

fn readme_report() -> Result<&'static str> {
    let after_command = include_str!("../../README.md").split_once("$ sentinel check\n");
    let report = after_command.and_then(|(_, rest)| rest.split_once("```"));
    Ok(report.context("the README shows no report")?.0)
}

fn is_coloured() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

/// Builds `sentinel` and the weather server, wherever Cargo is set to put them.
fn build(shell: &Shell) -> Result<(PathBuf, PathBuf)> {
    let format = "--message-format=json-render-diagnostics";
    let messages = cmd!(shell, "cargo build -p sentinel-cli -p weather-server {format}").read()?;
    let executables: Vec<PathBuf> = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .collect();
    let find = |name: &str| {
        let found = executables.iter().find(|path| path.file_stem() == Some(name.as_ref()));
        found.cloned().with_context(|| format!("Cargo did not build {name}"))
    };
    Ok((find("sentinel")?, find("weather-server")?))
}

fn deploy(shell: &Shell, server: &Path, release: &str) -> Result<()> {
    let config = json!({ "servers": { "weather": { "command": server, "args": [release] } } });
    Ok(shell.write_file("sentinel.config.json", config.to_string())?)
}

/// Runs one command in view, checks its exit code and returns its stdout.
fn show(shell: &Shell, sentinel: &Path, command: &str, expected: i32) -> Result<String> {
    println!("\n$ sentinel {command}");
    let colour = if is_coloured() { "--color=always" } else { "--color=never" };
    let arguments = command.split(' ');
    let output = cmd!(shell, "{sentinel} {arguments...} {colour}").ignore_status().output()?;
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    print!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
    ensure!(
        output.status.code() == Some(expected),
        "expected exit {expected}, got {}",
        output.status
    );
    if expected != 0 {
        println!("(exit code {expected})");
    }
    Ok(stdout)
}
