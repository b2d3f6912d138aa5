//! Turns bytes into schemas and values over a small universe, so that they often meet.
//! The fuzzer uses this too. Bytes that have run out count as zeros, which give the simplest result.

use serde_json::{Map, Value, json};

const NAMES: [&str; 4] = ["a", "b", "ab", "c"];
const TEXTS: [&str; 9] = ["", "a", "b", "ab", "ba", "aa", "abc", "c", "1"];
const NUMBERS: [&str; 10] = ["0", "1", "2", "3", "-1", "0.5", "1.5", "4", "6", "0.3"];
const DIVISORS: [&str; 5] = ["2", "3", "0.5", "1", "0.1"];
const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];
const PATTERNS: [&str; 12] = [
    "^a",
    "b$",
    "a",
    "^[ab]*$",
    "^.$",
    "^(ab)+$",
    "a|c",
    "^(?!a)",
    "^(?=.*b)a",
    r"\d",
    r"\ba\b",
    "(?<!a)b",
];
const LETTERS: [&str; 7] = ["a", "b", "c", ".", "[ab]", "[^a]", r"\d"];
const REPEATS: [&str; 7] = ["", "", "*", "+", "?", "{2}", "{0,2}"];

/// Keywords that speak of the same kind of value, so that one schema has several that interact.
const THEMES: [&[&str]; 4] = [
    &[
        "properties",
        "required",
        "additionalProperties",
        "patternProperties",
        "propertyNames",
        "minProperties",
        "maxProperties",
        "dependentRequired",
        "dependentSchemas",
        "unevaluatedProperties",
        "dependencies",
    ],
    &[
        "items",
        "prefixItems",
        "minItems",
        "maxItems",
        "contains",
        "minContains",
        "maxContains",
        "uniqueItems",
        "unevaluatedItems",
        "additionalItems",
    ],
    &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
    &["minLength", "maxLength", "pattern"],
];
const GENERAL: [&str; 9] =
    ["type", "enum", "const", "not", "anyOf", "oneOf", "allOf", "if", "$ref"];

pub(crate) const DRAFTS: [&str; 5] = [
    "https://json-schema.org/draft/2020-12/schema",
    "https://json-schema.org/draft/2019-09/schema",
    "http://json-schema.org/draft-07/schema#",
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-04/schema#",
];

/// Where a subschema stands.
#[derive(Clone, Copy)]
struct Place {
    levels: usize,
    theme: usize,
    /// Whether it applies to a property or an item, and so may refer back.
    is_guarded: bool,
}

