use serde_json::{Value, json};

use crate::support::*;

fn tool(name: &str, description: &str) -> Value {
    json!({ "name": name, "description": description, "inputSchema": object(json!({ "id": { "type": "string" } })) })
}

#[test]
fn a_renamed_tool_still_has_its_schema_compared() {
    let new = with(
        tool("fetchUser", "Reads a user."),
        json!({ "inputSchema": object(json!({ "id": { "type": "integer" } })) }),
    );
    let changes = expect(
        &tool("get_user", "Reads a user."),
        &new,
        &["PARAM_TYPE_CHANGED id", "TOOL_RENAMED"],
    );
    assert!(
        changes
            .iter()
            .all(|it| it.tool == "get_user" && it.new_tool.as_deref() == Some("fetchUser"))
    );
}

#[test]
fn the_same_parameters_do_not_make_a_rename() {
    expect(
        &tool("get_user", "Get a user"),
        &tool("delete_user", "Delete a user"),
        &["TOOL_ADDED", "TOOL_REMOVED"],
    );
}

#[test]
fn two_equal_successors_are_no_rename() {
    let new = json!([tool("first", "Reads a user."), tool("second", "Reads a user.")]);
    expect(&tool("old", "Reads a user."), &new, &["TOOL_ADDED", "TOOL_ADDED", "TOOL_REMOVED"]);
}

#[test]
fn many_renames_at_once_are_all_found() {
    let list = |prefix: &str| -> Value {
        (0..200).map(|n| tool(&format!("{prefix}task{n}"), &format!("Runs task {n}."))).collect()
    };
    let changes = changes(&list(""), &list("jira_"));
    assert_eq!(changes.len(), 200);
    assert!(changes.iter().all(|it| it.new_tool == Some(format!("jira_{}", it.tool))));
}

#[test]
fn an_old_clash_is_no_news_in_any_order() {
    let (first, second) = (tool("find", "Finds users."), tool("find", "Finds teams."));
    expect(&json!([first, second]), &json!([second, first]), &[]);
    expect(
        &json!([first, second]),
        &json!([tool("find", "Finds groups."), first]),
        &["DESCRIPTION_SEMANTICS_CHANGED"],
    );
}
