//! Finds out which protocol era a server speaks, and opens the conversation in it.

use std::time::Duration;

use sentinel_core::contract::Era;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::connection::{
    Connection, Dialect, MODERN_VERSION, Outcome, client_capabilities, client_info,
};
use super::error::Failure;
use super::pages::parse;
use super::transport::{INITIALIZED, Kind};
use super::wire::RpcError;

const DISCOVER: &str = "server/discover";
const INITIALIZE: &str = "initialize";
/// Newest first.
const LEGACY_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// How long the probe goes unanswered before `initialize` is sent behind it.
const PATIENCE: Duration = Duration::from_secs(3);
/// The same for a server that is locked as modern, and so is more likely slow than old.
const LONG_PATIENCE: Duration = Duration::from_secs(10);
/// How long the probe's answer may trail that of `initialize`.
const OVERTAKING: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) struct Preference {
    /// The only era that the config allows.
    pub pinned: Option<Era>,
    /// The era to try first.
    pub locked: Option<Era>,
    /// The time that the whole opening may take.
    pub limit: Duration,
}

/// What a server says of itself.
pub(super) struct Greeting {
    pub era: Era,
    pub version: String,
    pub capabilities: Value,
    pub server_info: Value,
    pub instructions: Value,
}

impl Greeting {
    fn new(era: Era, version: &str, result: &Value) -> Self {
        let modern_info = result["_meta"].get("io.modelcontextprotocol/serverInfo");
        Self {
            era,
            version: version.to_owned(),
            capabilities: result["capabilities"].clone(),
            server_info: modern_info.unwrap_or(&result["serverInfo"]).clone(),
            instructions: result["instructions"].clone(),
        }
    }

    pub(super) fn declares(&self, capability: &str) -> bool {
        !matches!(self.capabilities[capability], Value::Null | Value::Bool(false))
    }
}

pub(super) async fn open(
    connection: &mut Connection,
    preference: Preference,
) -> Result<Greeting, Failure> {
    let greeting = match negotiate(connection, preference).await {
        Err(failure) if may_be_legacy_sse(connection, &failure) => {
            try_legacy_sse(connection, preference, failure).await?
        }
        outcome => outcome?,
    };
    match greeting.era {
        Era::Legacy => confirm(connection, &greeting).await?,
        Era::Modern => subscribe(connection, &greeting).await?,
    }
    Ok(greeting)
}

async fn negotiate(
    connection: &mut Connection,
    preference: Preference,
) -> Result<Greeting, Failure> {
    if connection.connector.kind() == Kind::Sse {
        return initialize(connection).await;
    }
    match (preference.pinned, preference.locked) {
        (Some(Era::Legacy), _) => initialize(connection).await,
        (Some(Era::Modern), _) => discover(connection).await.map_err(|failure| {
            if suggests_other_era(&failure) {
                failure.with_hint("The config sets \"protocol\": \"modern\"; try \"auto\".")
            } else {
                failure
            }
        }),
        (None, Some(Era::Legacy)) => legacy_first(connection).await,
        (None, locked) => {
            let expects_answer = locked.is_some() || connection.connector.kind() == Kind::Http;
            let patience = if expects_answer { LONG_PATIENCE } else { PATIENCE };
            modern_first(connection, patience.min(preference.limit / 3)).await
        }
    }
}

async fn legacy_first(connection: &mut Connection) -> Result<Greeting, Failure> {
    match initialize(connection).await {
        Err(failure) if failure.is_refusal() || failure.is_closed() => {
            if failure.is_closed() {
                connection.disconnect().await;
            }
            discover(connection).await.map_err(|_| failure)
        }
        outcome => outcome,
    }
}

async fn modern_first(
    connection: &mut Connection,
    patience: Duration,
) -> Result<Greeting, Failure> {
    connection.dialect = Dialect::Modern;
    let probe = connection.start_request(DISCOVER, json!({})).await?;
    let outcome = match timeout(patience, connection.answer_to(probe)).await {
        Ok(outcome) => read_discovery(connection, outcome).await,
        Err(_) => race(connection, probe).await,
    };
    match outcome {
        Err(failure) if suggests_other_era(&failure) => {
            // Some servers exit on the probe, and some only after they have refused it.
            if !failure.is_closed() {
                match initialize(connection).await {
                    Err(failure) if failure.is_closed() => {}
                    outcome => return outcome,
                }
            }
            connection.disconnect().await;
            initialize(connection).await
        }
        outcome => outcome,
    }
}

