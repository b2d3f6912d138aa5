//! Values that differ a little from a given one, and so are likely to fit where it does.

use crate::schema::decimal::Decimal;
use crate::schema::instance::{Instance, Name};

pub(super) fn neighbours(value: &Instance) -> Vec<Instance> {
    match value {
        Instance::Number(number) => [1, -1, 2, 5, 10]
            .map(|step| Instance::Number(number.plus(&Decimal::new(step, 0)).into()))
            .into(),
        Instance::String(text) => next_names(text).into_iter().map(Instance::String).collect(),
        Instance::Array(items) => {
            let Some((last, rest)) = items.split_last() else { return Vec::new() };
            let with = |item| Instance::Array(rest.iter().cloned().chain([item]).collect());
            neighbours(last).into_iter().map(with).collect()
        }
        Instance::Object(members) => {
            let changed = members.iter().take(4).flat_map(|(name, member)| {
                neighbours(member).into_iter().take(1).map(|next| {
                    let mut members = (**members).clone();
                    members.insert(name.clone(), next);
                    Instance::Object(members.into())
                })
            });
            changed.collect()
        }
        Instance::Null | Instance::Boolean(_) => Vec::new(),
    }
}

/// Ways to count on from `text` as an odometer does, for alphabets that may end at any letter.
pub(super) fn next_names(text: &str) -> Vec<Name> {
    const MAX_CARRIES: usize = 8;
    let letters: Vec<char> = text.chars().collect();
    let after = |letter: char| char::from_u32(u32::from(letter) + 1);
    let lowest = |letter: &char| match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => '0',
        other => *other,
    };
    let turned = |index: usize, next: char| -> String {
        let reset = letters[index + 1..].iter().map(lowest);
        letters[..index].iter().copied().chain([next]).chain(reset).collect()
    };
    let wheels = (0..letters.len()).rev().take(MAX_CARRIES);
    let mut names: Vec<String> = wheels
        .filter_map(|index| {
            Some(turned(index, after(letters[index]).filter(char::is_ascii_alphanumeric)?))
        })
        .collect();
    let added = letters.last().map_or('a', lowest);
    names.push(letters.iter().map(lowest).chain([added]).collect());
    names.push(format!("{text}{added}"));
    names.extend(letters.last().and_then(|&last| Some(turned(letters.len() - 1, after(last)?))));
    names.into_iter().map(Name::from).collect()
}
