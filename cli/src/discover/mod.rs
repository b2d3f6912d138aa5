//! Finds the servers that MCP clients are set up with. It reads their configs and starts nothing.

mod clients;
pub(crate) mod config_file;
mod document;
mod entry;
mod identity;
mod listing;
mod locations;
mod merge;
mod references;
mod server;
mod switches;
pub(crate) mod workflow;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sentinel_core::config::Config;
use serde::Serialize;

use clients::{CLIENTS, Client};
use identity::Identity;
pub(crate) use locations::Machine;
pub(crate) use server::Server;
use server::Slot;
use switches::Switches;

#[derive(Debug, Default)]
pub(crate) struct Discovery {
    pub servers: Vec<Found>,
    pub skipped: Vec<Skipped>,
    /// Files that could not be read.
    pub warnings: Vec<String>,
}

/// One server, however many clients have it. It holds no literal secret.
#[derive(Debug)]
pub(crate) struct Found {
    pub name: String,
    pub server: Server,
    pub sources: Vec<Source>,
    /// Its name in the config, if it is there already.
    pub configured_as: Option<String>,
    /// The variables that stand for its secrets, each with where the value is.
    pub secrets: BTreeMap<String, String>,
    /// Settings that could not be carried over.
    pub notes: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Source {
    pub client: &'static str,
    /// Relative to the project, or starting with `~`, where it can be.
    pub file: String,
    /// The server's name in that file.
    pub name: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Skipped {
    #[serde(flatten)]
    pub source: Source,
    pub reason: String,
}

/// Reads every client's files. `config` is what is set up already.
pub(crate) fn discover(machine: &Machine, config: &Config) -> Discovery {
    let mut search = Search { machine, discovery: Discovery::default(), done: BTreeSet::new() };
    for client in CLIENTS {
        search.read_client(client);
    }
    let mut discovery = search.discovery;
    discovery.servers = merge::merge(discovery.servers, config);
    discovery
}

struct Search<'a> {
    machine: &'a Machine,
    discovery: Discovery,
    /// Files that gave servers or a warning. Some belong to two clients, or lie on two paths.
    done: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn read_client(&mut self, client: &Client) {
        let switches = Switches::read(client, self.machine);
        let mut entries = Vec::new();
        for path in client.files.iter().flat_map(|pattern| self.machine.files(pattern)) {
            entries.extend(self.read_file(client, &path));
        }
        if let Some(variable) = client.inline_config
            && let Some(text) = self.machine.variable(variable)
        {
            let (label, text) = (format!("${variable}"), text.to_string_lossy());
            let parsed = document::parse(Path::new(&label), text.as_bytes());
            entries.extend(self.entries_in(client, label, parsed));
        }

        entries.sort_by_key(|(_, entry)| !entry.is_local);
        let mut first_use: BTreeMap<String, (String, Identity)> = BTreeMap::new();
        for (source, entry) in entries {
            let read = match entry.skip.clone().or_else(|| switches.reason(&entry.name)) {
                Some(reason) => Err(reason),
                None => entry::read(&entry, client, self.machine),
            };
            let read = read.and_then(|(server, notes)| {
                let first = (source.file.clone(), Identity::of(&server));
                let (file, first) = first_use.entry(entry.name).or_insert(first);
                if client.nearest_wins && !first.agrees_with(&Identity::of(&server)) {
                    return Err(format!("overridden by the server of that name in {file}"));
                }
                Ok((server, notes))
            });
            match read {
                Ok((server, notes)) => self.discovery.servers.push(Found {
                    name: source.name.clone(),
                    server,
                    sources: vec![source],
                    configured_as: None,
                    secrets: BTreeMap::new(),
                    notes,
                }),
                Err(reason) => self.discovery.skipped.push(Skipped { source, reason }),
            }
        }
    }

    fn read_file(&mut self, client: &Client, path: &Path) -> Vec<(Source, document::Entry)> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.done.contains(&identity) {
            return Vec::new();
        }
        let parsed = document::read(path);
        let is_broken = parsed.is_err();
        let entries = self.entries_in(client, self.machine.label(path), parsed);
        if is_broken || !entries.is_empty() {
            self.done.insert(identity);
        }
        entries
    }

    fn entries_in(
        &mut self,
        client: &Client,
        file: String,
        parsed: Result<serde_json::Value, String>,
    ) -> Vec<(Source, document::Entry)> {
        let entries = parsed.and_then(|root| document::entries(&root, client, &file, self.machine));
        let entries = entries.unwrap_or_else(|problem| {
            self.discovery.warnings.push(format!("skipped {file} ({}): {problem}", client.name));
            Vec::new()
        });
        let source =
            |name: &str| Source { client: client.name, file: file.clone(), name: name.into() };
        entries.into_iter().map(|entry| (source(&entry.name), entry)).collect()
    }
}
