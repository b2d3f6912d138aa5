//! A server that passes a limit is refused by the limit's name, within a cap on memory.

use std::iter;

use serde_json::json;

use crate::support::{MockHttp, Project, Reply, legacy};

const MEMORY_CAP_KIB: usize = 1 << 20;

#[track_caller]
fn assert_refused(project: Project, limit: &str) {
    project.write_config();
    let script = format!("ulimit -v {MEMORY_CAP_KIB}; exec \"$0\" snapshot");
    let mut shell = project.isolated("sh");
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_sentinel")]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && said.contains(limit), "{}: {said}", output.status);
}

#[test]
fn on_stdio() {
    for (result, limit) in [
        ("tools(nextCursor=str(len(heard)))", "10,000 pages"),
        ("{'tools': [0] * 200_001}", "200,000 tools"),
        ("{'tools': [json.loads('[' * 200 + ']' * 200)]}", "128"),
    ] {
        assert_refused(Project::mock(&format!("on('tools/list')(lambda _: {result})")), limit);
    }
    assert_refused(Project::mock("while True: write(b'x' * 2**20)"), "limit of 256 MiB");
}

#[test]
fn in_an_endless_body_or_event() {
    for kind in ["application/json", "text/event-stream"] {
        let line = format!("data: {}\n", "x".repeat(1 << 20));
        let server =
            MockHttp::start(move |_| Reply::status(200).body(kind, iter::repeat(line.clone())));
        let project = Project::remote(&server.url("/mcp")).with("protocol", "legacy");
        assert_refused(project, "limit of 256 MiB");
    }
}

/// Parsed, the pages before the last would pass the cap.
#[test]
fn over_many_pages() {
    let tool = r#"{"name":"a","inputSchema":{"a":{"b":{"c":{"d":{"e":{"f":{"g":{"h":{}}}}}}}}}}"#;
    let tools = vec![tool; 10_000].join(",");
    let server = MockHttp::start(move |request| match request.method() {
        "tools/list" => {
            let page = json!({ "tools": "TOOLS", "nextCursor": request.repeats.to_string() });
            let answer =
                request.result(page).to_string().replace(r#""TOOLS""#, &format!("[{tools}]"));
            Reply::status(200).body("application/json", [answer])
        }
        _ => legacy(request),
    });
    assert_refused(Project::remote(&server.url("/mcp")), "200,000 tools");
}
