//! Whatever a name or a text holds, every command prints it as text.

use serde_json::{Value, json};

use crate::support::*;

const HOSTILE: &str = "x\x1b[2J\x1b]0;t\x07\u{9b}1m\u{202e}\u{2066}\r\n::error::forged ##[error]";

#[track_caller]
fn assert_inert(folder: &Folder, line: &str) {
    let mut command = folder.command(line);
    let run = Run::from(command.env("HOME", folder.root()).output().unwrap());
    let printed = run.stdout + &run.stderr;
    assert!(printed.contains("forged"), "{line} never showed it: {printed}");
    let steers = |it: char| it.is_control() && it != '\n' || matches!(it, '\u{202e}' | '\u{2066}');
    assert!(!printed.contains(steers) && !printed.contains("##["), "{line}: {printed:?}");
    assert!(!printed.lines().any(|it| it.trim_start().starts_with("::")), "{line}: {printed:?}");
}

fn contract(kind: &str) -> Value {
    let text = format!("{kind} {HOSTILE}");
    let parameter = json!({ "type": kind, "description": text, "default": text });
    let schema =
        json!({ "type": "object", "properties": { HOSTILE: parameter }, "required": [HOSTILE] });
    json!({
        "serverInfo": { "name": text, "version": text },
        "instructions": text,
        "prompts": [{ "name": text }],
        "tools": [{ "name": HOSTILE, "description": text, "inputSchema": schema }, { "name": text }],
    })
}

#[test]
fn in_a_contract_and_a_servers_name() {
    let folder = Folder::new();
    let server = json!({ "file": "tools.json", "calls": "calls.jsonl" });
    folder.write(CONFIG, json!({ "servers": { HOSTILE: server } }));
    folder.write("calls.jsonl", json!({ "name": HOSTILE, "arguments": { HOSTILE: HOSTILE } }));
    folder.write("tools.json", contract("string"));
    assert_inert(&folder, "snapshot");
    let locked = folder.read(LOCKFILE);
    folder.write("tools.json", contract("number"));
    assert_inert(&folder, "snapshot -o next.json");
    for command in ["check", "diff", "audit", "update", "lockfile-diff -o next.json"] {
        for format in ["console", "json", "markdown", "sarif"] {
            assert_inert(&folder, &format!("{command} --format {format}"));
            folder.write(LOCKFILE, &locked);
        }
    }
    folder.configure(|config| config[HOSTILE] = json!(1));
    for line in ["doctor", "doctor --json", "check -s other"] {
        assert_inert(&folder, line);
    }
}

#[test]
fn in_a_servers_last_words() {
    let folder = Folder::with_live(&["a"]).locked();
    folder.write("a.json", json!({ "crash": HOSTILE }));
    for line in ["snapshot", "check", "check --format json", "doctor", "doctor --json"] {
        assert_inert(&folder, line);
    }
}

#[test]
fn in_a_clients_config() {
    let folder = Folder::new();
    let usable = json!({ "command": HOSTILE, "env": { HOSTILE: "ghp_0123456789abcdef" }, "tools": [HOSTILE] });
    let servers = json!({ HOSTILE: usable, "skipped": { "type": HOSTILE } });
    folder.write(".mcp.json", json!({ "mcpServers": servers }));
    for line in ["discover", "discover --json", "init", "doctor --offline", "doctor --json"] {
        assert_inert(&folder, line);
    }
}

#[test]
fn in_a_witness() {
    let folder = Folder::new();
    folder.write("a.json", json!({ "const": { HOSTILE: HOSTILE } }));
    folder.write("b.json", json!({ "type": "string" }));
    for format in ["console", "json", "markdown"] {
        assert_inert(&folder, &format!("prove a.json b.json --format {format}"));
    }
}
