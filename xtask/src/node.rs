use anyhow::{Result, bail};
use xshell::Shell;

pub(crate) fn run(_: &Shell, _: &[String]) -> Result<()> {
    bail!("this task is not built yet")
}
