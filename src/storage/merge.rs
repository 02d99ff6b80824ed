//! A three-way merge of settings, so that each of two concurrent processes writes only its own changes.

use std::collections::BTreeSet;
use std::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

/// Merges `ours` and `theirs` against `base`, all compact RON of one type. In a conflict, `ours` takes precedence.
pub(super) fn merge_settings(base: &str, ours: &str, theirs: &str) -> String {
    if ours == base {
        return theirs.into();
    }
    let merged = (theirs != base).then(|| merge_fields(base, ours, theirs).or_else(|| merge_sets(base, ours, theirs)));
    merged.flatten().unwrap_or_else(|| ours.into())
}

fn merge_fields(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let base = parse_fields(base)?;
    let ours = parse_fields(ours)?;
    let theirs = parse_fields(theirs)?;
    let find = |fields: &[(String, String)], name: &str| {
        Some(fields.iter().find(|(field_name, _)| field_name == name)?.1.clone())
    };
    let merged = ours.iter().map(|(name, value)| {
        Some(format!("{name}:{}", merge_settings(&find(&base, name)?, value, &find(&theirs, name)?)))
    });
    Some(format!("({})", merged.collect::<Option<Vec<_>>>()?.join(",")))
}

/// Merges lists without duplicates, such as the solved problems, by applying both sides' additions and removals.
fn merge_sets(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let base = parse_unique_items(base)?;
    let ours = parse_unique_items(ours)?;
    let theirs = parse_unique_items(theirs)?;
    let retained = ours.iter().filter(|item| theirs.contains(item) || !base.contains(item));
    let added = theirs.iter().filter(|item| !ours.contains(item) && !base.contains(item));
    Some(format!("[{}]", retained.chain(added).cloned().collect::<Vec<_>>().join(",")))
}

fn parse_unique_items(text: &str) -> Option<Vec<String>> {
    let items: Vec<_> =
        ron::from_str::<Vec<&RawValue>>(text).ok()?.iter().map(|raw| raw.get_ron().to_owned()).collect();
    (items.iter().collect::<BTreeSet<_>>().len() == items.len()).then_some(items)
}

/// Parses the fields of a struct. Returns `None` for an enum variant, which is merged as a single value.
fn parse_fields(text: &str) -> Option<Vec<(String, String)>> {
    let mut parser = ron::Deserializer::from_str(text).ok().filter(|_| text.starts_with('('))?;
    parser.deserialize_any(FieldsVisitor).ok()
}

struct FieldsVisitor;

#[derive(Deserialize)]
#[serde(field_identifier)]
enum FieldName {
    Any(String),
}

impl<'de> Visitor<'de> for FieldsVisitor {
    type Value = Vec<(String, String)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("named fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((FieldName::Any(name), value)) = map.next_entry::<_, &RawValue>()? {
            fields.push((name, value.get_ron().into()));
        }
        Ok(fields)
    }
}
