//! The client scenarios of the official conformance suite. docs/servers.md lists those left out.

use crate::support::{Project, node, peer_path};

const LEGACY: &str = "2025-11-25";
const MODERN: &str = "2026-07-28";

fn assert_pass(version: Option<&str>, scenarios: &str) {
    let suite = peer_path("node_modules/@modelcontextprotocol/conformance/dist/index.js");
    let client = shell_words::join([node(), peer_path("conformance-client.ts")]);
    for scenario in scenarios.split_whitespace() {
        let project = Project::remote("").env("SENTINEL", env!("CARGO_BIN_EXE_sentinel"));
        let mut command = project.isolated(node());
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
    assert_pass(Some(MODERN), "request-metadata json-schema-ref-no-deref");
}
