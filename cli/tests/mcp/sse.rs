//! The legacy HTTP+SSE transport.

use std::sync::{Mutex, mpsc};

use crate::support::{MockHttp, Project, Reply};

/// Streams at /app/sse, takes messages at /app/messages, and names `endpoint` as that place.
fn sse_server(endpoint: &str) -> MockHttp {
    let opening = format!(": hi\r\n\r\nevent: endpoint\r\ndata: {endpoint}\r\n\r\n");
    let stream = Mutex::new(mpsc::channel().0);
    MockHttp::start(move |request| match (&*request.verb, &*request.target) {
        ("GET", "/app/sse") => {
            let (sender, events) = mpsc::channel();
            sender.send(opening.clone()).unwrap();
            *stream.lock().unwrap() = sender;
            Reply::events(events)
        }
        ("POST", "/app/messages?session=1") => {
            if !request.json["id"].is_null() {
                let event = format!("event: message\ndata: {}\n\n", request.usual_answer());
                stream.lock().unwrap().send(event).unwrap();
            }
            Reply::status(202)
        }
        (_, "/app/sse") => Reply::status(405),
        _ => Reply::status(404),
    })
}

#[test]
fn a_bare_url_finds_it_and_a_relative_endpoint_keeps_its_query() {
    let project = Project::remote(&sse_server("messages?session=1").url("/app/sse"));
    assert_eq!(project.lock()["transport"], "sse");
    project.run("check", 0);
    project.with("transport", "http").run("check", 2).says("\"transport\": \"sse\"");
}

#[test]
fn an_endpoint_without_its_mount_path_shows_both_urls() {
    let server = sse_server("/messages?session=1");
    let printed = Project::remote(&server.url("/app/sse")).failure();
    printed.says(&server.url("/app/sse")).says(&server.url("/messages"));
}

#[test]
fn an_endpoint_on_another_origin_is_refused() {
    let internal = MockHttp::start(|_| Reply::status(202));
    let server = sse_server(&internal.url("/messages"));
    Project::remote(&server.url("/app/sse")).failure().says("another origin");
    assert!(internal.requests().is_empty());
}

#[test]
fn a_stream_that_ends_early_is_an_error() {
    let server = MockHttp::start(|request| match &*request.verb {
        "GET" => Reply::events(["event: endpoint\ndata: /messages\n\n"]),
        _ => Reply::status(202),
    });
    let project = Project::remote(&server.url("/sse")).with("transport", "sse");
    project.failure().says("ended before the answer");
}
