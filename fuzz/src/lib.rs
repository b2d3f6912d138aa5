//! Checks that several targets share.

use std::collections::BTreeMap;

use sentinel_core::contract::Contract;
use sentinel_core::lockfile::Lockfile;

/// Whatever was read can be locked, opens again with the same tools, and locks to the same bytes.
pub fn assert_locks_faithfully(servers: BTreeMap<String, Contract>) {
    let lockfile = Lockfile::new(servers);
    let text = lockfile.to_text().expect("a small lockfile is written");
    let reopened = Lockfile::read(text.as_str()).expect("a written lockfile opens");
    assert_eq!(tools(&reopened), tools(&lockfile));
    assert_eq!(reopened.to_text().expect("a small lockfile is written"), text);
}

fn tools(lockfile: &Lockfile) -> Vec<(&str, &str, String)> {
    let mut tools = Vec::new();
    for (server, contract) in &lockfile.servers {
        for tool in &contract.tools {
            tools.push((server.as_str(), tool.name(), tool.to_value().to_string()));
        }
    }
    tools.sort();
    tools
}