/// A server that ignores the probe looks like one that is still being installed. Rather than guess,
/// send `initialize` behind the probe and see which is answered.
async fn race(connection: &mut Connection, probe: u64) -> Result<Greeting, Failure> {
    connection.dialect = Dialect::Legacy(None);
    let opening = connection.start_request(INITIALIZE, opening_params(LEGACY_VERSIONS[0])).await?;
    let (probed, opened) = match connection.first_answer(&[probe, opening]).await? {
        (id, probed) if id == probe => (probed, None),
        // A modern server that refuses `initialize` has yet to answer the probe.
        (_, Err(refusal)) if refusal.rpc_error().is_some_and(RpcError::is_modern) => {
            (connection.answer_to(probe).await, Some(Err(refusal)))
        }
        (_, opened) => match timeout(OVERTAKING, connection.answer_to(probe)).await {
            Ok(probed) => (probed, Some(opened)),
            Err(_) => return read_opening(opened),
        },
    };
    let modern = read_discovery_once(probed);
    let opened = match opened {
        Some(opened) => opened,
        None if modern.is_ok() => timeout(OVERTAKING, connection.answer_to(opening))
            .await
            .unwrap_or_else(|_| Err(Failure::closed("no answer"))),
        None => connection.answer_to(opening).await,
    };
    match (modern, opened) {
        (Ok(greeting), Err(failure)) if failure.is_refusal() => Ok(greeting),
        // `initialize` may have tied this process to the old era, where it lists other tools.
        (Ok(_), _) => {
            connection.disconnect().await;
            discover(connection).await
        }
        (Err(_), opened) => read_opening(opened),
    }
}

/// Whether a failed probe leaves hope for `initialize`.
fn suggests_other_era(failure: &Failure) -> bool {
    match failure.rpc_error().filter(|error| error.is_modern()) {
        Some(error) => LEGACY_VERSIONS.iter().any(|version| offers(error, version)),
        None => failure.is_refusal() || failure.is_closed(),
    }
}

fn offers(error: &RpcError, version: &str) -> bool {
    error.data["supported"].as_array().is_some_and(|all| all.iter().any(|it| it == version))
}

async fn discover(connection: &mut Connection) -> Result<Greeting, Failure> {
    connection.dialect = Dialect::Modern;
    let outcome = connection.request_patiently(DISCOVER, json!({})).await;
    read_discovery(connection, outcome).await
}

/// Asks once more if the server refuses our version and yet offers it.
async fn read_discovery(
    connection: &mut Connection,
    outcome: Outcome,
) -> Result<Greeting, Failure> {
    let error = outcome.as_ref().err().and_then(Failure::rpc_error);
    if error.is_some_and(|error| offers(error, MODERN_VERSION)) {
        return read_discovery_once(connection.request_patiently(DISCOVER, json!({})).await);
    }
    read_discovery_once(outcome)
}

fn read_discovery_once(outcome: Outcome) -> Result<Greeting, Failure> {
    let result = parse(&outcome.map_err(|failure| name_versions(failure).during(DISCOVER))?)?;
    let offered = result["supportedVersions"].as_array();
    if offered.is_some_and(|versions| versions.iter().any(|it| it == MODERN_VERSION)) {
        return Ok(Greeting::new(Era::Modern, MODERN_VERSION, &result));
    }
    // Old servers that answer every unknown method with `{}` end up here too.
    let error = RpcError {
        code: offered.map(|_| RpcError::UNSUPPORTED_VERSION),
        message: String::new(),
        data: json!({ "supported": offered }),
    };
    let message = format!("{DISCOVER}: the server does not offer protocol {MODERN_VERSION}");
    Err(name_versions(Failure::refused(None, Some(error), message)))
}

