//! A schema document, checked and indexed: its draft, its resources and where its references lead.

mod keyword;
mod reference;
mod walk;

use rustc_hash::FxHashMap;
use serde_json::Value;

pub(super) use self::keyword::{Draft, Shape, Step, type_names};
pub(super) use self::reference::{Link, REFERENCE_KEYWORDS};
use super::instance::MAX_DEPTH;
use super::{InvalidSchema, Reading};
use crate::json::escape_segment;

/// Identifies a node of a document while that is borrowed.
pub(super) fn address(node: &Value) -> usize {
    std::ptr::from_ref(node).addr()
}

/// The root of a document, or a subschema with an `$id` of its own.
pub(super) struct Resource<'a> {
    pub draft: Draft,
    /// The targets of `$dynamicRef` by name. That of `$recursiveRef` has the empty name.
    pub dynamic_anchors: Vec<(&'a str, &'a Value)>,
    pub root: &'a Value,
    uri: String,
    pointer: String,
    anchors: FxHashMap<&'a str, (&'a Value, String)>,
}

pub(super) struct Document<'a> {
    pub root: &'a Value,
    pub reading: Reading,
    /// Whether some subschema has an `unevaluated*` keyword.
    pub has_unevaluated: bool,
    resources: Vec<Resource<'a>>,
    resource_by_uri: FxHashMap<String, usize>,
    /// The resource of every subschema that is an object.
    homes: FxHashMap<usize, usize>,
    links: FxHashMap<(usize, &'static str), Link<'a>>,
    unresolved: Vec<(&'a Value, &'static str)>,
    dynamic_anchor_count: usize,
    /// The length of all pointers and URIs made so far.
    location_bytes: usize,
    /// The pointer of the start of the current walk.
    origin: String,
    /// The way from there to the node that the walk is at.
    path: Vec<Step<'a>>,
}

impl<'a> Document<'a> {
    pub(super) fn read(root: &'a Value, reading: Reading) -> Result<Self, InvalidSchema> {
        let mut draft = declared_draft(root, reading)?.unwrap_or(Draft::V2020);
        loop {
            let error = match Self::read_as(root, reading, draft) {
                Ok(document) => return Ok(document),
                Err(error) => error,
            };
            match older_draft(root, &error) {
                Some(older) if reading == Reading::Tool && older < draft => draft = older,
                _ => return Err(error),
            }
        }
    }

    fn read_as(root: &'a Value, reading: Reading, draft: Draft) -> Result<Self, InvalidSchema> {
        let mut document = Document {
            root,
            reading,
            has_unevaluated: false,
            resources: Vec::new(),
            resource_by_uri: FxHashMap::default(),
            homes: FxHashMap::default(),
            links: FxHashMap::default(),
            unresolved: Vec::new(),
            dynamic_anchor_count: 0,
            location_bytes: 0,
            origin: String::new(),
            path: Vec::new(),
        };
        let home = document.add_resource(root, reference::DEFAULT_BASE.to_owned(), draft);
        document.walk(root, home)?;
        document.resolve_references()?;
        Ok(document)
    }

    /// Indexes a node that no keyword or reference leads to, unless that is done.
    pub(super) fn adopt(&mut self, node: &'a Value) -> Result<(), InvalidSchema> {
        let home = self.homes.get(&address(self.root)).copied().unwrap_or(0);
        self.walk_from(node, home, "")?;
        self.resolve_references()
    }

    pub(super) fn draft(&self) -> Draft {
        self.resources[0].draft
    }

    pub(super) fn is_subschema(&self, node: &Value) -> bool {
        self.homes.contains_key(&address(node))
    }

    pub(super) fn subschema_count(&self) -> usize {
        self.homes.len()
    }

    pub(super) fn resource_of(&self, node: &Value) -> &Resource<'a> {
        match self.resources.as_slice() {
            [only] => only,
            all => &all[self.homes.get(&address(node)).copied().unwrap_or(0)],
        }
    }

    /// The keywords of `node` that are in force in its draft.
    pub(super) fn keywords(
        &self,
        node: &'a Value,
    ) -> impl Iterator<Item = (&'a str, Shape, &'a Value)> + use<'a> {
        let draft = self.resource_of(node).draft;
        let only_ref = draft.ignores_ref_siblings() && node.get("$ref").is_some();
        (node.as_object().into_iter().flatten())
            .filter(move |(keyword, _)| !only_ref || *keyword == "$ref")
            .filter_map(move |(word, value)| Some((word.as_str(), draft.shape_of(word)?, value)))
    }

    /// The JSON pointer of `node`. This searches the document, so it is for messages only.
    pub(super) fn pointer_to(&self, node: &Value) -> Option<String> {
        let mut path = Vec::new();
        find_path(self.root, node, &mut path).then(|| pointer("", &path))
    }
}

fn declared_draft(node: &Value, reading: Reading) -> Result<Option<Draft>, InvalidSchema> {
    let Some(uri) = node.get("$schema").and_then(Value::as_str) else { return Ok(None) };
    match Draft::named(uri) {
        None if reading == Reading::Standard => Err(InvalidSchema {
            pointer: "/$schema".into(),
            message: format!("{uri:?} is not draft 4, 6, 7, 2019-09 or 2020-12"),
        }),
        draft => Ok(draft),
    }
}

/// The newest draft that allows the spelling which `error` refused.
fn older_draft(root: &Value, error: &InvalidSchema) -> Option<Draft> {
    match (error.pointer.rsplit('/').next()?, root.pointer(&error.pointer)?) {
        ("items", Value::Array(_)) => Some(Draft::V7),
        ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => Some(Draft::V4),
        _ => None,
    }
}

fn pointer(origin: &str, path: &[Step<'_>]) -> String {
    path.iter().fold(origin.to_owned(), |text, step| match step {
        Step::Itself => text,
        Step::Index(index) => text + "/" + &index.to_string(),
        Step::Name(name) => text + "/" + &escape_segment(name),
    })
}

fn find_path<'a>(from: &'a Value, node: &Value, path: &mut Vec<Step<'a>>) -> bool {
    if std::ptr::eq(from, node) {
        return true;
    }
    if path.len() > 2 * MAX_DEPTH {
        return false;
    }
    let shape = if from.is_array() { Shape::Schemas } else { Shape::SchemaByName };
    for (step, child) in shape.subschemas(from) {
        path.push(step);
        if find_path(child, node, path) {
            return true;
        }
        path.pop();
    }
    false
}
