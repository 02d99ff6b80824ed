//! Locates one value in a save without deserializing the rest. The RON parser reports its position, and stops early,
//! only on an error, so each search ends with a deliberate error.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{create_options, schema};

/// Returns the format version, even if the text after it is not valid in this version.
pub fn find_version(text: &str) -> Option<u64> {
    let mut version = None;
    find_line(text, SeekTarget::Version(&mut version));
    version
}

pub fn find_field_line(text: &str, name: &str) -> usize {
    find_line(text, SeekTarget::Field(name))
}

pub fn find_node_line(text: &str, id: u32) -> usize {
    find_line(text, SeekTarget::Node(id))
}

fn find_line(text: &str, target: SeekTarget<'_>) -> usize {
    create_options().from_str_seed(text, target).err().map_or(1, |error| error.span.end.line)
}

/// Passes a node to the callback as soon as it is parsed, so that an error has the node's line number.
pub struct NodeCallback<F>(pub F);

impl<'de, T, F: FnOnce(schema::Node) -> Result<T, String>> DeserializeSeed<'de> for NodeCallback<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        self.0(schema::Node::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

enum SeekTarget<'a> {
    Version(&'a mut Option<u64>),
    Field(&'a str),
    Node(u32),
}

/// The name of any struct field.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum FieldName {
    Any(String),
}

impl<'de> DeserializeSeed<'de> for SeekTarget<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for SeekTarget<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved game")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let target_name = match self {
            SeekTarget::Version(_) => "version",
            SeekTarget::Field(name) => name,
            SeekTarget::Node(_) => "nodes",
        };
        while let Some(FieldName::Any(name)) = fields.next_key()? {
            if name != target_name {
                fields.next_value::<IgnoredAny>()?;
                continue;
            }
            match self {
                SeekTarget::Version(version) => *version = Some(fields.next_value()?),
                SeekTarget::Field(_) => {}
                SeekTarget::Node(_) => fields.next_value_seed(self)?,
            }
            return Err(de::Error::custom("found"));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut nodes: A) -> Result<(), A::Error> {
        if let SeekTarget::Node(id) = self {
            let abort_at_target = |node: schema::Node| if node.id == id { Err("found".into()) } else { Ok(()) };
            while nodes.next_element_seed(NodeCallback(abort_at_target))?.is_some() {}
        }
        Err(de::Error::custom("found"))
    }
}
