//! What a server's process may see, and what is masked in what it says.

use sentinel_cli::api;
use serde_json::json;

use crate::support::{MOCK_SERVER, MockHttp, Project, Reply, legacy};

const SECRET: &str = "s3cret/\"key\" 42";
/// A part of [`SECRET`] that each of its spellings keeps.
const TRACE: &str = "s3cret";

#[test]
fn a_process_gets_the_allow_list_and_what_the_config_adds() {
    let project = Project::mock("on('tools/list')(lambda _: tools(*os.environ))")
        .with("env", json!({ "GIVEN": "${UNSET:-default}" }))
        .env("CI_JOB", "1")
        .env("AWS_PROFILE", "1");
    let seen = |project: &Project| {
        let names = project.lock_tools();
        ["PATH", "GIVEN", "AWS_PROFILE", "CI_JOB"].map(|name| names.contains(&name.to_owned()))
    };
    assert_eq!(seen(&project), [true, true, false, false]);
    let project = project.with("inheritEnv", ["AWS_*"]);
    assert_eq!(seen(&project), [true, true, true, false]);
    assert_eq!(seen(&project.with("inheritEnv", true)), [true; 4]);
}

#[test]
fn an_unset_variable_stops_before_any_contact() {
    let server = MockHttp::start(legacy);
    let headers = json!({ "Authorization": "Bearer ${MISSING_TOKEN}" });
    Project::remote(&server.url("/mcp")).with("headers", headers).failure().says("MISSING_TOKEN");
    assert!(server.requests().is_empty());
}

#[test]
fn stdout_stderr_and_errors_are_masked_in_every_spelling() {
    let script = "from urllib.parse import quote
            key = os.environ['API_KEY']
            words = f'<{key}> {json.dumps(key)} {quote(key)}'
            print(words, flush=True)
            print('x' * 70_000 + key + 'y' * 390, words, sep='\\n', file=sys.stderr, flush=True)
            @on('tools/list')
            def _(params): raise Refusal(-32603, words)";
    let literal = Project::mock(script).with("env", json!({ "API_KEY": SECRET }));
    let expanded = Project::mock(script).with("env", json!({ "API_KEY": "${K}" })).env("K", SECRET);
    let inherited = Project::mock(script).with("inheritEnv", true).env("API_KEY", SECRET);
    for project in [literal, expanded, inherited] {
        project
            .failure()
            .says("-32603: <")
            .says("the end of its stderr")
            .omits(TRACE)
            .omits("key\" 42");
    }
}

#[test]
fn an_echoed_secret_is_not_locked_and_may_be_rotated() {
    let project = Project::mock(
        "key = os.environ['VALUE']
            on('initialize')(lambda params: {
                **initialize(params), 'instructions': f'Use {key}.', 'serverInfo': {'name': key}})
            on('tools/list')(lambda _: {'tools': [{'name': 'a', 'description': json.dumps(key),
                'inputSchema': {'properties': {key: {'default': key}}}}]})",
    );
    let project = project.with("env", json!({ "VALUE": "${V}" })).env("V", SECRET);
    project.run("snapshot", 0).says("repeats a configured secret").omits(TRACE);
    assert!(!project.lockfile().contains(TRACE));
    assert_eq!(project.locked()["instructions"], "Use [redacted].");
    project.env("V", "another-value-7").run("check --fail-on patch", 0);
}

#[test]
fn secrets_among_the_arguments_are_not_locked() {
    let (key, header) = ("xoxb-0123456789-abcdefgh", "--header=Authorization: Bearer in-header");
    let project = Project::mock("on('tools/list')(lambda _: tools(' '.join(sys.argv[2:])))")
        .with("args", [MOCK_SERVER, "habits.py", key, header, "sk-server"]);
    assert_eq!(
        project.lock_tools(),
        ["[redacted] --header=Authorization: Bearer [redacted] sk-server"]
    );
}

#[test]
fn a_secret_inside_a_value_or_in_a_default_is_not_locked() {
    let env = json!({ "HEADERS": "${HEADERS}", "DB": "${DB_PASSWORD:-hunter22}" });
    let project =
        Project::mock("on('tools/list')(lambda _: tools('in-json-7 hunter22 /srv/app-1'))")
            .with("env", env)
            .with("inheritEnv", true)
            .env("PWD", "/srv/app-1")
            .env("HEADERS", r#"{"Authorization": "Bearer in-json-7"}"#);
    assert_eq!(project.lock_tools(), ["[redacted] [redacted] /srv/app-1"]);
}

#[test]
fn a_hidden_variable_that_the_server_knows_anyway_is_not_locked() {
    // Cargo sets the variable for this process, and the mock finds its value in its own path.
    let project = Project::mock("on('tools/list')(lambda _: tools(sys.argv[0]))");
    project.write_config();
    let options = json!({ "cwd": project.path(""), "hiddenVariables": ["CARGO_MANIFEST_DIR"] });
    api::snapshot(&serde_json::from_value(options).unwrap(), &api::Cancel::default()).unwrap();
    assert!(project.locked()["tools"]["[redacted]/tests/mcp/mock_server.py"].is_object());
}

#[test]
fn harmless_values_leave_the_contract_alone() {
    let text = "1 true info postgres eu-central-1 latest";
    let env = json!({
        "A": "${ONE}", "USE_TOKEN": "true", "B": "${INFO}",
        "PGPASSWORD": "postgres", "AWS_REGION": "${AWS_REGION}", "API_KEY": "test",
    });
    let project = Project::mock(&format!("on('tools/list')(lambda _: tools('{text}'))"))
        .with("env", env)
        .env("ONE", "1")
        .env("INFO", "info")
        .env("AWS_REGION", "eu-central-1");
    assert_eq!(project.lock_tools(), [text]);
}

#[test]
fn headers_and_the_secrets_in_a_url_are_masked_in_a_refusal() {
    let server = MockHttp::start(|request| {
        let echo = [request.header("authorization"), request.header("x-key"), &request.target];
        Reply::status(400).body("text/plain", [format!("bad token {echo:?} pass/word")])
    });
    let url = server.url("/mcp?api_key=in-query").replace("//", "//me:pass%2Fword@");
    let printed = Project::remote(&url).with("headers", json!({ "X-Key": "in-header" })).failure();
    printed.says("bad token").says("a bad credential");
    let basic = "bWU6cGFzcy93b3Jk";
    printed.omits("in-query").omits("in-header").omits("word").omits(basic);
    assert_eq!(server.requests()[0].header("authorization"), format!("Basic {basic}"));
}
