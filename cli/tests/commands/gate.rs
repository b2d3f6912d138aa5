//! `check`: verdicts, thresholds and exit codes.

use serde_json::json;

use crate::support::*;

#[test]
fn a_rename_fails_the_gate_until_it_is_accepted() {
    let folder = Folder::with_live(&["weather"]).locked();
    folder.run("check").exits(0);

    folder.write("weather.json", renamed());
    folder.run("check").exits(1).prints("PARAM_RENAMED").prints("sentinel update");
    let report = folder.run("check --format json").exits(1).json();
    assert!(report[0]["changes"][0]["witness"]["value"]["location"].is_string());

    folder.run("update").exits(0).prints("PARAM_RENAMED");
    folder.run("check").exits(0);
}

#[test]
fn each_command_has_its_own_default_threshold() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.write("sentinel-lock.old.json", folder.read(LOCKFILE));
    folder.run("check --fail-on patch").exits(0);
    folder.write("a.json", grown());
    folder.run("check").exits(0);
    folder.run("check --fail-on Patch").exits(1);
    folder.run("diff").exits(1);
    folder.run("diff --fail-on MINOR").exits(0);

    folder.write("a.json", renamed());
    folder.run("check --fail-on none").exits(0);
    folder.run("snapshot").exits(0);
    folder.run("lockfile-diff").exits(0).prints("PARAM_RENAMED");
    folder.run("lockfile-diff --fail-on major").exits(1);
}

#[test]
fn the_flag_outranks_the_mode_which_outranks_the_config() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.write("a.json", grown());
    folder.configure(|config| config["failOn"] = json!("patch"));
    folder.run("check").exits(1);
    folder.run("check --compatibility none").exits(0);
    folder.run("check --compatibility none --fail-on patch").exits(1);
    folder.run("check --compatibility forward --fail-on major").exits(1);
    folder.configure(|config| config["failOn"] = json!("NONE"));
    folder.run("check --compatibility STRICT").exits(1);
}

#[test]
fn a_crash_outranks_a_break_and_the_others_are_still_reported() {
    let folder = Folder::with_live(&["broken", "drifted", "steady"]).locked();
    folder.write("broken.json", json!({ "crash": "no database" }));
    folder.write("drifted.json", renamed());
    let run = folder.run("check --format json").exits(2).says("broken").says("no database");
    assert_eq!(run.verdicts(), ["broken ERROR", "drifted DRIFT PARAM_RENAMED", "steady CLEAN"]);
    folder.run("check --fail-on none").exits(2);
    folder.run("check -s steady -s drifted").exits(1);
}

#[test]
fn having_nothing_to_check_is_never_a_pass() {
    Folder::new().run("check").exits(2).says("sentinel init");
    let folder = Folder::with_saved(&["a"]);
    folder.run("check").exits(2).says("sentinel snapshot");
    folder.run("snapshot").exits(0);
    folder.run("check -s b").exits(2).says("no server named `b`");
    folder.run("check -c other.json").exits(2).says("other.json");
    folder.write(CONFIG, json!({ "servers": {} }));
    folder.run("check").exits(2).says("lists no servers");
}

#[test]
fn a_server_that_is_not_locked_is_an_error_and_one_that_is_not_configured_a_warning() {
    let folder = Folder::with_saved(&["a", "b"]);
    folder.run("snapshot -s a").exits(0);
    let run = folder.run("check --format json").exits(2).says("sentinel snapshot -s b");
    assert_eq!(run.verdicts(), ["a CLEAN", "b ERROR"]);

    folder.run("snapshot").exits(0);
    folder.configure(|config| _ = config["servers"].as_object_mut().unwrap().remove("b"));
    folder.run("check").exits(0).says("b is locked but no longer in the config");
    folder.run("snapshot -s a").exits(0);
    assert_eq!(folder.locked_servers(LOCKFILE), ["a", "b"]);
    folder.run("snapshot").exits(0).says("Dropped b");
    assert_eq!(folder.locked_servers(LOCKFILE), ["a"]);
}

#[test]
fn sixteen_servers_start_together() {
    let names: Vec<String> = (0..16).map(|index| format!("s{index}")).collect();
    let folder = Folder::with_live(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for name in &names {
        folder.write(
            &format!("{name}.json"),
            json!({ "waitForServers": 16, "tools": before()["tools"] }),
        );
    }
    folder.run("snapshot --timeout 60").exits(0);
    assert_eq!(folder.locked_servers(LOCKFILE).len(), 16);
}

#[test]
fn one_job_starts_one_server_at_a_time() {
    let folder = Folder::with_live(&["a", "b"]);
    folder.write("a.json", json!({ "waitForServers": 2, "tools": before()["tools"] }));
    folder.run("snapshot --jobs 1 --timeout 1").exits(2).says("a: timed out");
}

#[test]
fn files_are_found_from_the_config_and_commands_start_where_the_run_is() {
    let folder = Folder::with_live(&["live"]);
    let mut config = folder.json(CONFIG);
    config["servers"]["saved"] = json!({ "file": "${LIST:-tools}.json" });
    folder.write("ci/config.json", config);
    folder.write("ci/tools.json", before());
    folder.run("-C ci -c config.json snapshot").exits(2);
    folder.run("snapshot -c ci/config.json").exits(0);
    folder.write("ci/tools.json", renamed());
    let run = folder.run("-C ci check -c config.json -l ../sentinel-lock.json -s saved");
    run.exits(1).prints("sentinel update -C ci -c config.json -l ../sentinel-lock.json");
    folder.run("-C nowhere check").exits(2).says("nowhere");
}

#[test]
fn the_typescript_tools_files_work_unchanged() {
    let folder = Folder::with_live(&["weather"]);
    folder.configure(|config| {
        (config["compatibility"], config["failOn"]) = (json!("BACKWARD"), json!("MAJOR"));
        config["servers"]["weather"]["transport"] = json!("stdio");
    });
    let locked = |name, parameter| {
        let tool = tool(name, parameter);
        json!({ "hash": "sha256:0", "description": tool["description"], "inputSchema": tool["inputSchema"],
                "outputSchema": null, "annotations": {} })
    };
    let tools = json!({ "forecast": locked("forecast", "location"), "alerts": locked("alerts", "country") });
    let server = json!({ "transport": "stdio", "protocolVersion": "1.0.0", "schemaHash": "sha256:0", "tools": tools,
                         "serverInfo": { "name": "scripted", "version": "1.0.0" } });
    folder.write(
        LOCKFILE,
        json!({ "formatVersion": 2, "contentHash": "sha256:0", "servers": { "weather": server } }),
    );
    folder.run("check --fail-on patch").exits(0);
    folder.write("weather.json", renamed());
    folder.run("check").exits(1);
    folder.run("update").exits(0);
    assert_eq!(folder.json(LOCKFILE)["formatVersion"], 3);
}
