//! Parses an SGF game's header: the game type, board size, rules, komi, handicap and players.

use super::rules::{self, CHINESE_NAMES, GO, GOMOKU, OTHELLO, RENJU_NAMES, has_word_prefix};
use super::syntax::{PropertyValue, SgfTree};
use super::{APPLICATION, komi, private, values};
use crate::formats::error::ReadErrorKind;
use crate::formats::ron::{self, schema};
use crate::formats::warning::ImportWarning;
use crate::record::{BuiltInBot, GameSettings};
use crate::rules::{Colour, GomokuRules, PerColour, Rules};

/// The properties that describe the file and not the game. The exporter regenerates them.
pub const FILE_PROPERTIES: [&str; 5] = ["GM", "FF", "CA", "AP", "SZ"];

pub struct SgfHeader {
    pub settings: GameSettings,
    pub names: PerColour<String>,
    pub bots: PerColour<Option<BuiltInBot>>,
    pub allows_suicide: bool,
    pub is_native: bool,
    pub is_from_fox: bool,
    /// Lists which of `RU` and `KM` the imported file omitted, so that the exporter omits them too.
    pub unstated: Vec<&'static str>,
    /// The number of nodes that the header spans. Some programs write it in the second node.
    node_count: usize,
    /// The properties that the header represents completely, which are therefore not retained.
    consumed_properties: Vec<&'static str>,
    pub warnings: Vec<ImportWarning>,
}

/// The leading nodes that can contain header properties.
#[derive(Clone, Copy)]
struct RootNodes<'a> {
    tree: &'a SgfTree<'a>,
    node_count: usize,
    /// A later node of the main line with game information. Games that are merged into one tree each have one.
    info_node: Option<usize>,
}

/// The properties that are read from [`RootNodes::info_node`] if the root lacks them.
const GAME_INFO_PROPERTIES: [&str; 4] = ["KM", "RU", "PB", "PW"];

impl<'a> RootNodes<'a> {
    fn new(tree: &'a SgfTree<'a>) -> Self {
        let is_only_child = |&node: &usize| {
            node == 0 || (tree.nodes[node - 1].child_count == 1 && !tree.get_values(node - 1).iter().any(is_move))
        };
        let root = Self {
            tree,
            node_count: tree.iter_line_from(0).take(3).take_while(is_only_child).count(),
            info_node: None,
        };
        if root.is_written_by(&[APPLICATION]) {
            return root;
        }
        let has_info =
            |&node: &usize| tree.get_values(node).iter().any(|value| GAME_INFO_PROPERTIES.contains(&&*value.name));
        Self { info_node: tree.iter_line_from(0).skip(root.node_count).find(has_info), ..root }
    }

