//! Has the independent validator confirm a witness, and picks the refusal that tells its reason.

use rustc_hash::FxHashMap;
use serde_json::{Deserializer, Value};

use crate::classify::wording::{code, field_at, pointer_to};
use crate::schema::{Reading, Refusal, Validator};

pub(super) struct Referee {
    /// The accepting and the refusing schema; `None` when the validator cannot take one of them.
    validators: Option<(Validator, Validator)>,
    /// One value is often the witness of many findings, as when parameters become required.
    last: Option<Refused>,
}

pub(super) struct Ruling {
    pub(super) error: String,
    pub(super) refused_field: String,
}

impl Referee {
    pub(super) fn new(accepting: &Value, refusing: &Value) -> Self {
        let validator = |schema| Validator::new(schema, Reading::Tool).ok();
        Self { validators: validator(accepting).zip(validator(refusing)), last: None }
    }

    /// Why `value` is refused at `pointer`, or for its `member` there. `None` when it is no witness.
    pub(super) fn rule(
        &mut self,
        value: &Value,
        pointer: &str,
        member: Option<&str>,
    ) -> Option<Ruling> {
        if self.last.as_ref().is_none_or(|last| last.value != *value) {
            let (accepting, refusing) = self.validators.as_ref()?;
            if !accepting.accepts(value)? || refusing.accepts(value)? {
                return None;
            }
            self.last = Some(Refused::new(value.clone(), refusing.refusals(value)));
        }
        let refusal = self.last.as_ref()?.closest_to(pointer, member);
        let refused_field =
            refusal.map(|it| field_at(value, &it.instance_pointer, |_| true)).unwrap_or_default();
        let message = refusal.map_or("the schema refuses it", |it| &it.message);
        let error = match refused_field.as_str() {
            "" => message.to_owned(),
            field => format!("{}: {message}", code(field)),
        };
        Some(Ruling { error, refused_field })
    }
}

struct Refused {
    value: Value,
    refusals: Vec<Refusal>,
    /// The first refusal about each pointer, which may name a member that is missing.
    by_subject: FxHashMap<String, usize>,
}

impl Refused {
    fn new(value: Value, refusals: Vec<Refusal>) -> Self {
        let subjects =
            refusals.iter().enumerate().rev().map(|(index, it)| (subject(&value, it), index));
        Self { by_subject: subjects.collect(), value, refusals }
    }

    fn closest_to(&self, pointer: &str, member: Option<&str>) -> Option<&Refusal> {
        let wanted = member.map_or(pointer.to_owned(), |name| pointer_to(pointer, name));
        let shared_steps = |refusal: &&Refusal| {
            let steps = refusal.instance_pointer.split('/').zip(wanted.split('/'));
            steps.take_while(|(a, b)| a == b).count()
        };
        // A missing member has a finding of its own, so any other reason comes first.
        let closeness = |it: &&Refusal| (shared_steps(it), it.keyword != "required");
        let exact = self.by_subject.get(&wanted).map(|index| &self.refusals[*index]);
        exact.or_else(|| self.refusals.iter().rev().max_by_key(closeness))
    }
}

/// An object's refusal that starts with a quoted name is about that member: `"city" is required`.
fn subject(value: &Value, refusal: &Refusal) -> String {
    let at = &refusal.instance_pointer;
    match Deserializer::from_str(&refusal.message).into_iter::<String>().next() {
        Some(Ok(name)) if value.pointer(at).is_some_and(Value::is_object) => pointer_to(at, &name),
        _ => at.clone(),
    }
}
