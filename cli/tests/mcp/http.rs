//! Streamable HTTP servers that can be listed, whatever their habits.

use std::iter;
use std::time::Duration;

use serde_json::json;

use crate::support::{MockHttp, Project, Reply, Request, legacy};

#[track_caller]
fn lock(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> MockHttp {
    let server = MockHttp::start(handler);
    let project = Project::remote(&server.url("/mcp")).with("headers", json!({ "X-Key": "k" }));
    let locked = project.lock();
    assert_eq!(locked["transport"], "http");
    assert_eq!(locked["tools"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a"]);
    server
}

fn keep_alives() -> impl Iterator<Item = String> {
    iter::repeat_with(|| {
        std::thread::sleep(Duration::from_millis(50));
        ": keep-alive\n\n".to_owned()
    })
}

#[test]
fn requests_carry_the_session_the_version_and_a_user_agent() {
    let server = lock(legacy);
    let list = &server.calls("tools/list")[0];
    assert_eq!(list.header("mcp-session-id"), "session-0");
    assert_eq!(list.header("mcp-protocol-version"), "2025-06-18");
    assert_eq!(list.header("accept"), "application/json, text/event-stream");
    assert!(
        server.requests().iter().all(|it| it.header("user-agent").starts_with("mcp-sentinel/"))
    );
}

#[test]
fn modern_requests_mirror_their_version_and_method_in_headers() {
    let server = lock(|request| match request.method() {
        "server/discover" => {
            Reply::json(200, request.result(json!({ "supportedVersions": ["2026-07-28"] })))
        }
        _ => Reply::json(200, request.usual_answer()),
    });
    assert_eq!(server.requests().len(), 2);
    for request in server.requests() {
        assert_eq!(request.header("mcp-protocol-version"), "2026-07-28");
        assert_eq!(request.header("mcp-method"), request.method());
    }
}

#[test]
fn one_failed_probe_is_not_a_dropped_era() {
    let server = MockHttp::start(|request| match request.method() {
        "server/discover" if request.repeats == 1 => Reply::status(500),
        "server/discover" => {
            Reply::json(200, request.result(json!({ "supportedVersions": ["2026-07-28"] })))
        }
        _ => legacy(request),
    });
    let project = Project::remote(&server.url("/mcp"));
    project.lock();
    project.run("check", 0);
}

#[test]
fn a_modern_error_rules_out_the_older_protocols() {
    let server =
        MockHttp::start(|request| Reply::json(400, request.error(-32020, "Header mismatch")));
    Project::remote(&server.url("/mcp")).failure().says("Header mismatch");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn any_other_status_for_the_probe_leads_to_the_handshake() {
    for status in [200, 202, 404, 422, 500] {
        lock(move |request| match request.method() {
            "server/discover" => Reply::status(status),
            _ => legacy(request),
        });
    }
}

#[test]
fn a_notification_may_get_any_success_and_doctor_warns() {
    for (status, body) in [(204, ""), (200, ""), (200, "null")] {
        let server = lock(move |request| match request.method() {
            "notifications/initialized" => Reply::status(status).body("application/json", [body]),
            _ => legacy(request),
        });
        let doctor = Project::remote(&server.url("/mcp")).command("doctor").output().unwrap();
        assert!(String::from_utf8(doctor.stdout).unwrap().contains("instead of 202"));
    }
}

#[test]
fn get_and_delete_are_optional() {
    for status in [401, 404, 500] {
        lock(move |it| if it.verb == "POST" { legacy(it) } else { Reply::status(status) });
    }
}

#[test]
fn a_redirect_within_the_origin_keeps_method_body_and_headers() {
    let server = lock(|request| match &*request.target {
        "/mcp" => Reply::status(307).header("Location", "/mcp/"),
        _ => legacy(request),
    });
    let followed = server.calls("tools/list").pop().unwrap();
    assert_eq!((&*followed.target, followed.header("x-key")), ("/mcp/", "k"));
}

#[test]
fn a_lost_session_is_opened_again_and_listed_from_page_one() {
    for status in [404, 400, 422, 200] {
        let server = lock(move |request| match request.header("mcp-session-id") {
            "session-0" if request.json["params"]["cursor"] == "2" => {
                Reply::json(status, request.error(-32000, "Session expired"))
            }
            "session-0" if request.method() == "tools/list" => {
                let page = json!({ "tools": [{ "name": "stale" }], "nextCursor": "2" });
                Reply::json(200, request.result(page))
            }
            _ => legacy(request),
        });
        assert_eq!(server.calls("initialize")[1].header("mcp-session-id"), "");
    }
}

#[test]
fn a_session_lost_at_an_empty_cursor_is_not_the_end_of_the_list() {
    let server = lock(|request| match request.header("mcp-session-id") {
        "session-0" if request.json["params"]["cursor"] == "" => {
            Reply::json(404, request.error(-32001, "Session not found"))
        }
        "session-0" if request.method() == "tools/list" => {
            let page = json!({ "tools": [{ "name": "half" }], "nextCursor": "" });
            Reply::json(200, request.result(page))
        }
        _ => legacy(request),
    });
    assert_eq!(server.calls("initialize").len(), 2);
}

#[test]
fn an_answer_is_found_among_other_events_in_a_stream_that_stays_open() {
    for line_end in ["\n", "\r\n", "\r"] {
        lock(move |request| {
            if request.method() != "tools/list" {
                return legacy(request);
            }
            let other = json!({ "jsonrpc": "2.0", "id": 99, "result": { "tools": [] } });
            let answer = request.usual_answer();
            let text = format!("id: 1\ndata:\n\n: hi\n\ndata: {other}\n\ndata: {answer}\n\n");
            let bytes: Vec<String> =
                text.replace('\n', line_end).chars().map(String::from).collect();
            Reply::events(bytes.into_iter().chain(keep_alives()))
        });
    }
}

#[test]
fn a_stream_that_ends_early_is_resumed() {
    let server = lock(|request| match (request.method(), request.header("last-event-id")) {
        ("tools/list", _) => Reply::events([format!("id: {}\nretry: 1\n\n", request.json["id"])]),
        (_, "") => legacy(request),
        (_, id) => {
            let result = json!({ "tools": [{ "name": "a" }] });
            Reply::events([format!("data: {}\n\n", json!({ "id": id, "result": result }))])
        }
    });
    assert_eq!(server.calls("tools/list").len(), 1);
}

#[test]
fn keep_alives_do_not_extend_the_deadline() {
    let server = MockHttp::start(|_| Reply::events(keep_alives()));
    Project::remote(&server.url("/mcp")).with("timeout", 1).failure().says("timed out after 1 s");
}

#[test]
fn a_short_retry_after_is_honoured() {
    let first_refusal = std::sync::OnceLock::new();
    lock(move |request| {
        let since = first_refusal.get_or_init(std::time::Instant::now).elapsed();
        match request.method() {
            "server/discover" if request.repeats == 0 => {
                Reply::status(429).header("Retry-After", "1")
            }
            _ if since < Duration::from_secs(1) => Reply::status(401),
            _ => legacy(request),
        }
    });
}

#[test]
fn a_url_is_a_source_and_proxy_variables_are_honoured() {
    let proxy = MockHttp::start(legacy);
    let behind = MockHttp::start(|_| Reply::status(500));
    let url = behind.url("/mcp");
    let project = Project::remote(&url).env("HTTP_PROXY", &proxy.url(""));
    project.run(&format!("diff {url} {url} --header X-Key:k"), 0);
    assert_eq!(proxy.requests()[0].target, url);
    assert_eq!(proxy.requests()[0].header("x-key"), "k");
    assert!(behind.requests().is_empty());
    project.env("NO_PROXY", "127.0.0.1").failure().says("HTTP 500");
}

#[test]
fn tools_that_vanish_with_another_token_mention_scopes() {
    let server = MockHttp::start(|request| match (request.method(), request.header("x-key")) {
        ("tools/list", "narrow") => {
            Reply::json(200, request.result(json!({ "tools": [{ "name": "other" }] })))
        }
        _ => legacy(request),
    });
    let project = Project::remote(&server.url("/mcp")).with("headers", json!({ "X-Key": "wide" }));
    project.lock();
    project.with("headers", json!({ "X-Key": "narrow" })).run("check", 1).says("scopes");
}