    fn list_values(self, name: &'static str) -> impl Iterator<Item = &'a str> {
        let is_in_root =
            (0..self.node_count).flat_map(|node| self.tree.get_values(node)).any(|value| value.name == name);
        let info_node = self.info_node.filter(|_| !is_in_root && GAME_INFO_PROPERTIES.contains(&name));
        let values = (0..self.node_count).chain(info_node).flat_map(move |node| self.tree.get_values(node));
        values.filter(move |value| value.name == name).map(|value| value.raw)
    }

    /// Returns the first non-empty value of `name`, without line breaks, which email can insert even inside a number.
    fn get_first_value(self, name: &'static str) -> Option<String> {
        self.list_values(name).map(values::remove_line_breaks).find(|value| !value.is_empty())
    }

    fn is_written_by(self, programs: &[&str]) -> bool {
        self.list_values("AP").any(|raw| has_word_prefix(raw, programs))
    }

    /// Returns whether this is Renju labelled as Go or Nine Men's Morris, as some Renju programs write it on 15 x 15.
    fn is_mislabelled_renju(self) -> bool {
        let moves =
            self.tree.iter_line_from(0).flat_map(|node| self.tree.get_values(node)).filter(|value| is_move(value));
        let opening: Vec<_> = moves.take(2).map(|value| value.raw).collect();
        let is_beside_centre = |raw: &str| raw.len() == 2 && raw.bytes().all(|letter| (b'g'..=b'i').contains(&letter));
        let has_no_komi =
            self.get_first_value("KM").is_none_or(|source_text| komi::parse_komi(&source_text) == Some(0.0));
        let is_named = self.is_written_by(RENJU_NAMES)
            || self.get_first_value("RU").is_some_and(|name| has_word_prefix(&name, RENJU_NAMES));
        let has_renju_opening = matches!(opening[..], ["hh", second] if is_beside_centre(second));
        match (self.get_first_value("GM").as_deref(), self.get_first_value("SZ").as_deref()) {
            (Some("5"), size) => size == Some("15") || is_named,
            (None | Some("1"), Some("15")) if !self.is_written_by(&[APPLICATION]) => {
                is_named || (has_renju_opening && has_no_komi && self.get_first_value("RU").is_none())
            }
            _ => false,
        }
    }
}

impl SgfHeader {
    pub fn from_tree(tree: &SgfTree<'_>) -> Result<Self, ReadErrorKind> {
        let root = RootNodes::new(tree);
        let rule_name = root.get_first_value("RU").unwrap_or_default();
        let event = root.get_first_value("EV").unwrap_or_default();
        let (game, (rules, warning)) = if root.is_mislabelled_renju() {
            let source_text = format!("GM[{}]", root.get_first_value("GM").unwrap_or_default());
            (
                GOMOKU,
                (
                    Rules::Gomoku(GomokuRules::Renju),
                    Some(ImportWarning::from_reinterpretation("game", &source_text, "Renju")),
                ),
            )
        } else {
            let game = rules::parse_game_number(root.get_first_value("GM").as_deref(), &event)?;
            (game, rules::find_nearest_rules(game, &rule_name))
        };
        let size = root.get_first_value("SZ").map_or(Ok(get_default_size(game, &event)), |raw| parse_size(&raw))?;
        let settings = GameSettings { size, komi: 0.0, ..GameSettings::new(rules) };
        settings.validate().map_err(ReadErrorKind::from_invalid_settings)?;
        let name = |property| {
            let source_text = root.list_values(property).find(|raw| !raw.is_empty());
            values::unescape_text(source_text.unwrap_or_default()).map(|name| name.replace('\n', " "))
        };
        // Old Fox files name GNU Go in `AP`, but have Fox's two overtime properties.
        let has_fox_overtime = root.get_first_value("TC").is_some() && root.get_first_value("TT").is_some();
        let mut header = Self {
            settings,
            names: PerColour { black: name("PB")?, white: name("PW")? },
            bots: PerColour::default(),
            allows_suicide: rules::allows_suicide(&rule_name),
            is_native: root.list_values("AP").any(|raw| raw.split(':').next() == Some(APPLICATION)),
            is_from_fox: root.is_written_by(&["foxwq"]) || has_fox_overtime,
            unstated: Vec::from_iter((game != OTHELLO && root.list_values("RU").next().is_none()).then_some("RU")),
            node_count: root.node_count,
            consumed_properties: vec!["PB", "PW", private::OPTIONS],
            warnings: Vec::from_iter(warning),
        };
        header
            .consumed_properties
            .extend((rule_name == rules::get_rules_name(rules).unwrap_or_default()).then_some("RU"));
        if rules.get_description().is_go {
            header.parse_komi(root.get_first_value("KM"), &rule_name);
            header.parse_handicap(root.get_first_value("HA"));
        }
        for (colour, name) in Colour::BOTH.into_iter().zip(private::BOTS) {
            if let Some(bot) = root.get_first_value(name).and_then(|text| ron::parse_value::<schema::Bot>(&text)) {
                header.bots[colour] = Some(bot.into());
                header.consumed_properties.push(name);
            }
        }
        let main = root.get_first_value("TM");
        let overtime = root.get_first_value("OT");
        private::parse_options(
            root.list_values(private::OPTIONS),
            main.as_deref(),
            overtime.as_deref(),
            &mut header.settings,
        );
        header.consumed_properties.extend(header.settings.clock.iter().flat_map(|_| ["TM", "OT"]));
        for name in ["SZ", "PB", "PW", "KM", "HA", "RU"]
            .into_iter()
            .filter(|name| *name == "SZ" || header.consumed_properties.contains(name))
        {
            let first = root.get_first_value(name);
            let differs = root
                .list_values(name)
                .map(values::remove_line_breaks)
                .any(|other| !other.is_empty() && Some(other) != first);
            header.warnings.extend(differs.then_some(ImportWarning::DuplicateProperty(name)));
        }
        Ok(header)
    }

