//! What a run is asked to do, whether by flags or through the API.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use sentinel_core::Compatibility;
use sentinel_core::config::Threshold;
use serde::{Deserialize, Deserializer, de};

pub(crate) const DEFAULT_CONFIG: &str = "sentinel.config.json";
pub(crate) const DEFAULT_LOCKFILE: &str = "sentinel-lock.json";

/// The command line's flags. Start from the default, and set what differs.
///
/// In JSON the names are in camel case, `timeout` is in seconds, and enums are in any letter case.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The folder that relative paths start from; the process's own when `None`.
    pub cwd: Option<PathBuf>,
    /// `sentinel.config.json` when `None`.
    pub config: Option<PathBuf>,
    /// `sentinel-lock.json` when `None`.
    pub lockfile: Option<PathBuf>,
    /// Only these servers; all when empty.
    pub servers: Vec<String>,
    /// The most time that one server may take in all.
    #[serde(deserialize_with = "seconds")]
    pub timeout: Option<Duration>,
    /// How many servers to contact at once.
    pub jobs: Option<NonZeroUsize>,
    #[serde(deserialize_with = "any_case")]
    pub compatibility: Option<Compatibility>,
    #[serde(deserialize_with = "any_case")]
    pub fail_on: Option<Threshold>,
    /// Lets a snapshot record a server that had tools and now lists none.
    pub allow_empty: bool,
    /// Environment variables that count as unset, both for `inheritEnv` and for `${VAR}`.
    #[doc(hidden)]
    pub hidden_variables: Vec<String>,
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let number = Option::<serde_json::Number>::deserialize(deserializer)?;
    let duration = number.map(|number| parse_seconds(&number.to_string())).transpose();
    duration.map_err(|problem| de::Error::custom(format!("timeout: {problem}")))
}

fn any_case<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let name = Option::<String>::deserialize(deserializer)?;
    name.map(|name| name.parse()).transpose().map_err(de::Error::custom)
}

/// Far beyond any use, and far below where adding to a clock overflows.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim().parse::<f64>().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .filter(|duration| !duration.is_zero())
        .map(|duration| duration.min(LONGEST_WAIT))
        .ok_or_else(|| "expected a number of seconds above 0, such as 30 or 0.5".to_owned())
}
