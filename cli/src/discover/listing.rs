//! Shows what was found, and asks which of it to take.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write as _};

use anstyle::Style;
use sentinel_core::text::plain;
use serde_json::{Value, json};

use super::clients::CLIENTS;
use super::{Discovery, Found, Source};
use crate::context::Context;
use crate::error::{Error, ErrorKind};

impl Discovery {
    /// The servers that the config does not have yet.
    pub(crate) fn new_servers(&self) -> Vec<&Found> {
        self.servers.iter().filter(|found| found.configured_as.is_none()).collect()
    }

    pub(crate) fn to_json(&self) -> Value {
        let servers = self.servers.iter().map(|found| {
            json!({
                "name": found.name,
                "config": found.server,
                "sources": found.sources,
                "configuredAs": found.configured_as,
                "variables": found.server.required_variables(),
                "notes": found.notes,
            })
        });
        json!({ "servers": Vec::from_iter(servers), "skipped": self.skipped, "warnings": self.warnings })
    }

    pub(crate) fn to_text(&self, colour: bool) -> String {
        let style = |style: Style| if colour { style } else { Style::new() };
        let (bold, dim) = (style(Style::new().bold()), style(Style::new().dimmed()));
        let mut text = match self.servers.len() {
            0 => format!("Found no MCP server in the configs of {} clients.\n", CLIENTS.len()),
            count => format!("Found {}:\n", servers(count)),
        };
        let mut numbers = 1..;
        for found in &self.servers {
            let number = found.configured_as.is_none().then(|| numbers.next()).flatten();
            let number = number.map_or("-".into(), |number| format!("{number}."));
            let target = found.server.target();
            let (name, target) = (plain(&found.name), plain(&target));
            let _ = writeln!(text, "{number:>4} {bold}{name}{bold:#}  {target}");
            for detail in details(found) {
                let _ = writeln!(text, "     {dim}{}{dim:#}", plain(&detail));
            }
        }
        if !self.skipped.is_empty() {
            let _ = writeln!(text, "Skipped {}:", servers(self.skipped.len()));
        }
        for skipped in &self.skipped {
            let Source { client, file, name } = &skipped.source;
            let (name, file, reason) = (plain(name), plain(file), plain(&skipped.reason));
            let _ = writeln!(
                text,
                "   - {bold}{name}{bold:#}  {reason} {dim}({client}, {file}){dim:#}"
            );
        }
        text
    }
}

fn details(found: &Found) -> Vec<String> {
    let sources = found.sources.iter().map(|Source { client, file, name }| {
        let alias = if *name == found.name { String::new() } else { format!(", as {name}") };
        format!("from {client} ({file}{alias})")
    });
    let variables = Vec::from_iter(found.server.required_variables());
    let needs = (!variables.is_empty()).then(|| format!("needs {}", variables.join(", ")));
    let uses = found.server.uses.iter().map(|tools| format!("uses {}", tools.join(", ")));
    let configured =
        found.configured_as.iter().map(|name| format!("already in the config, as {name}"));
    sources.chain(uses).chain(needs).chain(found.notes.iter().cloned()).chain(configured).collect()
}

pub(crate) fn servers(count: usize) -> String {
    format!("{count} server{}", if count == 1 { "" } else { "s" })
}

/// Tells which variables the added servers need, even under `--quiet`: they fail without them.
pub(crate) fn tell_variables(added: &[&Found], context: &Context) {
    let mut needed = BTreeMap::new();
    for found in added {
        for name in found.server.required_variables() {
            match found.secrets.get(&name) {
                Some(place) => drop(needed.insert(name, format!("for {}: {place}", found.name))),
                None if std::env::var_os(&name).is_some() => {}
                None => drop(needed.entry(name).or_insert(format!("for {}", found.name))),
            }
        }
    }
    if !needed.is_empty() {
        let lines: String = needed.iter().map(|(name, why)| format!("\n{name}  {why}")).collect();
        context.warn(&format!("the config holds no secrets, so set these variables:{lines}"));
    }
}

/// Asks which of the numbered servers to add, until the answer makes sense.
pub(crate) fn choose<'a>(
    offered: &[&'a Found],
    context: &Context,
) -> Result<Vec<&'a Found>, Error> {
    if offered.is_empty() {
        return Ok(Vec::new());
    }
    loop {
        let answer = ask("Add which? Enter for all, or numbers, names or \"none\":")?;
        match chosen(&answer, offered) {
            Ok(chosen) => return Ok(chosen),
            Err(word) => context.warn(&format!("\"{word}\" is not one of the numbered servers")),
        }
    }
}

fn chosen<'a, 'w>(answer: &'w str, offered: &[&'a Found]) -> Result<Vec<&'a Found>, &'w str> {
    match answer.to_lowercase().as_str() {
        "" | "a" | "all" | "y" | "yes" => return Ok(offered.to_vec()),
        "n" | "no" | "none" => return Ok(Vec::new()),
        _ => {}
    }
    let mut wanted = vec![false; offered.len()];
    for word in answer.split([',', ' ']).filter(|word| !word.is_empty()) {
        let by_number = word.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let index = by_number.or_else(|| offered.iter().position(|found| found.name == word));
        *index.and_then(|index| wanted.get_mut(index)).ok_or(word)? = true;
    }
    Ok(offered.iter().zip(wanted).filter_map(|(&found, wanted)| wanted.then_some(found)).collect())
}

pub(crate) fn ask(question: &str) -> Result<String, Error> {
    let _ = write!(io::stderr(), "{question} ");
    let mut answer = String::new();
    match io::stdin().read_line(&mut answer) {
        Ok(1..) => Ok(answer.trim().to_owned()),
        _ => Err(Error::new(ErrorKind::Usage, "got no answer, so nothing was written")),
    }
}
