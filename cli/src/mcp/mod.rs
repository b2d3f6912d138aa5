//! The MCP client's interface.
#![allow(dead_code)]

use sentinel_core::config::ServerConfig;
use sentinel_core::contract::{Contract, Era};
use std::path::PathBuf;

#[derive(Clone, Default)]
pub(crate) struct FetchOptions {
    pub base_dir: PathBuf,
    pub timeout: Option<std::time::Duration>,
    pub locked_era: Option<Era>,
    pub cancel: tokio_util::sync::CancellationToken,
    pub progress: Option<std::sync::Arc<dyn Fn(u8) + Send + Sync>>,
    pub hidden_variables: Vec<String>,
}
pub(crate) struct Fetched {
    pub contract: Contract,
    pub warnings: Vec<String>,
}
#[derive(Debug, thiserror::Error)]
#[error("the MCP client is not built yet")]
pub(crate) struct FetchError;
pub(crate) struct Session;
impl Session {
    pub(crate) async fn open(
        _: &str,
        _: &ServerConfig,
        _: &FetchOptions,
    ) -> Result<Self, FetchError> {
        Err(FetchError)
    }
    pub(crate) async fn list(&mut self) -> Result<Fetched, FetchError> {
        Err(FetchError)
    }
    pub(crate) async fn changed(&mut self) {}
    pub(crate) async fn close(self) {}
}
pub(crate) async fn fetch(
    _: &str,
    _: &ServerConfig,
    _: &FetchOptions,
) -> Result<Fetched, FetchError> {
    Err(FetchError)
}
pub(crate) fn resolve_command(
    _: &ServerConfig,
    _: &FetchOptions,
) -> Result<Option<PathBuf>, FetchError> {
    Err(FetchError)
}
