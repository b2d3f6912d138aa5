//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) const DEFAULT_CONFIG: &str = "sentinel.config.json";
pub(crate) const DEFAULT_LOCKFILE: &str = "sentinel-lock.json";

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ConfigFlag {
    /// The config [default: sentinel.config.json]
    #[arg(short, long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl ConfigFlag {
    /// The path as typed; `Context::path` resolves it.
    pub(crate) fn path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| DEFAULT_CONFIG.into())
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct LockfileFlag {
    /// The lockfile
    #[arg(short, long, value_name = "FILE", default_value = DEFAULT_LOCKFILE)]
    pub lockfile: PathBuf,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ServerFlags {
    /// Only this server; may be repeated
    #[arg(short, long = "server", value_name = "NAME")]
    pub servers: Vec<String>,
    /// The most time that one server may take in all
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// How many servers to contact at once [default: 16]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// Far beyond any use, and far below where adding to a clock overflows.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim().parse::<f64>().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .filter(|duration| !duration.is_zero())
        .map(|duration| duration.min(LONGEST_WAIT))
        .ok_or_else(|| "expected a number of seconds above 0, such as 30 or 0.5".to_owned())
}
