//! What stdio servers print, ask and die of.

use std::fs;

use serde_json::json;

use crate::support::{MOCK_SERVER, Project};

#[test]
fn banners_on_stdout_are_skipped_and_doctor_warns() {
    let project = Project::mock(
        r#"write(b'[dotenv@17] injecting env\n\xf0\x9f\x9a\x80 \xff\x1b[31m\r\n{"level":30}\nready ')"#,
    );
    assert_eq!(project.lock_tools(), ["a"]);
    let printed = String::from_utf8(project.command("doctor").output().unwrap().stdout).unwrap();
    assert!(printed.contains("[dotenv@17]"), "{printed}");
}

#[test]
fn messages_that_a_log_line_quotes_are_not_the_servers_own() {
    let project = Project::mock(
        r"usual = handle
            def handle(message):
                write(f'received: {json.dumps(message)}\n'.encode())
                if message['method'] == 'tools/list':
                    upstream = {'jsonrpc': '2.0', 'id': message['id'], 'result': tools('inner')}
                    write(f'[upstream] {json.dumps(upstream)}\n'.encode())
                usual(message)",
    );
    assert_eq!(project.lock_tools(), ["a"]);
    assert!(project.heard().iter().all(|message| message["error"].is_null()));
}

#[test]
fn a_flood_on_stderr_neither_blocks_the_server_nor_shows() {
    let project = Project::mock("sys.stderr.write('chatter\\n' * 200_000)");
    project.run("snapshot", 0).omits("chatter");
}

#[test]
fn nothing_follows_initialize_until_it_is_answered() {
    let project = Project::mock(
        "import select
            @on('initialize')
            def _(params):
                assert not select.select([sys.stdin], [], [], 0.3)[0]
                return initialize(params)",
    );
    let project = project.with("protocol", "legacy");
    project.lock();
    assert_eq!(project.heard_methods(), ["initialize", "notifications/initialized", "tools/list"]);
    assert_eq!(project.heard()[0]["params"]["capabilities"], json!({}));
}

#[test]
fn the_servers_own_requests_are_answered_even_when_they_reuse_our_id() {
    let project = Project::mock(
        "send(method='notifications/message', params={'level': 'info', 'data': 'early'})
            @on('tools/list')
            def _(params):
                send(id=2, method='roots/list')
                send(id='p', method='ping')
                roots, ping = (json.loads(sys.stdin.readline()) for _ in 'ab')
                assert (roots['id'], roots['error']['code']) == (2, -32601)
                assert (ping['id'], ping['result']) == ('p', {})
                return tools('a')",
    );
    assert_eq!(project.with("protocol", "legacy").lock_tools(), ["a"]);
}

#[test]
fn an_error_in_answer_to_a_notification_is_not_taken_for_the_listing() {
    let project = Project::mock(
        "on('notifications/initialized')(lambda _: send(id=None, error={'code': -32601}))",
    );
    assert_eq!(project.lock_tools(), ["a"]);
}

#[test]
fn a_server_that_cannot_start_is_an_error_with_the_end_of_its_stderr() {
    let project = Project::mock("");
    project.lock();
    project.rewrite(
        "sys.stderr.write('first words\\n' + 'filler\\n' * 99 + '\\x1b[31mNo module named mcp\\n')
            sys.exit(3)",
    );
    let printed = project.run("check", 2);
    printed.says("could not start").says("exited with code 3").says("No module named mcp");
    printed.omits("first words").omits("\x1b").omits("TOOL_REMOVED");
}

#[test]
fn a_crash_or_an_error_on_page_two_keeps_the_lockfile() {
    for habit in ["os._exit(1)", "raise Refusal(-32603, 'Offline')", "return {}"] {
        let project = Project::mock("");
        project.lock();
        let before = project.lockfile();
        project.rewrite(&format!(
            "@on('tools/list')
            def _(params):
                if 'cursor' not in params: return tools('b', nextCursor='2')
                print('last words', file=sys.stderr, flush=True)
                {habit}"
        ));
        project.run("snapshot", 2).says("server").says("page 2").says("last words");
        assert_eq!(project.lockfile(), before);
    }
}

#[test]
fn the_timeout_holds_against_endless_chatter() {
    for chatter in ["write(b'x\\n' * 9999)", "list_changed()", "send(id=0, method='ping')"] {
        let project = Project::mock(&format!("while True: {chatter}"));
        project.with("timeout", 0.5).failure().says("timed out after 0.5 s");
    }
}

#[test]
fn a_command_that_cannot_run_gets_its_remedy() {
    let project = |command: &str| Project::new(json!({ "command": command }));
    project("no-such-server").failure().says("command not found: no-such-server").says("PATH");
    project("python3 server.py").failure().says("No shell is used");
    project("./sentinel.config.json").failure().says("not an executable");
    project("python3").with("cwd", "gone").failure().says("there is no folder");
}

#[test]
fn the_command_is_found_on_the_servers_own_path_and_doctor_shows_where() {
    let project = Project::mock("");
    fs::create_dir(project.path("bin")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/env", project.path("bin/launcher")).unwrap();
    let path = format!("{}:${{PATH}}", project.path("bin").display());
    let project = project
        .with("command", "launcher")
        .with("args", ["python3", MOCK_SERVER, "habits.py"])
        .with("env", json!({ "PATH": path }));
    assert_eq!(project.lock_tools(), ["a"]);
    project.run("doctor", 0).says("bin/launcher");
}
