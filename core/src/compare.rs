//! From contracts and a policy to a report. Every frontend calls these.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contract::{Contract, Source, Tool, ToolFields};
use crate::policy::{Policy, Subject};
use crate::report::{Change, ContextSize, IgnoredBy, Report, ServerReport, Status, VersionAdvice};
use crate::text::glob_matches;
use crate::workers::Workers;
use crate::{Compatibility, Finding, Rule, classify};

/// One server in two sources. Both sides are `None` when it is not clear what to compare it with.
#[derive(Clone)]
#[non_exhaustive]
pub struct Pair<'a> {
    pub server: String,
    pub old: Option<&'a Contract>,
    pub new: Option<&'a Contract>,
}

impl<'a> Pair<'a> {
    pub fn new(
        server: impl Into<String>,
        old: Option<&'a Contract>,
        new: Option<&'a Contract>,
    ) -> Self {
        Self { server: server.into(), old, new }
    }
}

/// Compares every server of two sources.
pub fn compare_sources(old: &Source, new: &Source, policy: &Policy) -> Report {
    let entries = pairs(old, new).into_iter().map(|pair| compare_pair(&pair, policy, Vec::new()));
    report(entries.collect(), policy)
}

/// Pairs two lockfiles' servers by name, and a bare listing with the server that it is from.
pub fn pairs<'a>(old: &'a Source, new: &'a Source) -> Vec<Pair<'a>> {
    let (listing, other) = match (only_listing(old), only_listing(new)) {
        (_, Some(listing)) => (listing, old),
        (Some(listing), None) => (listing, new),
        (None, None) => {
            let names: BTreeSet<_> = old.servers.keys().chain(new.servers.keys()).collect();
            let pair = |name: &String| Pair {
                server: name.clone(),
                old: old.servers.get(name),
                new: new.servers.get(name),
            };
            return names.into_iter().map(pair).collect();
        }
    };
    let Some((name, contract)) = counterpart(listing, other) else {
        return vec![Pair { server: listing.0.clone(), old: None, new: None }];
    };
    let (old, new) = if new.named { (listing.1, contract) } else { (contract, listing.1) };
    vec![Pair { server: name.clone(), old: Some(old), new: Some(new) }]
}

type Named<'a> = (&'a String, &'a Contract);

fn only_listing(source: &Source) -> Option<Named<'_>> {
    source.servers.first_key_value().filter(|_| !source.named)
}

