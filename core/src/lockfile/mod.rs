//! `sentinel-lock.json`: the contracts that were last accepted.

mod read;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::contract::Contract;
use crate::json::{self, MAX_BYTES, ReadError};
pub(crate) use read::{Header, LockedServer, read_servers};

/// The `formatVersion` that is written. Version 2 is read as well.
const FORMAT_VERSION: u64 = 3;

/// The accepted contract of each server, by the config's name for it.
#[derive(Clone, Debug, Default)]
pub struct Lockfile {
    pub servers: BTreeMap<String, Contract>,
}

impl Lockfile {
    /// Reads version 2 or 3. Stored hashes are not used.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        let text = Arc::new(json::decode_owned(bytes.into(), &mut Vec::new())?);
        let servers = read_servers(&text).map_err(|error| error.placed_in(&text))?;
        let contracts = servers.into_iter().map(|(name, server)| (name, server.contract));
        Ok(Self { servers: contracts.collect() })
    }

    /// The file's text. It depends only on the contracts, not on the order of their tools or keys.
    pub fn to_text(&self) -> String {
        write::text(&self.servers)
    }

    /// As [`to_text`](Self::to_text), but refuses a text too large to be read again.
    pub fn to_checked_text(&self) -> Result<String, ReadError> {
        Some(self.to_text()).filter(|text| text.len() <= MAX_BYTES).ok_or_else(ReadError::too_large)
    }
}

/// Joins a name and a count in the key of an entry that is not the first with its name.
const REPEAT_MARK: char = '#';
