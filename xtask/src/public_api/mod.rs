//! A snapshot of the Rust crates' public API, so that a break shows in review and fails CI.
//!
//! It is read from the source, which needs no nightly toolchain: with `unreachable_pub` denied,
//! whatever is written `pub` is public, unless it or its export is `#[doc(hidden)]`.

mod outline;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use syn::Item;
use xshell::Shell;

const CRATES: [&str; 2] = ["core", "cli"];

pub(crate) fn write(shell: &Shell, _: &[String]) -> Result<()> {
    for folder in CRATES {
        shell.write_file(snapshot_path(folder), describe(shell, folder)?)?;
    }
    Ok(())
}

pub(crate) fn check(shell: &Shell) -> Result<()> {
    for folder in CRATES {
        let path = snapshot_path(folder);
        ensure!(
            shell.read_file(&path)? == describe(shell, folder)?,
            "the public API differs from {path}; run `cargo xtask api`, and commit the \
             difference only if it breaks no caller"
        );
    }
    Ok(())
}

fn snapshot_path(folder: &str) -> String {
    format!("{folder}/public-api.txt")
}

/// The public items by top-level module, in an order that moving them between files keeps.
fn describe(shell: &Shell, folder: &str) -> Result<String> {
    let mut modules = BTreeMap::new();
    for path in shell.read_dir(format!("{folder}/src"))? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        modules.insert(name, items_in(shell, &path)?);
    }
    let hidden_in_root = outline::hidden_exports(&modules["lib"]);
    modules.retain(|name, _| !hidden_in_root.contains(name));
    let mut text = String::new();
    for (name, items) in modules {
        let hidden = &hidden_in_root | &outline::hidden_exports(&items);
        let outlines = outline::of_module(items, &hidden);
        if !outlines.is_empty() {
            text += &format!("// {name}\n{}\n", String::from_iter(outlines));
        }
    }
    Ok(text.trim_end().to_owned() + "\n")
}

fn items_in(shell: &Shell, path: &Path) -> Result<Vec<Item>> {
    if path.is_dir() {
        let files = shell.read_dir(path)?.into_iter().map(|it| items_in(shell, &it));
        return Ok(files.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect());
    }
    match path.extension().is_some_and(|it| it == "rs") {
        true => Ok(syn::parse_file(&shell.read_file(path)?)?.items),
        false => Ok(Vec::new()),
    }
}
