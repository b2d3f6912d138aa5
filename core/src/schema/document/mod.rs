//! A schema document, checked and indexed: its draft, its resources and where its references lead.

mod keyword;
mod reference;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

pub(super) use self::keyword::{Draft, Shape, Step, type_names};
pub(super) use self::reference::{Link, REFERENCE_KEYWORDS};
use super::instance::MAX_DEPTH;
use super::{InvalidSchema, Reading};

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
    resources: Vec<Resource<'a>>,
    resource_by_uri: FxHashMap<String, usize>,
    /// The resource of every subschema that is an object.
    homes: FxHashMap<usize, usize>,
    links: FxHashMap<(usize, &'static str), Link<'a>>,
    unresolved: Vec<(&'a Value, &'static str)>,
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
            resources: Vec::new(),
            resource_by_uri: FxHashMap::default(),
            homes: FxHashMap::default(),
            links: FxHashMap::default(),
            unresolved: Vec::new(),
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

    fn walk_from(&mut self, node: &'a Value, home: usize, at: &str) -> Result<(), InvalidSchema> {
        if self.is_subschema(node) {
            return Ok(());
        }
        self.path.clear();
        at.clone_into(&mut self.origin);
        self.walk(node, home)
    }

    fn walk(&mut self, node: &'a Value, outer: usize) -> Result<(), InvalidSchema> {
        let members = match node {
            Value::Bool(_) => return Ok(()),
            Value::Object(members) => members,
            _ => return Err(self.invalid("a schema must be an object, true or false".into())),
        };
        if self.path.len() > 2 * MAX_DEPTH {
            return Err(self.invalid(format!("schemas are nested over {MAX_DEPTH} levels deep")));
        }
        let home = self.enter(node, members, outer)?;
        let draft = self.resources[home].draft;
        let waiting = self.unresolved.len();
        for (keyword, value) in members {
            let Some(shape) = draft.shape_of(keyword) else { continue };
            if let Err(error) = self.walk_keyword(keyword, shape, value, home) {
                self.unresolved.truncate(waiting);
                return Err(error);
            }
            if keyword.starts_with('$') {
                self.note_core_keyword(node, keyword, value, home);
            }
        }
        self.homes.insert(address(node), home);
        Ok(())
    }

    fn walk_keyword(
        &mut self,
        keyword: &'a str,
        shape: Shape,
        value: &'a Value,
        home: usize,
    ) -> Result<(), InvalidSchema> {
        self.path.push(Step::Name(keyword));
        if let Err(expected) = shape.check(value, self.reading) {
            return Err(self.invalid(format!("\"{keyword}\" must be {expected}")));
        }
        for (step, subschema) in shape.subschemas(value) {
            self.path.push(step);
            self.walk(subschema, home)?;
            self.path.pop();
        }
        self.path.pop();
        Ok(())
    }

    /// The resource that `node` belongs to, which is a new one if it has an id.
    fn enter(
        &mut self,
        node: &'a Value,
        members: &'a Map<String, Value>,
        outer: usize,
    ) -> Result<usize, InvalidSchema> {
        let is_root = std::ptr::eq(node, self.resources[outer].root);
        let declared = members.get("$schema").and_then(Value::as_str).and_then(Draft::named);
        let draft = declared.filter(|_| !is_root).unwrap_or(self.resources[outer].draft);
        let Some(id) = members.get(draft.id_keyword()).and_then(Value::as_str) else {
            return Ok(outer);
        };
        if draft.ignores_ref_siblings() && members.contains_key("$ref") {
            return Ok(outer);
        }
        declared_draft(node, self.reading).map_err(|error| self.invalid(error.message))?;
        let (location, anchor) = id.split_once('#').unwrap_or((id, ""));
        let home = match reference::join(&self.resources[outer].uri, location) {
            Some(uri) if !location.is_empty() => self.add_resource(node, uri, draft),
            _ => outer,
        };
        if !anchor.is_empty() {
            self.add_anchor(home, anchor, node);
        }
        Ok(home)
    }

    fn note_core_keyword(&mut self, node: &'a Value, keyword: &str, value: &'a Value, home: usize) {
        match (keyword, value) {
            ("$anchor", Value::String(name)) => self.add_anchor(home, name, node),
            ("$dynamicAnchor", Value::String(name)) => {
                self.add_anchor(home, name, node);
                self.resources[home].dynamic_anchors.push((name, node));
            }
            ("$recursiveAnchor", Value::Bool(true)) => {
                let resource = &mut self.resources[home];
                if std::ptr::eq(resource.root, node) {
                    resource.dynamic_anchors.push(("", node));
                }
            }
            _ => {
                let reference = REFERENCE_KEYWORDS.into_iter().find(|known| *known == keyword);
                self.unresolved.extend(reference.map(|keyword| (node, keyword)));
            }
        }
    }

    fn add_resource(&mut self, root: &'a Value, uri: String, draft: Draft) -> usize {
        let index = self.resources.len();
        self.resource_by_uri.insert(uri.clone(), index);
        let (anchors, dynamic_anchors) = Default::default();
        let pointer = self.here();
        self.resources.push(Resource { draft, dynamic_anchors, root, uri, pointer, anchors });
        index
    }

    fn add_anchor(&mut self, home: usize, name: &'a str, node: &'a Value) {
        let here = self.here();
        self.resources[home].anchors.insert(name, (node, here));
    }

    fn here(&self) -> String {
        pointer(&self.origin, &self.path)
    }

    fn invalid(&self, message: String) -> InvalidSchema {
        InvalidSchema { pointer: self.here(), message }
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
        Step::Name(name) => text + "/" + &name.replace('~', "~0").replace('/', "~1"),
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
