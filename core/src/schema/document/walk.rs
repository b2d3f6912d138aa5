//! Visits every subschema, to check its keywords and to note its id, anchors and references.

use serde_json::{Map, Value};

use super::{
    Document, Draft, REFERENCE_KEYWORDS, Resource, Shape, Step, address, declared_draft, pointer,
};
use crate::schema::InvalidSchema;
use crate::schema::instance::MAX_DEPTH;

/// Each subschema is read in a scope that may hold all of them.
const MAX_DYNAMIC_ANCHORS: usize = 100;
/// A long name or `$id` is repeated in the pointer or URI of everything below it.
const MAX_LOCATION_MIB: usize = 128;

impl<'a> Document<'a> {
    pub(super) fn walk_from(
        &mut self,
        node: &'a Value,
        home: usize,
        at: &str,
    ) -> Result<(), InvalidSchema> {
        if self.is_subschema(node) {
            return Ok(());
        }
        self.path.clear();
        at.clone_into(&mut self.origin);
        self.walk(node, home)
    }

    pub(super) fn walk(&mut self, node: &'a Value, outer: usize) -> Result<(), InvalidSchema> {
        let members = match node {
            Value::Bool(_) => return Ok(()),
            Value::Object(members) => members,
            _ => return Err(self.invalid("a schema must be an object, true or false".into())),
        };
        self.check_limits()?;
        let home = self.enter(node, members, outer)?;
        let draft = self.resources[home].draft;
        let waiting = self.unresolved.len();
        for (keyword, value) in members {
            let Some(shape) = draft.shape_of(keyword) else { continue };
            if let Err(error) = self.walk_keyword(keyword, shape, value, home) {
                self.unresolved.truncate(waiting);
                return Err(error);
            }
            self.has_unevaluated |= keyword.starts_with("unevaluated");
            if keyword.starts_with('$') {
                self.note_core_keyword(node, keyword, value, home);
            }
        }
        self.homes.insert(address(node), home);
        Ok(())
    }

    pub(super) fn check_limits(&self) -> Result<(), InvalidSchema> {
        let message = if self.path.len() > 2 * MAX_DEPTH {
            format!("schemas are nested over {MAX_DEPTH} levels deep")
        } else if self.dynamic_anchor_count > MAX_DYNAMIC_ANCHORS {
            format!("there are over {MAX_DYNAMIC_ANCHORS} dynamic anchors")
        } else if self.location_bytes > MAX_LOCATION_MIB << 20 {
            format!("ids, anchors and references take over {MAX_LOCATION_MIB} MiB when written out")
        } else {
            return Ok(());
        };
        Err(self.invalid(message))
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
        let home = match self.absolute(outer, location) {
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
                self.add_dynamic_anchor(home, name, node);
            }
            ("$recursiveAnchor", Value::Bool(true)) => {
                if std::ptr::eq(self.resources[home].root, node) {
                    self.add_dynamic_anchor(home, "", node);
                }
            }
            _ => {
                let reference = REFERENCE_KEYWORDS.into_iter().find(|known| *known == keyword);
                self.unresolved.extend(reference.map(|keyword| (node, keyword)));
            }
        }
    }

    pub(super) fn add_resource(&mut self, root: &'a Value, uri: String, draft: Draft) -> usize {
        let index = self.resources.len();
        self.resource_by_uri.insert(uri.clone(), index);
        let (anchors, dynamic_anchors) = Default::default();
        let pointer = self.here();
        self.location_bytes += pointer.len();
        self.resources.push(Resource { draft, dynamic_anchors, root, uri, pointer, anchors });
        index
    }

    fn add_anchor(&mut self, home: usize, name: &'a str, node: &'a Value) {
        let here = self.here();
        self.location_bytes += here.len();
        self.resources[home].anchors.insert(name, (node, here));
    }

    fn add_dynamic_anchor(&mut self, home: usize, name: &'a str, node: &'a Value) {
        self.resources[home].dynamic_anchors.push((name, node));
        self.dynamic_anchor_count += 1;
    }

    fn here(&self) -> String {
        pointer(&self.origin, &self.path)
    }

    fn invalid(&self, message: String) -> InvalidSchema {
        InvalidSchema { pointer: self.here(), message }
    }
}
