//! Reduces source items to what a caller can rely on.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{
    Attribute, Fields, ImplItem, Item, ItemImpl, ItemMacro, Type, UseTree, Visibility, parse_quote,
};

type Names = BTreeSet<String>;

/// The modules and re-exported names that are marked `#[doc(hidden)]`.
pub(super) fn hidden_exports(items: &[Item]) -> Names {
    let names = items.iter().flat_map(|item| match item {
        Item::Mod(it) if is_hidden(&it.attrs) => vec![it.ident.to_string()],
        Item::Use(it) if is_hidden(&it.attrs) => used_names(&it.tree),
        _ => Vec::new(),
    });
    names.collect()
}

fn used_names(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(it) => used_names(&it.tree),
        UseTree::Group(it) => it.items.iter().flat_map(used_names).collect(),
        UseTree::Name(it) => vec![it.ident.to_string()],
        UseTree::Rename(it) => vec![it.ident.to_string()],
        UseTree::Glob(_) => Vec::new(),
    }
}

/// The text of each promised item among those of one top-level module.
pub(super) fn of_module(items: Vec<Item>, hidden: &Names) -> BTreeSet<String> {
    let (mut outlines, mut promised, mut blocks) = (BTreeSet::new(), Names::new(), Vec::new());
    for item in items {
        let declared = match item {
            Item::Impl(block) => {
                blocks.push(block);
                continue;
            }
            Item::Macro(call) => declared_by_macro(&call),
            item => declared(item),
        };
        if let Some((name, text)) = declared.filter(|(name, _)| !hidden.contains(name)) {
            promised.insert(name);
            outlines.insert(text);
        }
    }
    outlines.extend(blocks.into_iter().filter_map(|block| implemented(block, &promised)));
    outlines
}

/// A public item's name, and its text without bodies, docs and private parts.
fn declared(mut item: Item) -> Option<(String, String)> {
    let (name, visibility, attributes) = match &mut item {
        Item::Fn(it) => {
            *it.block = parse_quote!({});
            (Some(&it.sig.ident), &it.vis, &mut it.attrs)
        }
        Item::Struct(it) => {
            if let Fields::Named(fields) = &mut it.fields {
                let all = std::mem::take(&mut fields.named).into_iter();
                fields.named = all.filter(|field| is_promised(&field.vis, &field.attrs)).collect();
            }
            it.fields.iter_mut().for_each(|field| field.attrs.retain(binds_callers));
            (Some(&it.ident), &it.vis, &mut it.attrs)
        }
        Item::Enum(it) => {
            for variant in &mut it.variants {
                variant.attrs.retain(binds_callers);
                variant.fields.iter_mut().for_each(|field| field.attrs.retain(binds_callers));
            }
            (Some(&it.ident), &it.vis, &mut it.attrs)
        }
        Item::Const(it) => (Some(&it.ident), &it.vis, &mut it.attrs),
        Item::Static(it) => (Some(&it.ident), &it.vis, &mut it.attrs),
        Item::Type(it) => (Some(&it.ident), &it.vis, &mut it.attrs),
        Item::Trait(it) => (Some(&it.ident), &it.vis, &mut it.attrs),
        Item::Mod(it) => (Some(&it.ident), &it.vis, &mut it.attrs),
        Item::Use(it) => (None, &it.vis, &mut it.attrs),
        _ => return None,
    };
    if !is_promised(visibility, attributes) {
        return None;
    }
    attributes.retain(binds_callers);
    Some((name.map(ToString::to_string).unwrap_or_default(), print(item)))
}

/// The enums that our macros declare. A variant is a capitalised name outside any round brackets.
fn declared_by_macro(call: &ItemMacro) -> Option<(String, String)> {
    let mut names = capitalised_names(call.mac.tokens.clone());
    let name = match call.mac.path.get_ident()?.to_string().as_str() {
        "rules" => "Rule".to_owned(),
        "choice" => names.remove(0),
        _ => return None,
    };
    names.sort();
    let variants: String = names.iter().map(|variant| format!("    {variant},\n")).collect();
    let text = format!("pub enum {name} {{\n{variants}}}\n");
    Some((name, text))
}

fn capitalised_names(tokens: TokenStream) -> Vec<String> {
    let names = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Ident(name) => vec![name.to_string()],
        TokenTree::Group(it) if it.delimiter() == Delimiter::Brace => {
            capitalised_names(it.stream())
        }
        _ => Vec::new(),
    });
    names.filter(|name| name.starts_with(char::is_uppercase)).collect()
}

/// The public members of an `impl` block, or the trait that it implements, for a promised type.
fn implemented(mut block: ItemImpl, promised: &Names) -> Option<String> {
    let Type::Path(owner) = &*block.self_ty else { return None };
    let is_of_promised = promised.contains(&owner.path.segments.last()?.ident.to_string());
    block.attrs.clear();
    block.items.retain_mut(|member| match member {
        ImplItem::Fn(it) => {
            it.block = parse_quote!({});
            is_promised(&it.vis, &std::mem::take(&mut it.attrs))
        }
        ImplItem::Const(it) => is_promised(&it.vis, &std::mem::take(&mut it.attrs)),
        _ => true,
    });
    let says_something = block.trait_.is_some() || !block.items.is_empty();
    (is_of_promised && says_something).then(|| print(block.into()))
}

fn is_promised(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !is_hidden(attributes)
}

fn is_hidden(attributes: &[Attribute]) -> bool {
    let mut lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("doc") && list.tokens.to_string() == "hidden")
}

fn binds_callers(attribute: &Attribute) -> bool {
    ["derive", "non_exhaustive", "serde"].iter().any(|name| attribute.path().is_ident(name))
}

fn print(item: Item) -> String {
    prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: vec![item] })
}