    /// Returns whether the header has consumed the property `name` of `node`.
    pub fn has_consumed(&self, node: usize, name: &str) -> bool {
        FILE_PROPERTIES.contains(&name) || (self.contains_node(node) && self.consumed_properties.contains(&name))
    }

    pub fn contains_node(&self, node: usize) -> bool {
        node < self.node_count
    }

    fn parse_komi(&mut self, source_text: Option<String>, rule_name: &str) {
        self.consumed_properties.push("KM");
        let Some(source_text) = source_text else { return self.unstated.push("KM") };
        let in_points =
            |komi| komi::convert_to_points(komi, has_word_prefix(rule_name, CHINESE_NAMES), self.is_from_fox);
        let komi = if self.is_native { source_text.parse().ok() } else { None };
        match komi
            .or_else(|| komi::parse_komi(&source_text).map(in_points))
            .filter(|komi| komi.abs() <= GameSettings::MAX_KOMI)
        {
            Some(komi) => {
                self.settings.komi = komi;
                let is_plain = source_text.replace(',', ".").parse() == Ok(komi);
                self.warnings
                    .extend((!is_plain).then(|| ImportWarning::from_reinterpretation("komi", &source_text, komi)));
            }
            None => self.warnings.push(ImportWarning::from_invalid_value("komi", &source_text)),
        }
    }

    fn parse_handicap(&mut self, source_text: Option<String>) {
        self.consumed_properties.push("HA");
        let Some(source_text) = source_text else { return };
        match values::parse_number(&source_text)
            .filter(|stone_count| (0.0..self.settings.size.pow(2) as f64).contains(stone_count))
        {
            Some(stone_count) => self.settings.handicap = stone_count as usize,
            None => self.warnings.push(ImportWarning::from_invalid_value("handicap", &source_text)),
        }
    }
}

/// Renames the root properties of the Nihon Ki-in and Cyberoro dialects. Two of those names have a standard meaning in
/// a node with a move.
pub fn translate_dialect(tree: &mut SgfTree<'_>) {
    let root = tree.get_values_mut(0);
    let is_set = |value: &PropertyValue<'_>, name| value.name == name && !value.raw.trim().is_empty();
    for (dialect_name, standard_name) in [("TE", "EV"), ("RD", "DT"), ("HD", "HA"), ("KO", "KM")] {
        let is_tesuji = |value: &PropertyValue<'_>| dialect_name == "TE" && ["1", "2"].contains(&value.raw);
        if !root.iter().any(|value| is_set(value, standard_name) || is_move(value)) {
            let dialect_values = root.iter_mut().filter(|value| is_set(value, dialect_name) && !is_tesuji(value));
            for value in dialect_values {
                value.name = standard_name.into();
            }
        }
    }
}

pub fn is_move(value: &PropertyValue<'_>) -> bool {
    value.name == "B" || value.name == "W"
}

/// Returns the board size for a file without `SZ`. Little Golem's event names start with it, as in `go13.ch.1`.
fn get_default_size(game: u8, event: &str) -> usize {
    match (game, event.split_once('.')) {
        (OTHELLO, _) => 8,
        (GO, Some(("go9", _))) => 9,
        (GO, Some(("go13", _))) => 13,
        (GO, _) => 19,
        _ => 15,
    }
}

fn parse_size(raw: &str) -> Result<usize, ReadErrorKind> {
    let (width, height) = raw.split_once([':', 'x', 'X']).unwrap_or((raw, raw));
    match (width.trim().parse::<usize>(), height.trim().parse::<usize>()) {
        (Ok(width), Ok(height)) if width == height => Ok(width),
        (Ok(width), Ok(height)) => {
            Err(ReadErrorKind::UnsupportedFeature(format!("the board size {width}:{height} is not square")))
        }
        _ => Err(ReadErrorKind::from_invalid_size(raw)),
    }
}
