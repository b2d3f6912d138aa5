//! Adds servers to the config, and leaves everything that is in it as it stands.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use jsonc_parser::{ParseOptions, ast};
use sentinel_core::config::{self, Config};
use sentinel_core::json;

use super::locations::real_path;
use super::{Found, Machine, Server};
use crate::error::{Error, ErrorKind};
use crate::files::{self, Replacement};

const SCHEMA_FILE: &str = "sentinel.schema.json";
const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The config at `path`, or an empty one where there is none.
pub(crate) fn read(path: &Path) -> Result<Config, Error> {
    match files::read_if_present(path)? {
        Some(bytes) if !bytes.trim_ascii().is_empty() => parse(path, &bytes),
        _ => Ok(Config::default()),
    }
}

/// Adds the servers whose names are free. A new config gets its JSON Schema beside it.
pub(crate) fn add(path: &Path, servers: &[&Found], machine: &Machine) -> Result<(), Error> {
    let replacement = Replacement::begin(path)?;
    let before = files::read_if_present(path)?.filter(|bytes| !bytes.trim_ascii().is_empty());
    let is_new = before.is_none();
    let before = before.unwrap_or_else(|| template().into_bytes());

    let servers =
        servers.iter().map(|found| (&*found.name, relocated(&found.server, path, machine)));
    let text = json::decode(&before).map_err(|cause| invalid(path, &cause))?;
    let after = encoded_like(&before, &with_servers(path, &text, servers)?);
    parse(path, &after)?;
    replacement.commit(&after)?;

    let schema = path.with_file_name(SCHEMA_FILE);
    if is_new && !schema.exists() {
        files::replace(&schema, format!("{:#}\n", config::json_schema()).as_bytes())?;
    }
    Ok(())
}

/// A client's `cwd` starts at the project, and ours at the config, which may lie elsewhere.
fn relocated(server: &Server, config: &Path, machine: &Machine) -> Server {
    let mut server = server.clone();
    if real_path(files::folder_of(config)) != machine.project() {
        let from_project = |cwd: String| machine.project().join(cwd).display().to_string();
        server.cwd =
            server.cwd.map(|cwd| if cwd.starts_with('$') { cwd } else { from_project(cwd) });
    }
    server
}

fn template() -> String {
    let schema = format!(r#""$schema": "./{SCHEMA_FILE}""#);
    let keys =
        [&schema, r#""compatibility": "BACKWARD""#, r#""failOn": "MAJOR""#, r#""servers": {}"#];
    format!("{{\n  {}\n}}\n", keys.join(",\n  "))
}

fn with_servers<'a>(
    path: &Path,
    text: &str,
    servers: impl Iterator<Item = (&'a str, Server)>,
) -> Result<String, Error> {
    let options = ParseOptions::default();
    let root = CstRootNode::parse(text, &options).map_err(|cause| invalid(path, &cause))?;
    let list = root.object_value_or_set().object_value_or_set("servers");
    for (name, server) in servers.filter(|(name, _)| list.get(name).is_none()) {
        // Going by way of text keeps the keys in the order in which `Server` declares them.
        let entry = serde_json::to_string(&server).map_err(|cause| invalid(path, &cause))?;
        let entry = jsonc_parser::parse_to_ast(&entry, &Default::default(), &options);
        if let Some(entry) = entry.map_err(|cause| invalid(path, &cause))?.value {
            list.append(name, input(entry));
        }
    }
    Ok(root.to_string())
}

fn input(value: ast::Value<'_>) -> CstInputValue {
    match value {
        ast::Value::StringLit(text) => CstInputValue::String(text.value.into_owned()),
        ast::Value::NumberLit(number) => CstInputValue::Number(number.value.to_owned()),
        ast::Value::BooleanLit(flag) => CstInputValue::Bool(flag.value),
        ast::Value::NullKeyword(_) => CstInputValue::Null,
        ast::Value::Array(list) => {
            CstInputValue::Array(list.elements.into_iter().map(input).collect())
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter();
            CstInputValue::Object(
                members.map(|it| (it.name.into_string(), input(it.value))).collect(),
            )
        }
    }
}

/// `text` in the encoding that `original`'s byte order mark names.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("{BYTE_ORDER_MARK}{text}");
    match original {
        [0xEF, 0xBB, 0xBF, ..] => marked.into_bytes(),
        [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Config, Error> {
    Config::read(bytes).map(|(config, _)| config).map_err(|cause| invalid(path, &cause))
}

fn invalid(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Config, format!("{}: {cause}", path.display()))
        .with_help("nothing was changed; repair the config and run this again")
}
