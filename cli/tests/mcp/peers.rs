//! Servers built on the official SDKs.

use serde_json::{Value, json};

use crate::support::{Peer, Project, node, peer_path, python};

/// Locks a peer over stdio, and over each of `paths`, and demands the same contract of all.
fn assert_same_on_each_transport(
    program: &str,
    script: &str,
    protocol: &str,
    paths: &[&str],
) -> Value {
    let stdio = Project::new(json!({ "command": program, "args": [peer_path(script)] }));
    let expected = stdio.with("protocol", protocol).lock();
    assert_eq!(expected["tools"]["forecast"]["description"], "Météo");
    assert_eq!(expected["prompts"]["plan"]["arguments"][0]["name"], "city");
    assert_eq!(expected["instructions"], "Be brief.");
    assert!(expected["resourceTemplates"].to_string().contains("weather://{city}"));

    let peer = Peer::start(program, script, &["http"]);
    for path in paths {
        let project = Project::remote(&peer.url(path)).with("protocol", protocol);
        let locked = project.lock();
        assert_eq!(locked["transport"], if *path == "/sse" { "sse" } else { "http" });
        for part in ["protocolVersion", "instructions", "tools", "prompts", "resourceTemplates"] {
            assert!(
                locked[part] == expected[part] || (part, *path) == ("protocolVersion", "/sse"),
                "{part} at {path}"
            );
        }
        project.run("check --fail-on patch", 0);
    }
    expected["protocolVersion"].clone()
}

#[test]
fn typescript_sdk_1() {
    let version = assert_same_on_each_transport(&node(), "sdk1.ts", "auto", &["/mcp", "/sse"]);
    assert_eq!(version, "2025-11-25");
}

#[test]
fn typescript_sdk_2_in_both_eras() {
    for (protocol, version) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        assert_eq!(assert_same_on_each_transport(&node(), "sdk2.ts", protocol, &["/mcp"]), version);
    }
}

#[test]
fn python_sdk_in_both_eras() {
    for (protocol, version) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let locked =
            assert_same_on_each_transport(&python(), "sdk.py", protocol, &["/mcp", "/sse"]);
        assert_eq!(locked, version);
    }
}

#[test]
fn server_everything_passes_ten_checks_in_a_row() {
    let script = peer_path("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    let project = Project::new(json!({ "command": node(), "args": [script, "stdio"] }));
    let locked = project.lock();
    for list in ["tools", "prompts", "resourceTemplates"] {
        assert!(!locked[list].as_object().unwrap().is_empty(), "{list}");
    }
    for _ in 0..10 {
        project.run("check --fail-on patch", 0);
    }
}
