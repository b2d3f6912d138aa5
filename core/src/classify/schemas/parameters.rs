//! The rules for parameters that came, went, changed name, or changed between required and optional.

use super::alignment::SpotId;
use super::comparison::Comparison;
use super::evidence::Gap;
use super::members::Member;
use super::notes;
use super::sides::Side::{New, Old};
use super::sides::Sides;
use crate::classify::wording::code;
use crate::schema::Search;
use crate::{Finding, Rule};

pub(super) fn judge(comparison: &mut Comparison, id: SpotId) {
    let Some(members) = &comparison.spots[id].members else { return };
    let mut strays: Sides<Vec<Option<Member>>> =
        Sides::from_fn(|side| members.strays[side].iter().map(|it| Some(it.into())).collect());
    let requirements = Sides::from_fn(|side| members.duties_beyond(side));
    for (from, to) in members.renames() {
        if let (Some(old), Some(new)) = (strays.old[from].take(), strays.new[to].take()) {
            renamed(comparison, id, &old, &new);
            notes::compare_renamed(comparison, id, from, to);
        }
    }
    strays.old.iter().flatten().for_each(|old| removed(comparison, id, old));
    strays.new.iter().flatten().for_each(|new| added(comparison, id, new));
    for (source, rule, predicate) in [
        (Old, Rule::ParamMadeRequired, "is now required"),
        (New, Rule::ParamConstraintLoosened, "is now optional"),
    ] {
        for name in &requirements[source] {
            if let Some(gap) = comparison.absence_gap(id, source, name) {
                comparison.tell_member(id, name, rule, predicate, gap);
            }
        }
    }
}

fn renamed(comparison: &mut Comparison, id: SpotId, old: &Member, new: &Member) {
    let gap = match new.required {
        true => {
            comparison.presence_gap(id, Old, (old.name, old.values, &old.suggestions), new.name)
        }
        false => refusal(comparison, id, old),
    };
    let mut detail = match gap {
        Some(_) => format!("Calls must now send {}.", code(new.name)),
        None => {
            format!("A call that sends {} still passes, but its value is ignored.", code(old.name))
        }
    };
    let changed =
        [(old, new), (new, old)].map(|(a, b)| comparison.solver.minus(a.values, b.values));
    if changed.into_iter().any(|values| comparison.solver.find(values) != Search::Empty) {
        detail += " Its schema changed too.";
    }
    if new.required && !old.required {
        detail += " It is also required now.";
    }
    let predicate = format!("was renamed to {}", code(new.name));
    let successor = comparison.about_member(id, new.name, Rule::ParamRenamed, "");
    let finding = Finding {
        after: successor.after,
        new_pointer: successor.new_pointer,
        witness: gap.and_then(|gap| gap.witness),
        ..comparison.about_member(id, old.name, Rule::ParamRenamed, &predicate)
    };
    comparison.ledger.add(id, finding.with_detail(detail));
}

fn removed(comparison: &mut Comparison, id: SpotId, old: &Member) {
    let gap = refusal(comparison, id, old);
    let (rule, detail) = match (&gap, old.required) {
        (Some(_), _) => (Rule::ParamRemoved, "Calls that send it are refused."),
        (None, true) => (Rule::ParamRemoved, "It was required, and its value is now ignored."),
        (None, false) => {
            (Rule::ParamRemovedOptional, "Calls that send it still pass, but it may be ignored.")
        }
    };
    let predicate = match comparison.spots[id].has_in_sibling(New, old.name) {
        true => "is now in fewer variants",
        false => "was removed",
    };
    let finding = comparison.about_member(id, old.name, rule, predicate).with_detail(detail);
    comparison.ledger.add(id, Finding { witness: gap.and_then(|gap| gap.witness), ..finding });
}

/// A call that is refused because it sends a parameter that is no longer declared.
fn refusal(comparison: &mut Comparison, id: SpotId, old: &Member) -> Option<Gap> {
    let allowed = comparison.allowed_undeclared(id, New, old.name);
    let refused = comparison.solver.minus(old.values, allowed);
    comparison.presence_gap(id, Old, (old.name, refused, &old.suggestions), old.name)
}

fn added(comparison: &mut Comparison, id: SpotId, new: &Member) {
    if let Some(gap) = new.required.then(|| comparison.absence_gap(id, Old, new.name)).flatten() {
        let (rule, predicate) = (Rule::RequiredFieldAdded, "is new and required");
        return comparison.tell_member(id, new.name, rule, predicate, gap);
    }
    let spot = &comparison.spots[id];
    let in_use = spot.members.as_ref().is_some_and(|it| it.rosters.old.may_use(new.name));
    let gap = (in_use && !new.conditional).then(|| {
        let allowed = comparison.allowed_undeclared(id, Old, new.name);
        let refused = comparison.solver.minus(allowed, new.values);
        comparison.presence_gap(id, Old, (new.name, refused, &[]), new.name)
    });
    let (rule, predicate, gap) = match gap.flatten() {
        Some(gap) => (Rule::ParamConstraintTightened, "was free-form, and now has a schema", gap),
        None if new.required => (Rule::ParamAddedOptional, "is newly declared", Gap::default()),
        None if comparison.spots[id].has_in_sibling(Old, new.name) => {
            (Rule::ParamAddedOptional, "is now in more variants", Gap::default())
        }
        None => (Rule::ParamAddedOptional, "is new and optional", Gap::default()),
    };
    comparison.tell_member(id, new.name, rule, predicate, gap);
}
