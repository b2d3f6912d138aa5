//! What one branch of the search has assumed about the value, with a way back.

use rustc_hash::FxHashMap;

use crate::schema::instance::{Kind, Name};
use crate::schema::term::{Node, Term};

/// What is assumed about one property.
#[derive(Default)]
pub(super) struct Member {
    /// Terms that its value is in, if it is present.
    pub values: Vec<Term>,
    requirements: usize,
}

impl Member {
    pub(super) fn is_required(&self) -> bool {
        self.requirements > 0
    }
}

enum Change {
    Implied(Term),
    Assumed { term: Term, was_implied: bool },
    Atom,
    Rule,
    Choice,
    Examined,
    Member { name: Name, is_required: bool },
}

/// A state of [`Facts`] to go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize);

#[derive(Default)]
pub(super) struct Facts {
    kind: Option<Kind>,
    /// The terms known to hold. `false` marks one that only follows, and was not taken apart.
    known: FxHashMap<Term, bool>,
    atoms: Vec<Term>,
    /// The atoms that constrain the values of properties by a set of names.
    rules: Vec<Term>,
    /// The terms that may need a choice between alternatives.
    choices: Vec<Term>,
    examined: usize,
    members: FxHashMap<Name, Member>,
    changes: Vec<Change>,
}

impl Facts {
    pub(super) fn restart(&mut self, kind: Kind) {
        self.rewind(Mark::default());
        self.kind = Some(kind);
    }

    pub(super) fn kind(&self) -> Kind {
        self.kind.expect("facts are started before they are used")
    }

    pub(super) fn atoms(&self) -> &[Term] {
        &self.atoms
    }

    pub(super) fn rules(&self) -> &[Term] {
        &self.rules
    }

    pub(super) fn choices(&self) -> &[Term] {
        &self.choices
    }

    pub(super) fn member(&self, name: &str) -> Option<&Member> {
        self.members.get(name)
    }

    pub(super) fn knows(&self, term: Term) -> bool {
        self.known.contains_key(&term)
    }

    pub(super) fn has_assumed(&self, term: Term) -> bool {
        self.known.get(&term) == Some(&true)
    }

    pub(super) fn imply(&mut self, term: Term) {
        if !self.knows(term) {
            self.known.insert(term, false);
            self.changes.push(Change::Implied(term));
        }
    }

    pub(super) fn assume(&mut self, term: Term) {
        let was_implied = self.known.insert(term, true).is_some();
        self.changes.push(Change::Assumed { term, was_implied });
    }

    pub(super) fn add_choice(&mut self, term: Term) {
        self.choices.push(term);
        self.changes.push(Change::Choice);
    }

    /// The next choice that has not been looked at since it was added.
    pub(super) fn next_unexamined(&mut self) -> Option<Term> {
        let choice = *self.choices.get(self.examined)?;
        self.examined += 1;
        self.changes.push(Change::Examined);
        Some(choice)
    }

    pub(super) fn add_atom(&mut self, atom: Term, node: &Node) {
        self.atoms.push(atom);
        self.changes.push(Change::Atom);
        if let Some((name, value, is_required)) = about_member(atom, node) {
            let member = self.members.entry(name.clone()).or_default();
            member.values.push(value);
            member.requirements += usize::from(is_required);
            self.changes.push(Change::Member { name: name.clone(), is_required });
        } else if atom.is_positive() && matches!(node, Node::Properties { .. }) {
            self.rules.push(atom);
            self.changes.push(Change::Rule);
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.changes.len())
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        for change in self.changes.drain(mark.0..).rev() {
            match change {
                Change::Assumed { term, was_implied: true } => _ = self.known.insert(term, false),
                Change::Assumed { term, .. } | Change::Implied(term) => {
                    _ = self.known.remove(&term)
                }
                Change::Atom => _ = self.atoms.pop(),
                Change::Rule => _ = self.rules.pop(),
                Change::Choice => _ = self.choices.pop(),
                Change::Examined => self.examined -= 1,
                Change::Member { name, is_required } => {
                    let member = self.members.entry(name).or_default();
                    member.values.pop();
                    member.requirements -= usize::from(is_required);
                }
            }
        }
    }
}

/// For an atom about one property: its name, a term for its value, and whether it must be there.
pub(super) fn about_member(atom: Term, node: &Node) -> Option<(&Name, Term, bool)> {
    let positive = atom.is_positive();
    match node {
        Node::Required(name) => Some((name, Term::ANY.signed(positive), positive)),
        Node::Property(name, value) => Some((name, value.signed(positive), !positive)),
        _ => None,
    }
}
