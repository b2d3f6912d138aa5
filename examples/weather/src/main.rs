//! A small MCP server on stdio. Run it as `weather-server 1` or `weather-server 2`: release 2
//! renames the parameter `location` of the tool `forecast` to `city`.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

struct Release {
    version: &'static str,
    /// What `forecast` calls the parameter that names the place.
    place: &'static str,
}

fn main() -> ExitCode {
    let release = match std::env::args().nth(1).as_deref() {
        None | Some("1") => Release { version: "1.0.0", place: "location" },
        Some("2") => Release { version: "1.1.0", place: "city" },
        Some(_) => {
            eprintln!("usage: weather-server [1|2]");
            return ExitCode::FAILURE;
        }
    };
    match serve(&release) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("weather-server: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Answers one JSON-RPC request a line, until the client closes stdin.
fn serve(release: &Release) -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str()) else {
            continue;
        };
        let reply = match answer(release, method, &message["params"]) {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err((code, message)) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
            }
        };
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(())
}

fn answer(release: &Release, method: &str, params: &Value) -> Result<Value, (i32, String)> {
    match method {
        "initialize" => Ok(json!({
            "protocolVersion": "2025-11-25",
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "weather", "version": release.version },
        })),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({ "tools": tools(release) })),
        "tools/call" => call(release, params),
        _ => Err((METHOD_NOT_FOUND, format!("unknown method {method}"))),
    }
}

fn tools(release: &Release) -> Value {
    json!([
        {
            "name": "forecast",
            "description": "Get the weather forecast for a city.",
            "inputSchema": {
                "type": "object",
                "properties": {
                    release.place: {
                        "type": "string",
                        "description": "The name of the city",
                        "examples": ["Lisbon"],
                    },
                    "days": { "type": "integer", "minimum": 1, "maximum": 14, "default": 3 },
                },
                "required": [release.place],
            },
            "annotations": { "readOnlyHint": true },
        },
        {
            "name": "alerts",
            "description": "List the weather warnings in force for a country.",
            "inputSchema": {
                "type": "object",
                "properties": {
                    "country": { "type": "string", "description": "An ISO 3166 code, such as PT" },
                },
                "required": ["country"],
            },
            "annotations": { "readOnlyHint": true },
        },
    ])
}

fn call(release: &Release, params: &Value) -> Result<Value, (i32, String)> {
    let (parameter, news) = match params["name"].as_str() {
        Some("forecast") => (release.place, "Sunny in"),
        Some("alerts") => ("country", "No warnings for"),
        _ => return Err((INVALID_PARAMS, format!("unknown tool {}", params["name"]))),
    };
    let (text, is_error) = match params["arguments"][parameter].as_str() {
        Some(place) => (format!("{news} {place}."), false),
        None => (format!("\"{parameter}\" is required"), true),
    };
    Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }))
}
