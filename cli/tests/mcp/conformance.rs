//! The client scenarios of the official conformance suite. docs/servers.md lists those left out.

use crate::support::{Project, node, peer_path};

const LEGACY: &str = "2025-11-25";
const MODERN: &str = "2026-07-28";
/// Each scenario starts the suite anew, and compiling it is much of a scenario's time.
const COMPILE_CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/node-compile-cache");

fn assert_pass(version: Option<&str>, scenarios: &str) {
    let suite = peer_path("node_modules/@modelcontextprotocol/conformance/dist/index.js");
    let client = shell_words::join([node(), peer_path("conformance-client.ts")]);
    for scenario in scenarios.split_whitespace() {
        let project = Project::remote("").env("SENTINEL", env!("CARGO_BIN_EXE_sentinel"));
        let mut command = project.isolated(node());
        command.env("NODE_COMPILE_CACHE", COMPILE_CACHE);
        command.args(["--import", &peer_path("loopback.ts"), &suite, "client"]);
        command.args(["--command", &client, "--scenario", scenario, "--timeout", "120000"]);
        command.args(version.iter().flat_map(|version| ["--spec-version", version]));
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("OVERALL: PASSED"), "{scenario}:\n{printed}");
    }
}

#[test]
fn protocol() {
    assert_pass(Some(LEGACY), "initialize");
    assert_pass(Some(MODERN), "request-metadata http-standard-headers json-schema-ref-no-deref");
}

#[test]
fn oauth_discovery() {
    assert_pass(Some(LEGACY), "auth/metadata-default auth/metadata-var1");
    assert_pass(
        Some(MODERN),
        "auth/metadata-var2 auth/metadata-var3 auth/resource-mismatch
         auth/metadata-issuer-mismatch auth/authorization-server-migration",
    );
    assert_pass(
        Some("2025-03-26"),
        "auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback",
    );
}

#[test]
fn oauth_scopes() {
    assert_pass(
        Some(MODERN),
        "auth/scope-from-www-authenticate auth/scope-from-scopes-supported
         auth/scope-omitted-when-undefined auth/scope-retry-limit
         auth/offline-access-scope auth/offline-access-not-supported",
    );
}

#[test]
fn oauth_clients() {
    assert_pass(
        Some(MODERN),
        "auth/basic-cimd auth/pre-registration auth/token-endpoint-auth-basic
         auth/token-endpoint-auth-post auth/token-endpoint-auth-none",
    );
    assert_pass(None, "auth/client-credentials-basic auth/client-credentials-jwt");
}

#[test]
fn oauth_issuers() {
    assert_pass(
        Some(MODERN),
        "auth/iss-supported auth/iss-not-advertised auth/iss-supported-missing
         auth/iss-wrong-issuer auth/iss-unexpected auth/iss-normalized",
    );
}
