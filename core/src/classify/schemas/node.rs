//! A subschema that knows where it stands.

use serde_json::Value;

use crate::classify::wording::pointer_to;
use crate::schema::Doc;

#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    pub(super) schema: &'a Value,
    /// From the root of the schema, not of the tool.
    pub(super) pointer: String,
    pub(super) doc: Doc,
}

impl<'a> Node<'a> {
    pub(super) fn address(&self) -> *const Value {
        self.schema
    }

    /// The one schema that `keyword` holds.
    pub(super) fn child(&self, keyword: &str) -> Option<Self> {
        let schema = self.schema.get(keyword).filter(|value| is_schema(value))?;
        Some(Self { schema, pointer: pointer_to(&self.pointer, keyword), doc: self.doc })
    }

    /// The schemas that `keyword` lists.
    pub(super) fn list<'n>(&'n self, keyword: &'n str) -> impl Iterator<Item = Self> + 'n {
        let schemas = self.schema.get(keyword).and_then(Value::as_array).into_iter().flatten();
        schemas.enumerate().filter(|(_, it)| is_schema(it)).map(move |(index, schema)| Self {
            schema,
            pointer: format!("{}/{keyword}/{index}", self.pointer),
            doc: self.doc,
        })
    }

    /// The schemas that `keyword` holds by name.
    pub(super) fn named(&self, keyword: &str) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let schemas = self.schema.get(keyword).and_then(Value::as_object);
        let parent = schemas.map(|_| pointer_to(&self.pointer, keyword)).unwrap_or_default();
        let doc = self.doc;
        schemas.into_iter().flatten().filter(|(_, it)| is_schema(it)).map(move |(name, schema)| {
            (name.as_str(), Self { schema, pointer: pointer_to(&parent, name), doc })
        })
    }

    pub(super) fn required_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.schema.get("required").and_then(Value::as_array);
        names.into_iter().flatten().filter_map(Value::as_str)
    }

    pub(super) fn declared_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let properties = self.schema.get("properties").and_then(Value::as_object);
        properties.into_iter().flatten().map(|(name, _)| name.as_str())
    }
}

fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}
