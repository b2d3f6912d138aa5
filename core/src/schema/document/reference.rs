//! Resolves `$ref` and its dynamic kin. Nothing is fetched: only the meta-schemas are built in.

use percent_encoding::percent_decode_str;
use referencing::{meta, uri};
use serde_json::Value;

use super::{Document, Draft, address};
use crate::schema::InvalidSchema;

pub(in crate::schema) const REFERENCE_KEYWORDS: [&str; 3] =
    ["$ref", "$dynamicRef", "$recursiveRef"];

/// The base of a document without an `$id`.
pub(super) const DEFAULT_BASE: &str = "json-schema:///";

/// Where a reference leads, before any dynamic scope is applied.
pub(in crate::schema) enum Link<'a> {
    Local {
        node: &'a Value,
        pointer: String,
    },
    /// The URI of a schema in another document.
    Remote(String),
    Dangling,
}

impl<'a> Document<'a> {
    /// Where the reference in `node`'s `keyword` leads.
    pub(in crate::schema) fn link(&self, node: &Value, keyword: &str) -> Option<&Link<'a>> {
        let keyword = REFERENCE_KEYWORDS.into_iter().find(|known| *known == keyword)?;
        self.links.get(&(address(node), keyword))
    }

    pub(in crate::schema) fn links(&self) -> impl Iterator<Item = &Link<'a>> {
        self.links.values()
    }

    /// Every node that a dynamic reference could be rebound to, with the name of its anchor.
    pub(in crate::schema) fn dynamic_anchors(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.resources.iter().flat_map(|home| &home.dynamic_anchors).copied()
    }

    pub(super) fn resolve_references(&mut self) -> Result<(), InvalidSchema> {
        while let Some((node, keyword)) = self.unresolved.pop() {
            self.check_limits()?;
            let text = node[keyword].as_str().unwrap_or_default();
            let link = self.resolve(self.homes[&address(node)], text)?;
            self.links.insert((address(node), keyword), link);
        }
        Ok(())
    }

    fn resolve(&mut self, from: usize, text: &str) -> Result<Link<'a>, InvalidSchema> {
        let (location, fragment) = text.split_once('#').unwrap_or((text, ""));
        let mut home = from;
        if !location.is_empty() {
            let Some(uri) = self.absolute(from, location) else {
                return Ok(Link::Dangling);
            };
            let Some(found) = self.resource_at(&uri)? else {
                let name = uri.strip_prefix(DEFAULT_BASE).unwrap_or(&uri);
                let hash = if fragment.is_empty() { "" } else { "#" };
                return Ok(Link::Remote(format!("{name}{hash}{fragment}")));
            };
            home = found;
        }
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let Some((node, pointer)) = self.look_up(home, &fragment) else {
            return Ok(Link::Dangling);
        };
        self.location_bytes += pointer.len();
        self.walk_from(node, home, &pointer)?;
        Ok(Link::Local { node, pointer })
    }

    fn look_up(&self, home: usize, fragment: &str) -> Option<(&'a Value, String)> {
        let resource = &self.resources[home];
        if fragment.is_empty() || fragment.starts_with('/') {
            Some((resource.root.pointer(fragment)?, format!("{}{fragment}", resource.pointer)))
        } else {
            resource.anchors.get(fragment).cloned()
        }
    }

    fn resource_at(&mut self, uri: &str) -> Result<Option<usize>, InvalidSchema> {
        if !self.resource_by_uri.contains_key(uri)
            && let Some(root) = meta_schema(uri)
        {
            let draft = root["$schema"].as_str().and_then(Draft::named).unwrap_or(Draft::V2020);
            let home = self.add_resource(root, uri.to_owned(), draft);
            self.walk_from(root, home, "")?;
        }
        Ok(self.resource_by_uri.get(uri).copied())
    }

    /// `location` as seen from the resource `home`; `None` if it is no URI reference.
    pub(super) fn absolute(&mut self, home: usize, location: &str) -> Option<String> {
        let base = &self.resources[home].uri;
        self.location_bytes += base.len();
        Some(
            uri::resolve_against(&uri::from_str(base).ok()?.borrow(), location).ok()?.into_string(),
        )
    }
}

fn meta_schema(uri: &str) -> Option<&'static Value> {
    let schema = match uri.split_once("://json-schema.org/")?.1 {
        "draft-04/schema" => &meta::DRAFT4,
        "draft-06/schema" => &meta::DRAFT6,
        "draft-07/schema" => &meta::DRAFT7,
        "draft/2019-09/schema" => &meta::DRAFT201909,
        "draft/2019-09/meta/applicator" => &meta::DRAFT201909_APPLICATOR,
        "draft/2019-09/meta/content" => &meta::DRAFT201909_CONTENT,
        "draft/2019-09/meta/core" => &meta::DRAFT201909_CORE,
        "draft/2019-09/meta/format" => &meta::DRAFT201909_FORMAT,
        "draft/2019-09/meta/meta-data" => &meta::DRAFT201909_META_DATA,
        "draft/2019-09/meta/validation" => &meta::DRAFT201909_VALIDATION,
        "draft/2020-12/schema" => &meta::DRAFT202012,
        "draft/2020-12/meta/applicator" => &meta::DRAFT202012_APPLICATOR,
        "draft/2020-12/meta/content" => &meta::DRAFT202012_CONTENT,
        "draft/2020-12/meta/core" => &meta::DRAFT202012_CORE,
        "draft/2020-12/meta/format-annotation" => &meta::DRAFT202012_FORMAT_ANNOTATION,
        "draft/2020-12/meta/meta-data" => &meta::DRAFT202012_META_DATA,
        "draft/2020-12/meta/unevaluated" => &meta::DRAFT202012_UNEVALUATED,
        "draft/2020-12/meta/validation" => &meta::DRAFT202012_VALIDATION,
        _ => return None,
    };
    Some(schema)
}