/// The only server, else the one with the listing's name, else the only one with its `serverInfo.name`.
fn counterpart<'a>((name, listing): Named<'_>, other: &'a Source) -> Option<Named<'a>> {
    if other.servers.len() == 1 {
        return other.servers.first_key_value();
    }
    other.servers.get_key_value(name).filter(|_| name != Source::UNNAMED).or_else(|| {
        let own_name = server_info(listing, "name")?;
        let mut alike =
            other.servers.iter().filter(|(_, other)| server_info(other, "name") == Some(own_name));
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// As [`compare`], for a server that may be on one side only.
pub fn compare_pair(pair: &Pair<'_>, policy: &Policy, extra: Vec<Finding>) -> ServerReport {
    let (server, mode) = (pair.server.as_str(), policy.compatibility());
    match (pair.old, pair.new) {
        (Some(old), Some(new)) => compare(server, old, new, policy, extra),
        (Some(old), None) => {
            let entry = judge(server, vec![classify::server_removed(mode)], policy);
            ServerReport { removed_tools: tool_names(old), ..entry }
        }
        (None, Some(new)) => {
            // All of a new server's text is new to the model.
            let all_new = (0..new.tools.len()).map(|new| classify::ToolPair { old: None, new });
            let empty = Contract {
                instructions: Some(String::new()),
                prompts: Some(Vec::new()),
                resource_templates: Some(Vec::new()),
                resources: Some(Vec::new()),
                ..Contract::default()
            };
            let mut findings = crate::audit::introduced(
                &empty,
                new,
                &all_new.collect::<Vec<_>>(),
                policy.clients(),
                server,
                policy.workers(),
            );
            findings.push(classify::server_added(mode));
            ServerReport { added_tools: tool_names(new), ..judge(server, findings, policy) }
        }
        (None, None) => ServerReport::error(
            server,
            "it is not clear which of the lockfile's servers this listing is from; name one with --server",
        ),
    }
}

/// Compares one server's contracts. `extra` are findings from elsewhere, such as recorded calls.
///
/// Pass the entries of all servers to [`report`].
pub fn compare(
    server: &str,
    old: &Contract,
    new: &Contract,
    policy: &Policy,
    extra: Vec<Finding>,
) -> ServerReport {
    let changes = classify::classify(old, new, policy.compatibility(), policy.workers());
    let mut findings = changes.findings;
    let (clients, workers) = (policy.clients(), policy.workers());
    findings.extend(crate::audit::introduced(old, new, &changes.changed, clients, server, workers));
    findings.extend(extra);

    let mut entry = judge(server, findings, policy);
    entry.added_tools = changes.added_tools;
    entry.removed_tools = changes.removed_tools;
    entry.unchanged_tools = changes.unchanged_tools;
    entry.version = version_advice(&entry, old, new);
    entry.warnings = changes.warnings;
    entry.warnings.extend(policy.idle_uses(server, old.tools.iter().chain(&new.tools)));
    entry.warnings.extend(calls_outside_uses(&entry.ignored));
    entry
}

/// Checks each contract on its own: its quality, what clients refuse, and suspicious text.
pub fn audit(servers: &BTreeMap<String, Contract>, policy: &Policy) -> Report {
    let mut findings = crate::audit::findings(servers, policy.clients());
    let entry = |(server, contract): Named<'_>| {
        let entry = judge(server, findings.remove(server).unwrap_or_default(), policy);
        let flagged: FxHashSet<_> =
            entry.changes.iter().chain(&entry.ignored).map(|change| change.tool.as_str()).collect();
        let unchanged_tools =
            contract.tools.iter().filter(|tool| !flagged.contains(tool.name())).count();
        let size = crate::audit::context_size(contract);
        let context_size = Some(ContextSize { bytes: size.bytes, tokens: size.tokens });
        ServerReport { unchanged_tools, audit: true, context_size, ..entry }
    };
    report(servers.iter().map(entry).collect(), policy)
}

/// Joins the servers' entries in order of name, and warns of waivers that do nothing.
pub fn report(mut servers: Vec<ServerReport>, policy: &Policy) -> Report {
    servers.sort_by(|left, right| left.server.cmp(&right.server));
    let checked = servers.iter().filter(|entry| entry.status != Status::Error);
    let names: Vec<_> = checked.clone().map(|entry| entry.server.as_str()).collect();
    let findings: Vec<_> = checked.flat_map(subjects).collect();
    let is_audit = servers.iter().any(|entry| entry.audit);
    let warnings = policy.waiver_warnings(&names, &findings, is_audit);
    let index_of = |name: &str| servers.partition_point(|entry| entry.server.as_str() < name);
    let warnings: Vec<_> =
        warnings.into_iter().map(|(name, warning)| (index_of(name), warning)).collect();
    for (index, warning) in warnings {
        servers[index].warnings.push(warning);
    }
    Report { servers }
}

/// The old contract, with the tools that match a pattern as the new one has them.
///
/// A renamed tool moves whole when either of its names matches.
pub fn accept_tools(old: &Contract, new: &Contract, patterns: &[String]) -> Contract {
    let matches = |name: &str| patterns.iter().any(|pattern| glob_matches(pattern, name));
    let changed = classify::classify(old, new, Compatibility::Backward, Workers::default()).changed;
    let renames = changed
        .iter()
        .filter_map(|pair| Some([old.tools[pair.old?].name(), new.tools[pair.new].name()]));
    let renamed: FxHashSet<&str> =
        renames.filter(|names| names.iter().any(|name| matches(name))).flatten().collect();
    let is_accepted = |tool: &&Tool| matches(tool.name()) || renamed.contains(tool.name());

    let served: FxHashMap<_, _> = new.tools.iter().map(|tool| (tool.name(), tool)).collect();
    let kept = old.tools.iter().filter(|tool| !is_accepted(tool));
    let kept = kept.map(|tool| with_unrecorded_fields(tool, old, served.get(tool.name()).copied()));
    let tools = kept.chain(new.tools.iter().filter(is_accepted).cloned()).collect();
    let mut accepted = Contract { tools, ..old.clone() };
    // Version 2 implies the legacy era, so it is left only for a protocol version that says the same.
    if old.tool_fields != ToolFields::All && new.era().is_none_or(|era| Some(era) == old.era()) {
        accepted.tool_fields = new.tool_fields;
        accepted.protocol_version.clone_from(&new.protocol_version);
    }
    accepted
}

/// A version 2 lockfile left fields out. Written back without them, they would later look added.
fn with_unrecorded_fields(locked: &Tool, lock: &Contract, served: Option<&Tool>) -> Tool {
    let completed = served.filter(|_| lock.tool_fields != ToolFields::All).and_then(|served| {
        let (mut tool, served) = (locked.to_value(), served.to_value());
        let unrecorded =
            served.as_object()?.iter().filter(|(field, _)| !lock.tool_fields.records(field));
        tool.as_object_mut()?
            .extend(unrecorded.map(|(field, value)| (field.clone(), value.clone())));
        Tool::from_value(tool).ok()
    });
    completed.unwrap_or_else(|| locked.clone())
}

/// Applies the policy, and puts the worst first.
fn judge(server: &str, findings: Vec<Finding>, policy: &Policy) -> ServerReport {
    let judged = findings.into_iter().map(|mut finding| {
        let set_aside = policy.judge(server, &mut finding);
        (finding, set_aside)
    });
    let mut all: Vec<_> = Change::from_findings(server, judged).collect();
    all.sort_by_cached_key(|change| {
        (
            Reverse(change.severity),
            Reverse(change.rule == Rule::SuspiciousTextIntroduced),
            change.tool.clone(),
            change.rule,
        )
    });
    let ignored = all.extract_if(.., |change| change.ignored_by.is_some()).collect();
    ServerReport::new(server, all, ignored)
}

/// Changes outside `uses` count here: the server's other users have to live with them.
fn version_advice(entry: &ServerReport, old: &Contract, new: &Contract) -> Option<VersionAdvice> {
    let unused = entry.ignored.iter().filter(|change| change.ignored_by == Some(IgnoredBy::Uses));
    let worst = entry.changes.iter().chain(unused).map(|change| change.severity).max()?;
    Some(VersionAdvice::new(worst, server_info(old, "version"), server_info(new, "version")))
}

fn calls_outside_uses(ignored: &[Change]) -> Vec<String> {
    let refused = ignored.iter().filter(|change| {
        change.rule == Rule::RecordedCallRefused && change.ignored_by == Some(IgnoredBy::Uses)
    });
    let tools: BTreeSet<_> = refused.map(|change| &change.tool).collect();
    let warning = |tool| {
        format!(
            "recorded calls to `{tool}` are now refused, but `uses` sets the tool aside; add it if you call it"
        )
    };
    tools.into_iter().map(warning).collect()
}

fn subjects(entry: &ServerReport) -> impl Iterator<Item = Subject<'_>> {
    entry.changes.iter().chain(&entry.ignored).map(|change| Subject {
        server: &entry.server,
        rule: change.rule,
        tool: &change.tool,
        new_tool: change.new_tool.as_deref(),
        field: &change.field,
    })
}

fn server_info<'a>(contract: &'a Contract, key: &str) -> Option<&'a str> {
    contract.server_info.as_ref()?.get(key)?.as_str()
}

fn tool_names(contract: &Contract) -> Vec<String> {
    let names: BTreeSet<_> = contract.tools.iter().map(Tool::name).collect();
    names.into_iter().map(str::to_owned).collect()
}
