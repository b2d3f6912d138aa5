//! A snapshot of the Rust crates' public API, so that a break shows in review and fails CI.
//!
//! It is read from the source, which needs no nightly toolchain: with `unreachable_pub` denied,
//! whatever is written `pub` is public.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, Type, Visibility, parse_quote};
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
    let types: BTreeSet<String> = modules.values().flatten().filter_map(public_type).collect();
    let mut text = String::new();
    for (name, items) in modules {
        let outlines = items.into_iter().filter_map(|item| outline(item, &types));
        let printed: BTreeSet<String> = outlines.map(print).collect();
        if !printed.is_empty() {
            text += &format!("// {name}\n{}\n", String::from_iter(printed));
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

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn public_type(item: &Item) -> Option<String> {
    match item {
        Item::Struct(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        Item::Enum(it) if is_public(&it.vis) => Some(it.ident.to_string()),
        _ => None,
    }
}

/// The item without its bodies, docs and private parts; `None` if nothing of it is public.
fn outline(mut item: Item, public_types: &BTreeSet<String>) -> Option<Item> {
    let (visibility, attributes) = match &mut item {
        Item::Fn(it) => {
            *it.block = parse_quote!({});
            (&it.vis, &mut it.attrs)
        }
        Item::Struct(it) => {
            if let Fields::Named(fields) = &mut it.fields {
                let all = std::mem::take(&mut fields.named).into_iter();
                fields.named = all.filter(|field| is_public(&field.vis)).collect();
            }
            it.fields.iter_mut().for_each(|field| field.attrs.retain(is_promise));
            (&it.vis, &mut it.attrs)
        }
        Item::Enum(it) => {
            for variant in &mut it.variants {
                variant.attrs.retain(is_promise);
                variant.fields.iter_mut().for_each(|field| field.attrs.retain(is_promise));
            }
            (&it.vis, &mut it.attrs)
        }
        Item::Impl(it) => return outline_impl(it, public_types).then_some(item),
        Item::Const(it) => (&it.vis, &mut it.attrs),
        Item::Static(it) => (&it.vis, &mut it.attrs),
        Item::Type(it) => (&it.vis, &mut it.attrs),
        Item::Trait(it) => (&it.vis, &mut it.attrs),
        Item::Mod(it) => (&it.vis, &mut it.attrs),
        Item::Use(it) => (&it.vis, &mut it.attrs),
        _ => return None,
    };
    attributes.retain(is_promise);
    is_public(visibility).then_some(item)
}

fn outline_impl(block: &mut ItemImpl, public_types: &BTreeSet<String>) -> bool {
    block.attrs.clear();
    block.items.retain_mut(|member| match member {
        ImplItem::Fn(it) => {
            (it.block, it.attrs) = (parse_quote!({}), Vec::new());
            is_public(&it.vis)
        }
        ImplItem::Const(it) => {
            it.attrs.clear();
            is_public(&it.vis)
        }
        _ => true,
    });
    let Type::Path(owner) = &*block.self_ty else { return false };
    let owner = owner.path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default();
    !block.items.is_empty() && block.trait_.is_none()
        || block.trait_.is_some() && public_types.contains(&owner)
}

fn is_promise(attribute: &Attribute) -> bool {
    ["derive", "non_exhaustive", "serde"].iter().any(|name| attribute.path().is_ident(name))
}

fn print(item: Item) -> String {
    prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: vec![item] })
}
