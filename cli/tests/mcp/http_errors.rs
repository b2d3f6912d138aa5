//! Remote servers that cannot be listed, and the remedy that each error names.

use serde_json::json;

use crate::support::{MockHttp, Peer, Project, Reply, legacy, python};

fn always(reply: impl Fn() -> Reply + Send + Sync + 'static) -> Project {
    Project::remote(&MockHttp::start(move |_| reply()).url("/mcp"))
}

#[test]
fn no_credential_is_told_from_a_refused_one() {
    let project = always(|| Reply::status(401).header("WWW-Authenticate", "Bearer realm=\"mock\""));
    project.failure().says("no credential").says("realm=").says("sentinel login server");
    let project = project.with("headers", json!({ "Authorization": "Bearer abc-123" }));
    project.failure().says("credential was refused").omits("sentinel login");
    let project = project.with("headers", json!({ "Authorization": "Bearer ${T}" })).env("T", "");
    project.failure().says("no credential");
}

#[test]
fn an_html_403_is_a_probable_bot_filter() {
    let project = always(|| Reply::status(403).body("text/html", ["<title>Just a moment</title>"]));
    project.failure().says("bot filter").says("Just a moment");
}

#[test]
fn a_wrong_path_is_named() {
    always(|| Reply::status(404)).failure().says("HTTP 404").says("Check the URL's path");
    let website = always(|| Reply::status(200).body("text/html", ["<p>Welcome"]));
    website.failure().says("Check the URL's path");
}

#[test]
fn a_closed_port_is_named() {
    // Bound but not listening, so that nothing else can take the port meanwhile.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/mcp", socket.local_addr().unwrap());
    Project::remote(&url).failure().says("could not connect").says("is running");
}

#[test]
fn nothing_follows_a_redirect_to_another_origin() {
    let other = MockHttp::start(legacy);
    let location = other.url("/mcp");
    let project = always(move || Reply::status(307).header("Location", &location));
    project.with("headers", json!({ "X-Key": "k" })).failure().says("another origin");
    assert!(other.requests().is_empty());
}

#[test]
fn a_redirect_loop_ends() {
    always(|| Reply::status(308).header("Location", "/mcp")).failure().says("redirects more than");
}

#[test]
fn throttling_beyond_the_budget_is_unreachable() {
    for wait in ["86400", "Fri, 01 Jan 2100 00:00:00 GMT", "0"] {
        let project = always(move || Reply::status(429).header("Retry-After", wait));
        project.failure().says("unreachable").says("429");
    }
}

#[test]
fn a_private_authority_must_be_trusted_and_https_is_never_downgraded() {
    let server = MockHttp::start(|request| match &*request.target {
        "/mcp" => Reply::status(307)
            .header("Location", &format!("http://{}/mcp/", request.header("host"))),
        _ => legacy(request),
    });
    let project = Project::remote("");
    let folder = project.path("").display().to_string();
    let tls = Peer::start(&python(), "tls_proxy.py", &[&server.port.to_string(), &folder]);
    let url = format!("https://127.0.0.1:{}/mcp", tls.port);

    let project = project.with("url", &*url);
    project.failure().says("certificate").says("SSL_CERT_FILE");
    let project = project.env("SSL_CERT_FILE", "ca.pem");
    project.failure().says("downgrade").says(&format!("{url}/"));
    assert_eq!(project.with("url", format!("{url}/")).lock_tools(), ["a"]);
}
