//! What `init` and `discover` share: asking which servers to take, and saying what those need.

use std::collections::BTreeMap;

use crate::context::Context;
use crate::discover::Found;
use crate::error::Error;

/// Tells which variables the added servers need, even under `--quiet`: they fail without them.
pub(super) fn tell_variables(added: &[&Found], context: &Context) {
    let mut needed = BTreeMap::new();
    for found in added {
        for name in found.server.required_variables() {
            match found.secrets.get(&name) {
                Some(place) => drop(needed.insert(name, format!("for {}: {place}", found.name))),
                None if std::env::var_os(&name).is_some() => {}
                None => drop(needed.entry(name).or_insert(format!("for {}", found.name))),
            }
        }
    }
    if !needed.is_empty() {
        let lines: String = needed.iter().map(|(name, why)| format!("\n{name}  {why}")).collect();
        context.warn(&format!("the config holds no secrets, so set these variables:{lines}"));
    }
}

/// Asks which of the numbered servers to add, until the answer makes sense.
pub(super) fn choose<'a>(
    offered: &[&'a Found],
    context: &Context,
) -> Result<Vec<&'a Found>, Error> {
    if offered.is_empty() {
        return Ok(Vec::new());
    }
    loop {
        let answer = context.ask("Add which? Enter for all, or numbers, names or \"none\":")?;
        match chosen(&answer, offered) {
            Ok(chosen) => return Ok(chosen),
            Err(word) => context.warn(&format!("\"{word}\" is not one of the numbered servers")),
        }
    }
}

fn chosen<'a, 'w>(answer: &'w str, offered: &[&'a Found]) -> Result<Vec<&'a Found>, &'w str> {
    match answer.to_lowercase().as_str() {
        "" | "a" | "all" | "y" | "yes" => return Ok(offered.to_vec()),
        "n" | "no" | "none" => return Ok(Vec::new()),
        _ => {}
    }
    let mut wanted = vec![false; offered.len()];
    for word in answer.split([',', ' ']).filter(|word| !word.is_empty()) {
        let by_number = word.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let index = by_number.or_else(|| offered.iter().position(|found| found.name == word));
        *index.and_then(|index| wanted.get_mut(index)).ok_or(word)? = true;
    }
    Ok(offered.iter().zip(wanted).filter_map(|(&found, wanted)| wanted.then_some(found)).collect())
}
