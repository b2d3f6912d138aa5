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
#[non_exhaustive]
pub struct Lockfile {
    pub servers: BTreeMap<String, Contract>,
}

impl Lockfile {
    pub fn new(servers: BTreeMap<String, Contract>) -> Self {
        Self { servers }
    }

    /// Reads version 2 or 3. Stored hashes are not used.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        let text = Arc::new(json::decode_owned(bytes.into(), &mut Vec::new())?);
        let servers = read_servers(&text).map_err(|error| error.placed_in(&text))?;
        let contracts = servers.into_iter().map(|(name, server)| (name, server.contract));
        Ok(Self { servers: contracts.collect() })
    }

    /// The file's text. It depends only on the contracts, not on the order of their tools or keys.
    ///
    /// A text too large to be read again is refused.
    pub fn to_text(&self) -> Result<String, ReadError> {
        let text = write::text(&self.servers);
        if text.len() <= MAX_BYTES { Ok(text) } else { Err(ReadError::too_large()) }
    }
}

/// Joins a name and a count in the key of an entry that is not the first with its name.
const REPEAT_MARK: char = '#';
