//! `snapshot` and `update`: what is written, and when nothing is.

use serde_json::json;

use crate::support::*;

#[test]
fn an_unchanged_server_gives_the_same_bytes() {
    let folder = Folder::with_live(&["a"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write(
        "a.json",
        json!({ "tools": [tool("alerts", "country"), tool("forecast", "location")] }),
    );
    folder.run("snapshot").exits(0).says("Unchanged");
    assert_eq!(folder.read(LOCKFILE), first);
    assert!(!first.contains("server.py"));
}

#[test]
fn one_failing_server_leaves_the_lockfile_as_it_was() {
    let folder = Folder::with_live(&["a", "b"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write("a.json", renamed());
    folder.write("b.json", json!({ "crash": "no database" }));
    folder.run("snapshot").exits(2).says("b: ").says("no database").says("was not written");
    folder.run("update").exits(2).prints("PARAM_RENAMED").says("was not written");
    assert_eq!(folder.read(LOCKFILE), first);

    folder.run("update -s a").exits(0);
    assert_eq!(folder.locked_servers(LOCKFILE), ["a", "b"]);
}

#[test]
fn a_list_that_became_empty_needs_consent() {
    let folder = Folder::with_saved(&["a"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write("a.json", json!({ "tools": [] }));
    for command in ["snapshot", "update", "update --tool '*'"] {
        folder.run(command).exits(2).says("--allow-empty");
    }
    assert_eq!(folder.read(LOCKFILE), first);
    folder.run("check").exits(1);
    folder.run("snapshot --allow-empty").exits(0);
    folder.run("snapshot").exits(0).says("lists no tools");
}

#[test]
fn a_saved_page_with_more_to_come_is_neither_locked_nor_passed() {
    let folder = Folder::with_saved(&["a"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write("a.json", json!({ "tools": grown()["tools"], "nextCursor": "2" }));
    for command in ["snapshot", "update", "check"] {
        folder.run(command).exits(2).says("a.json is not a whole listing").says("nextCursor");
    }
    assert_eq!(folder.read(LOCKFILE), first);
    for command in ["diff --fail-on major", "audit"] {
        folder.run(command).exits(0).says("warning").says("nextCursor");
    }
    folder.write("a.json", json!({ "tools": grown()["tools"], "nextCursor": null }));
    folder.run("snapshot").exits(0);
}

#[test]
fn a_lockfile_that_cannot_be_read_is_replaced_only_when_asked() {
    let folder = Folder::with_saved(&["a"]).locked();
    let good = folder.read(LOCKFILE);
    let conflict = format!("<<<<<<< HEAD\n{good}=======\n{good}>>>>>>> main\n");
    let newer = json!({ "formatVersion": 4, "servers": {} }).to_string();
    let cases = [
        (conflict, "conflict"),
        (newer, "formatVersion"),
        (before().to_string(), "not a lockfile"),
    ];
    for (content, cause) in cases {
        folder.write(LOCKFILE, &content);
        for command in ["snapshot", "snapshot -s a", "update", "check"] {
            folder.run(command).exits(2).says(cause);
        }
        assert_eq!(folder.read(LOCKFILE), content);
        folder.run("snapshot --force").exits(0);
        assert_eq!(folder.read(LOCKFILE), good);
    }
}

#[test]
fn output_goes_elsewhere_and_leaves_the_lockfile_alone() {
    let folder = Folder::with_saved(&["a", "b"]).locked();
    let first = folder.read(LOCKFILE);
    folder.write("a.json", renamed());
    folder.run("snapshot -s a -o locks/alone.json").exits(0);
    assert_eq!(folder.locked_servers("locks/alone.json"), ["a"]);
    folder.run("update -s a -o next.json").exits(0).prints("PARAM_RENAMED");
    folder.run("check -l next.json").exits(0);
    assert_eq!(folder.read(LOCKFILE), first);
    folder.run("snapshot -o sentinel.config.json").exits(2);
    folder.run("snapshot -o locks --force").exits(2).says("not a regular file");
}

#[test]
fn update_can_accept_some_tools_and_leave_the_rest_failing() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder
        .write("a.json", json!({ "tools": [tool("forecast", "city"), tool("alerts", "nation")] }));
    let run = folder.run("update --tool 'fore*'").exits(0).says("1 other finding not accepted");
    assert!(run.stdout.contains("forecast") && !run.stdout.contains("nation"), "{run:#?}");
    assert!(!run.stdout.contains("version"), "{run:#?}");
    let left = folder.run("check --format json").exits(1).json();
    assert_eq!(left[0]["changes"].as_array().unwrap().len(), 1);
    assert_eq!(left[0]["changes"][0]["tool"], "alerts");

    folder.run("update --tool alerts --tool alrets").exits(2).says("no tool matches alrets");
    folder.run("check").exits(1);
    folder.run("update --tool alerts").exits(0);
    folder.run("check --fail-on patch").exits(0);
}

#[test]
fn update_accepts_whatever_the_mode() {
    let folder = Folder::with_saved(&["a"]).locked();
    folder.configure(|config| config["compatibility"] = json!("STRICT"));
    folder.write("a.json", renamed());
    assert!(!folder.run("update").exits(0).stdout.contains("Passed"));
    folder.run("check").exits(0);
}

#[test]
fn update_writes_the_first_lockfile() {
    let folder = Folder::with_saved(&["a"]);
    assert_eq!(folder.run("update --format json").exits(0).verdicts(), ["a DRIFT SERVER_ADDED"]);
    folder.run("check").exits(0);
}

#[test]
fn odd_tools_are_locked_as_served_with_a_warning() {
    let folder = Folder::with_saved(&["a"]);
    let invalid = json!({ "name": "invalid", "inputSchema": { "type": "str" } });
    folder.write(
        "a.json",
        json!({ "tools": [{ "name": "bare" }, invalid, tool("twin", "x"), tool("twin", "y")] }),
    );
    folder.run("snapshot").exits(0).says("bare").says("invalid").says("twin").says("4 tools");
    folder.run("check --fail-on patch").exits(0);
}

#[test]
fn a_variable_in_a_path_is_not_printed() {
    let folder = Folder::with_saved(&["a"]).locked();
    for server in
        [json!({ "file": "${KEY}.json" }), json!({ "file": "a.json", "calls": "${KEY}.json" })]
    {
        folder.write(CONFIG, json!({ "servers": { "a": server } }));
        let run = Run::from(folder.command("check").env("KEY", "s3cret").output().unwrap());
        let run = run.exits(2).says("${KEY}.json");
        assert!(!(run.stdout + &run.stderr).contains("s3cret"));
    }
}
