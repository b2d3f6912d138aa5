//! Tells when a launcher would fetch whatever release is newest.

use super::checkup::Check;
use crate::discover::Server;

/// Flags that name the package, where the first plain argument then names a program in it.
const PACKAGE_FLAGS: [&str; 4] = ["--package", "-p", "--from", "--spec"];
/// Other flags that are followed by a value.
const VALUE_FLAGS: &str = "--registry --cache --prefix --userconfig --loglevel --node-options -c \
    --call -w --workspace --python --with --with-editable --with-requirements --index --index-url -i \
    --default-index --extra-index-url --find-links -f --constraints --overrides --env-file \
    --directory --project --cache-dir --config-file --exclude-newer --refresh-package --prerelease";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Registry {
    Npm,
    Python,
}

pub(super) fn check(server: &Server) -> Option<Check> {
    let arguments: Vec<&str> = server.args.iter().map(String::as_str).collect();
    let (registry, arguments) = match (server.program()?.as_str(), &arguments[..]) {
        ("npx" | "bunx" | "pnpx", rest)
        | ("pnpm" | "yarn", ["dlx", rest @ ..])
        | ("npm" | "bun", ["exec" | "x", rest @ ..]) => (Registry::Npm, rest),
        ("uvx", rest) | ("uv", ["tool", "run", rest @ ..]) | ("pipx", ["run", rest @ ..]) => {
            (Registry::Python, rest)
        }
        _ => return None,
    };
    let name = unpinned_name(package(arguments, registry)?)?;
    let separator = if registry == Registry::Npm { "@" } else { "==" };
    Some(Check::warning(
        "pinning",
        format!("{name} is unpinned, so any start may bring a new release"),
        format!("pin an exact version, as in {name}{separator}1.2.3"),
    ))
}

fn package<'a>(arguments: &[&'a str], registry: Registry) -> Option<&'a str> {
    let mut arguments = arguments.iter().copied();
    loop {
        let argument = arguments.next()?;
        let (flag, value) =
            argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
        // To uv, `-p` is the Python version.
        let is_python = flag == "-p" && registry == Registry::Python;
        let takes_value = is_python || VALUE_FLAGS.split_whitespace().any(|it| it == flag);
        match argument {
            "--no-install" | "--no" | "--offline" => return None,
            _ if !argument.starts_with('-') => return Some(argument),
            _ if takes_value => drop(value.or_else(|| arguments.next())),
            _ if PACKAGE_FLAGS.contains(&flag) => return value.or_else(|| arguments.next()),
            _ => {}
        }
    }
}

/// The package's name, unless its version is exact or it does not come from a registry.
fn unpinned_name(package: &str) -> Option<&str> {
    if package.starts_with(['.', '/', '~']) || package.contains([':', '\\', '$']) {
        return None;
    }
    let end = package.match_indices(['@', '=', '<', '>', '~', '!']).find(|&(index, _)| index > 0);
    let (name, version) = package.split_at(end.map_or(package.len(), |(index, _)| index));
    let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    let is_exact = match (version.strip_prefix("=="), version.strip_prefix('@')) {
        (Some(version), _) => !version.contains('*'),
        (_, Some(version)) => {
            let parts: Vec<_> = version.trim_start_matches(['v', '=']).splitn(3, '.').collect();
            parts.len() == 3 && parts.into_iter().all(is_number)
        }
        _ => false,
    };
    (!is_exact).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpinned(command_line: &str) -> Option<String> {
        let mut words = command_line.split(' ').map(String::from);
        let server = Server { command: words.next(), args: words.collect(), ..Server::default() };
        check(&server).map(|check| check.message.split(' ').next().unwrap().to_owned())
    }

    #[test]
    fn only_an_exact_version_is_a_pin() {
        for (command_line, expected) in [
            ("npx -y @acme/files .", Some("@acme/files")),
            ("npx -y @acme/files@latest", Some("@acme/files")),
            ("npx.cmd files@^1.2.3", Some("files")),
            ("npx files@2", Some("files")),
            ("npx -p files serve@1.2.3", Some("files")),
            ("pnpm dlx files", Some("files")),
            ("uvx -p 3.12 clock>=1", Some("clock")),
            ("npx --registry http://localhost @acme/files@1.2.3-beta.1", None),
            ("npx --package=files@1.2.3 serve", None),
            ("npx ./local", None),
            ("uvx clock==1.2", None),
            ("uvx --from clock@1.2.3 serve", None),
            ("node server.js", None),
        ] {
            assert_eq!(unpinned(command_line).as_deref(), expected, "{command_line}");
        }
    }
}