pub(crate) struct Generator<'a> {
    bytes: std::slice::Iter<'a, u8>,
    draft: &'static str,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), draft: DRAFTS[0] }
    }

    /// Two schemas: unrelated, or the second an edit of the first.
    pub(crate) fn pair(&mut self) -> (Value, Value) {
        let theme = self.below(THEMES.len());
        let first = self.document(theme);
        if self.below(3) == 0 {
            return (first, self.document(theme));
        }
        let mut second = first.clone();
        self.edit(&mut second, Place { levels: 2, theme, is_guarded: false });
        if self.below(2) == 0 { (first, second) } else { (second, first) }
    }

    /// Two string schemas whose patterns share a part.
    pub(crate) fn pattern_pair(&mut self) -> (Value, Value) {
        let shared = self.pattern(2);
        let mut schema = || {
            let pattern = format!("{}{shared}{}", self.pattern(1), self.pattern(1));
            let bound = self.pick(&["minLength", "maxLength"]);
            json!({"type": "string", "pattern": pattern, bound: self.below(4)})
        };
        (schema(), schema())
    }

    fn pattern(&mut self, levels: usize) -> String {
        let (choice, inner) =
            (self.below(if levels == 0 { 2 } else { 7 }), levels.saturating_sub(1));
        match choice {
            0 => self.pick(&["", "^", "$", r"\b", "(?<!a)", "(?<=b)"]).into(),
            1 => self.letter(),
            2 | 3 => self.pattern(inner) + &self.pattern(inner),
            4 => format!("(?:{}|{})", self.pattern(inner), self.pattern(inner)),
            5 => format!("({}{}){}", self.pattern(inner), self.pick(&LETTERS), self.pick(&REPEATS)),
            _ => format!("(?{}{})", self.pick(&["=", "!"]), self.pattern(inner)),
        }
    }

    fn letter(&mut self) -> String {
        [self.pick(&LETTERS), self.pick(&REPEATS)].concat()
    }

    pub(crate) fn value(&mut self, levels: usize) -> Value {
        match self.below(if levels == 0 { 4 } else { 8 }) {
            0 | 1 => self.number(&NUMBERS),
            2 => self.pick(&TEXTS).into(),
            3 => [json!(null), json!(true), json!(false)][self.below(3)].clone(),
            4 | 5 => (0..self.below(4)).map(|_| self.value(levels - 1)).collect(),
            _ => (0..self.below(4)).map(|_| (self.pick(&NAMES), self.value(levels - 1))).collect(),
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.bytes.next().copied().unwrap_or(0)) % bound
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn number(&mut self, options: &[&'static str]) -> Value {
        self.pick(options).parse().unwrap()
    }

    fn names(&mut self, options: &[&'static str]) -> Value {
        let mut names = vec![self.pick(options), self.pick(options)];
        names.dedup();
        names.truncate(1 + self.below(2));
        names.into()
    }

    fn document(&mut self, theme: usize) -> Value {
        self.draft = DRAFTS[self.below(10).saturating_sub(5)];
        let place = Place { levels: 3, theme, is_guarded: false };
        let mut root = self.keywords(place);
        let shared = self.keywords(Place { levels: 2, ..place });
        root.insert("definitions".into(), json!({"shared": shared}));
        root.insert("$schema".into(), self.draft.into());
        root.into()
    }

    fn schema(&mut self, place: Place) -> Value {
        if self.draft != DRAFTS[4] && self.below(10) == 9 {
            return (self.below(3) == 0).into();
        }
        self.keywords(Place { levels: place.levels.saturating_sub(1), ..place }).into()
    }

    fn member(&mut self, place: Place) -> Value {
        let theme = [place.theme, 2, 3, 2, 0, 1][self.below(6)];
        self.schema(Place { theme, is_guarded: true, ..place })
    }

    fn keywords(&mut self, place: Place) -> Map<String, Value> {
        let mut schema = Map::new();
        for _ in 0..=self.below(place.levels + 1) {
            self.add_keyword(&mut schema, place);
        }
        schema
    }

    fn add_keyword(&mut self, schema: &mut Map<String, Value>, place: Place) {
        let keyword = match (place.levels, self.below(2)) {
            (0, _) if place.is_guarded && self.below(6) == 5 => "$ref",
            (0, _) => {
                self.pick(&["type", "type", "enum", "minimum", "required", "maxItems", "pattern"])
            }
            (_, 0) => self.pick(&GENERAL),
            _ => self.pick(THEMES[place.theme]),
        };
        let Some(value) = self.keyword_value(keyword, place) else { return };
        match keyword {
            "if" => schema.extend(["then", "else"].map(|arm| (arm.into(), self.schema(place)))),
            "minContains" | "maxContains" => {
                _ = schema.insert("contains".into(), self.member(place))
            }
            "exclusiveMinimum" | "exclusiveMaximum" if self.draft == DRAFTS[4] => {
                schema.insert(keyword["exclusive".len()..].to_lowercase(), value);
                schema.insert(keyword.into(), true.into());
                return;
            }
            _ => {}
        }
        schema.insert(keyword.into(), value);
    }

    fn keyword_value(&mut self, keyword: &str, place: Place) -> Option<Value> {
        let (is_latest, is_old) = (self.draft == DRAFTS[0], DRAFTS[2..].contains(&self.draft));
        let few = 1 + self.below(3);
        Some(match keyword {
            "$ref" if place.is_guarded => self.pick(&["#", "#/definitions/shared"]).into(),
            "$ref" => return None,
            // The validator that judges these schemas gives the two a meaning in every draft.
            "dependencies" if !is_old => return None,
            "additionalItems" if is_latest => return None,
            "type" => self.names(&TYPES),
            "enum" => {
                let mut values = vec![self.value(1), self.value(0)];
                values.dedup();
                values.into()
            }
            "const" => self.value(2),
            "required" => self.names(&NAMES),
            "pattern" => self.pick(&PATTERNS).into(),
            "uniqueItems" => true.into(),
            "multipleOf" => self.number(&DIVISORS),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                self.number(&NUMBERS)
            }
            _ if keyword.starts_with("min") || keyword.starts_with("max") => self.below(4).into(),
            "not" | "if" => self.schema(place),
            "anyOf" | "oneOf" | "allOf" => (0..few.max(2)).map(|_| self.schema(place)).collect(),
            "items" if is_latest || few == 1 => self.member(place),
            "items" | "prefixItems" => (0..few.min(2)).map(|_| self.member(place)).collect(),
            "properties" => (0..few).map(|_| (self.pick(&NAMES), self.member(place))).collect(),
            "patternProperties" => {
                (0..few).map(|_| (self.pick(&PATTERNS), self.member(place))).collect()
            }
            "propertyNames" => self.schema(Place { theme: 3, ..place }),
            "dependencies" if few == 1 => json!({self.pick(&NAMES): self.names(&NAMES)}),
            "dependentRequired" => json!({self.pick(&NAMES): self.names(&NAMES)}),
            "dependencies" | "dependentSchemas" => json!({self.pick(&NAMES): self.schema(place)}),
            _ if self.below(3) == 0 && self.draft != DRAFTS[4] => false.into(),
            _ => self.member(place),
        })
    }

    /// Adds, replaces or removes a keyword in some subschema.
    fn edit(&mut self, schema: &mut Value, place: Place) {
        let Value::Object(keywords) = schema else { return };
        let editable: Vec<String> = keywords.keys().filter(|k| *k != "$schema").cloned().collect();
        let Some(keyword) = editable.get(self.below(editable.len() + 1)) else {
            return self.add_keyword(keywords, place);
        };
        let child = self.below(3);
        let inner = match (keyword.as_str(), &mut keywords[keyword]) {
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(list)) => {
                list.get_mut(child)
            }
            ("properties" | "patternProperties" | "definitions", Value::Object(map)) => {
                map.values_mut().nth(child)
            }
            ("not" | "if" | "then" | "items" | "contains" | "additionalProperties", one) => {
                Some(one)
            }
            _ => None,
        };
        match inner {
            Some(inner) => self.edit(inner, place),
            None if ["definitions", "minimum", "maximum"].contains(&keyword.as_str()) => {
                self.add_keyword(keywords, place);
            }
            None => _ = keywords.remove(keyword),
        }
    }
}
