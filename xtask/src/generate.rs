//! Rewrites the files that are made from the code: the rule reference and the config's JSON Schema.
//!
//! Each has a test named `generated_*` that fails when the file is stale, and that writes the file
//! instead when `SENTINEL_GENERATE` is set. So xtask itself need not compile the core.

use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) fn run(shell: &Shell, _: &[String]) -> Result<()> {
    cmd!(
        shell,
        "cargo test --quiet --package sentinel-core --test formats --test reports generated_"
    )
    .env("SENTINEL_GENERATE", "1")
    .run()?;
    Ok(())
}
