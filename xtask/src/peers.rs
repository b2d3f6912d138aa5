//! Real MCP servers for the tests, and the benchmark that needs servers.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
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

const MANY_SERVERS: usize = 16;
const WORST_RATIO: f64 = 2.5;
const RUNS: usize = 3;
/// A shell script, so that the figure does not measure sixteen interpreters starting on a few cores.
const SLOW_SERVER: &str = r#"
sleep 1
while read -r line; do
  case $line in *'"id":'*) id=${line#*'"id":'} ;; *) continue ;; esac
  case $line in
    *initialize*) result='{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}' ;;
    *tools/list*) result='{"tools":[{"name":"a","inputSchema":{"type":"object"}}]}' ;;
    *) result='{}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%,*}" "$result"
done
"#;

/// Times `check` on one server that takes a second to start, and on sixteen.
pub(crate) fn bench_slow_servers(shell: &Shell, sentinel: &Path) -> Result<()> {
    let (one, many) = (time_check(shell, sentinel, 1)?, time_check(shell, sentinel, MANY_SERVERS)?);
    let ratio = many / one;
    println!("slow servers: 1 in {one:.2} s, {MANY_SERVERS} in {many:.2} s, ratio {ratio:.2}");
    ensure!(ratio <= WORST_RATIO, "{MANY_SERVERS} servers took over {WORST_RATIO} times as long");
    Ok(())
}

/// The median, in seconds.
fn time_check(shell: &Shell, sentinel: &Path, count: usize) -> Result<f64> {
    let folder = shell.create_temp_dir()?;
    let folder = folder.path();
    let server = json!({ "command": "sh", "args": ["-c", SLOW_SERVER] });
    let servers: Map<String, Value> =
        (0..count).map(|number| (format!("slow-{number}"), server.clone())).collect();
    shell.write_file(
        folder.join("sentinel.config.json"),
        json!({ "servers": servers }).to_string(),
    )?;
    cmd!(shell, "{sentinel} -C {folder} snapshot --quiet").read()?;
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        cmd!(shell, "{sentinel} -C {folder} check --quiet").read()?;
        times.push(started.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}