fn name_versions(failure: Failure) -> Failure {
    let offered = failure.rpc_error().and_then(|error| error.data["supported"].as_array());
    let Some(offered) = offered else { return failure };
    let offered: Vec<&str> = offered.iter().filter_map(Value::as_str).take(10).collect();
    let hint = format!(
        "It speaks protocol {:.200}; this version of sentinel speaks {} to {MODERN_VERSION}.",
        offered.join(", "),
        LEGACY_VERSIONS[LEGACY_VERSIONS.len() - 1],
    );
    failure.with_hint(hint)
}

fn opening_params(version: &str) -> Value {
    json!({
        "protocolVersion": version,
        "capabilities": client_capabilities(),
        "clientInfo": client_info(),
    })
}

/// A server should answer an unknown version with its own, but some refuse it instead.
async fn initialize(connection: &mut Connection) -> Result<Greeting, Failure> {
    connection.dialect = Dialect::Legacy(None);
    let [newest, older @ ..] = LEGACY_VERSIONS;
    let mut outcome = connection.request_patiently(INITIALIZE, opening_params(newest)).await;
    for version in older {
        let Some(error) = outcome.as_ref().err().and_then(Failure::rpc_error) else { break };
        let is_worth_trying = match error.data["supported"] {
            Value::Null => error.message.to_lowercase().contains("version"),
            _ => offers(error, version),
        };
        if is_worth_trying {
            outcome = connection.request_patiently(INITIALIZE, opening_params(version)).await;
        }
    }
    read_opening(outcome)
}

fn read_opening(outcome: Outcome) -> Result<Greeting, Failure> {
    let result = parse(&outcome.map_err(|failure| name_versions(failure).during(INITIALIZE))?)?;
    match result["protocolVersion"].as_str() {
        Some(version) => Ok(Greeting::new(Era::Legacy, version, &result)),
        None => Err(Failure::new("initialize: the answer has no protocolVersion; is this MCP?")),
    }
}

async fn confirm(connection: &mut Connection, greeting: &Greeting) -> Result<(), Failure> {
    connection.dialect = Dialect::Legacy(Some(greeting.version.clone()));
    match connection.notify(INITIALIZED).await {
        // If the refusal matters, the listing fails next.
        Err(failure) if failure.is_refusal() || failure.is_closed() => {
            connection.observer.quirk(format!("the server did not accept {INITIALIZED}"));
            Ok(())
        }
        outcome => outcome,
    }
}

/// A modern server reports changes only on request. The answer comes when the subscription ends.
async fn subscribe(connection: &mut Connection, greeting: &Greeting) -> Result<(), Failure> {
    connection.dialect = Dialect::Modern;
    let wanted: serde_json::Map<String, Value> = ["tools", "prompts", "resources"]
        .into_iter()
        .filter(|list| greeting.capabilities[list]["listChanged"] == true)
        .map(|list| (format!("{list}ListChanged"), Value::Bool(true)))
        .collect();
    if !wanted.is_empty() {
        connection
            .start_request("subscriptions/listen", json!({ "notifications": wanted }))
            .await?;
    }
    Ok(())
}

fn may_be_legacy_sse(connection: &Connection, failure: &Failure) -> bool {
    connection.connector.kind() == Kind::Http
        && matches!(failure.status(), Some(400 | 404 | 405))
        && !failure.rpc_error().is_some_and(RpcError::is_modern)
}

async fn try_legacy_sse(
    connection: &mut Connection,
    preference: Preference,
    failure: Failure,
) -> Result<Greeting, Failure> {
    if preference.pinned == Some(Era::Modern) {
        return Err(failure);
    }
    if !connection.connector.fall_back_to_sse() {
        return Err(match failure.status() {
            Some(400) => failure,
            _ => failure.with_hint("If the server speaks legacy SSE, set \"transport\": \"sse\"."),
        });
    }
    connection.disconnect().await;
    match initialize(connection).await {
        // No event stream either, so the first refusal says more.
        Err(second) if second.is_refusal() && !connection.is_connected() => Err(failure),
        outcome => outcome,
    }
}
