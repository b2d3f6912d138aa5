//! Ends a server's process group when this process dies with no chance to, as at a SIGKILL.
//!
//! Linux's parent-death signal would reach only a launcher such as `npx`, and not its server.

use std::process::Stdio;

use tokio::process::{Child, Command};

/// Nothing is ever written to its stdin, so `read` returns when the system closes our end.
const SCRIPT: &str = r#"trap '' TERM; read -r _; kill -KILL "-$1""#;

/// A shell in the group that `leader` leads, whose id can therefore not pass to another group.
/// The kill of the group ends it too. `None` where there is no shell, or no group any more.
pub(super) fn start(leader: u32) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "sentinel-guard", &leader.to_string()]).env_clear();
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.process_group(leader.try_into().ok()?).spawn().ok()
}
