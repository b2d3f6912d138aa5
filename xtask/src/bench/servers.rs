//! Projects whose servers take a second to start.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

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

/// Writes the config of `count` servers, and gives its folder.
pub(super) fn project(folder: &Path, count: usize) -> Result<PathBuf> {
    let server = json!({ "command": "sh", "args": ["-c", SLOW_SERVER] });
    let servers: Map<String, Value> =
        (0..count).map(|number| (format!("slow-{number}"), server.clone())).collect();
    let project = folder.join(format!("servers-{count}"));
    fs::create_dir_all(&project)?;
    fs::write(project.join("sentinel.config.json"), json!({ "servers": servers }).to_string())?;
    Ok(project)
}
