//! Pages, late tools and odd tools.

use serde_json::json;

use crate::support::Project;

/// A server whose `tools/list` looks the cursor up in a Python dictionary.
fn paged(pages: &str) -> Project {
    Project::mock(&format!(
        "@on('tools/list')
            def _(params):
                page = {{ {pages} }}.get(params.get('cursor'))
                if page is None: raise Refusal(-32602, 'Invalid cursor')
                return page"
    ))
}

#[test]
fn every_page_is_read_and_an_empty_cursor_can_be_a_real_one() {
    let project = paged(
        "None: tools('a', nextCursor=''), '': tools('b', nextCursor='x'), \
         'x': tools(nextCursor='y'), 'y': tools('c', nextCursor=None)",
    );
    project.run("snapshot", 0).omits("warning");
    assert_eq!(project.lock_tools(), ["a", "b", "c"]);
}

#[test]
fn an_empty_cursor_that_means_the_end_is_tried_once() {
    let two_pages = "None: tools('a', nextCursor='2'), '2': tools('b', nextCursor='')";
    for empty_cursor in ["", "'': tools('a', nextCursor='2')", "'': tools(nextCursor='')"] {
        let project = paged(&format!("{two_pages}, {empty_cursor}"));
        project.run("snapshot", 0).says("empty nextCursor");
        assert_eq!(project.locked()["tools"].as_object().unwrap().len(), 2);
        assert_eq!(project.heard().iter().filter(|it| it["params"]["cursor"] == "").count(), 1);
    }
}

#[test]
fn a_repeated_cursor_is_an_incomplete_listing() {
    let project = paged("None: tools('a', nextCursor='2'), '2': tools('b', nextCursor='2')");
    project.failure().says("repeated a cursor");
}

#[test]
fn a_large_list_is_not_cut() {
    let project = Project::mock("on('tools/list')(lambda _: tools(*map(str, range(3000))))");
    assert_eq!(project.lock_tools().len(), 3000);
}

#[test]
fn an_empty_first_list_is_asked_for_again() {
    let project = Project::mock(
        "on('tools/list')(lambda _: tools('a') if heard.count('tools/list') > 2 else tools())",
    );
    assert_eq!(project.lock_tools(), ["a"]);
}

#[test]
fn a_list_that_became_empty_is_not_locked_unasked() {
    let project = Project::mock("");
    project.lock();
    project.rewrite("on('tools/list')(lambda _: tools())");
    project.run("snapshot", 2).says("--allow-empty");
    assert!(project.locked()["tools"]["a"].is_object());
}

#[test]
fn an_undeclared_change_is_listed_again_and_no_tool_is_called() {
    let project = Project::mock(
        "@on('tools/list')
            def _(params):
                if heard.count('tools/list') > 1: return tools('a', 'late')
                list_changed()
                return tools('a')",
    );
    assert_eq!(project.lock_tools(), ["a", "late"]);
    assert!(!project.heard_methods().contains(&"tools/call".to_owned()));
}

#[test]
fn a_server_that_announces_a_change_on_each_listing_is_unstable() {
    let project = Project::mock("on('tools/list')(lambda _: list_changed() or tools('a'))");
    project.run("snapshot", 0).says("unstable");
    let project =
        Project::mock("on('tools/list')(lambda _: list_changed() or tools(str(len(heard))))");
    project.failure().says("unstable");
}

#[test]
fn a_modern_server_is_asked_to_report_changes() {
    let project = Project::mock(
        "capabilities['tools']['listChanged'] = True
            on('server/discover')(discover)
            on('subscriptions/listen')(lambda _: None)",
    );
    project.lock();
    let listen = project.heard().into_iter().find(|it| it["method"] == "subscriptions/listen");
    assert_eq!(listen.unwrap()["params"]["notifications"], json!({ "toolsListChanged": true }));
}

#[test]
fn the_order_of_tools_and_keys_does_not_matter() {
    let list = |tools: &str| format!("on('tools/list')(lambda _: {{'tools': [{tools}]}})");
    let project = Project::mock(&list("{'name': 'a', 'x': 1, 'y': 2}, {'name': 'b'}"));
    project.lock();
    let first = project.lockfile();
    project.rewrite(&list("{'name': 'b'}, {'y': 2, 'x': 1, 'name': 'a'}"));
    project.lock();
    assert_eq!(project.lockfile(), first);
}

#[test]
fn odd_tools_are_kept_as_served_and_do_not_spoil_the_list() {
    let project = Project::mock(
        r"on('tools/list')(lambda _: {'tools': [
                {'name': 'empty', 'inputSchema': {}, 'x-vendor': 2**70 + 1},
                {'name': 'cut', 'description': 'half an emoji \ud83d'},
                {'description': 'no name'},
            ]})",
    );
    project.run("snapshot", 0).says("1 of 3 tools have no \"name\"");
    let tools = &project.locked()["tools"];
    assert_eq!(tools["empty"]["x-vendor"].to_string(), "1180591620717411303425");
    assert!(tools["cut"].is_object() && tools[""].is_object());
}

const WHOLE_CONTRACT: &str = "capabilities.update(prompts={}, resources={})
            on('initialize')(lambda params: {**initialize(params), 'instructions': 'Be brief.'})
            on('prompts/list')(lambda params:
                {'prompts': [{'name': 'q'}]} if 'cursor' in params else
                {'prompts': [{'name': 'p', 'arguments': [{'name': 'city'}]}], 'nextCursor': '2'})
            on('resources/list')(lambda _: {'resources': [{'name': 'r', 'uri': 'file:///r'}]})";

#[test]
fn prompts_and_instructions_are_locked_and_resources_on_request() {
    let project = Project::mock(WHOLE_CONTRACT);
    let locked = project.lock();
    assert_eq!(locked["instructions"], "Be brief.");
    assert_eq!(locked["prompts"]["p"]["arguments"][0]["name"], "city");
    assert!(locked["prompts"]["q"].is_object());
    assert!(!project.heard_methods().contains(&"resources/list".to_owned()));
    assert!(project.with("resources", true).lock()["resources"].to_string().contains("file:///r"));
}

#[test]
fn a_server_without_tools_is_fine_but_a_failing_list_is_not() {
    let project = Project::mock(&format!(
        "{WHOLE_CONTRACT}
            del capabilities['tools'], handlers['tools/list']"
    ));
    project.run("snapshot --allow-empty", 0);
    project.rewrite(&format!(
        "{WHOLE_CONTRACT}
            @on('prompts/list')
            def _(params): raise Refusal(-32603, 'Offline')"
    ));
    project.run("check", 2).says("prompts/list").says("Offline");
}
