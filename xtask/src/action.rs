//! Assembles what GitHub runs in target/action: action.yml, the bundle and the addon.

use anyhow::Result;
use xshell::Shell;

use crate::node::{build_workspace, is_debug};

pub(crate) fn run(shell: &Shell, arguments: &[String]) -> Result<()> {
    build_workspace(shell, "node", is_debug(arguments)?)?;
    build_workspace(shell, "action", false)
}
