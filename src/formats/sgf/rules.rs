//! Converts between `Rules` and SGF's game number (`GM`) and rule name (`RU`).

use crate::formats::error::{ReadErrorKind, format_excerpt};
use crate::formats::warning::ImportWarning;
use crate::rules::{GoRules, GomokuRules, Rules};

/// The game numbers in `GM`. Pente has no number and uses Gomoku's.
pub const GO: u8 = 1;
pub const OTHELLO: u8 = 2;
pub const GOMOKU: u8 = 4;

const OTHER_GAMES: [(&str, &str); 8] = [
    ("3", "chess"),
    ("5", "Nine Men's Morris"),
    ("6", "backgammon"),
    ("7", "Chinese chess"),
    ("8", "shogi"),
    ("9", "Lines of Action"),
    ("11", "Hex"),
    ("21", "Twixt"),
];

/// Little Golem writes no `GM`, but starts the name of each event with its game.
const OTHER_EVENTS: [&str; 10] =
    ["hex", "havannah", "twixt", "connect6", "amazons", "breakthrough", "dots", "loa", "dvonn", "einstein"];

/// Lower-case word prefixes of rule set names. The first match is used.
const GO_RULES: &[(&[&str], Rules)] = &[
    (&["lineless"], Rules::Lineless),
    (&["classic"], Rules::Go(GoRules::Classic)),
    (&["japan", "jp", "korea", "territory", "日", "韩", "韓", "한국"], Rules::Go(GoRules::Japanese)),
    (&["aga", "bga", "american", "british", "french"], Rules::Go(GoRules::Aga)),
    (&["nz", "zealand", "newzealand"], Rules::Go(GoRules::NewZealand)),
    (CHINESE_NAMES, Rules::Go(GoRules::Chinese)),
];
pub const CHINESE_NAMES: &[&str] = &["chin", "cn", "area", "中", "중국"];
/// The rule sets that allow suicide. All of them use area scoring.
const SUICIDE_RULE_NAMES: &[&str] = &["nz", "zealand", "newzealand", "goe", "ing", "tromp", "应", "應"];
pub const RENJU_NAMES: &[&str] = &["renju", "zjrenju", "renlib", "rif", "連珠", "连珠"];
const ROW_RULES: &[(&[&str], Rules)] = &[
    (&["pente"], Rules::Pente),
    (RENJU_NAMES, Rules::Gomoku(GomokuRules::Renju)),
    (&["exact", "standard"], Rules::Gomoku(GomokuRules::Exact)),
    (&["free", "gomoku"], Rules::Gomoku(GomokuRules::Freestyle)),
];

pub fn parse_game_number(source_text: Option<&str>, event: &str) -> Result<u8, ReadErrorKind> {
    let reject = |game: String| {
        Err(ReadErrorKind::UnsupportedFeature(format!("the game {game} is not Go (1), Othello (2) or Gomoku (4)")))
    };
    let Some(source_text) = source_text else {
        return match event.split_once('.').map(|(game, _)| game) {
            Some(game) if OTHER_EVENTS.contains(&game) => reject(game.into()),
            Some("gomoku" | "gomokupro") => Ok(GOMOKU),
            Some("reversi" | "rv") => Ok(OTHELLO),
            _ => Ok(GO),
        };
    };
    match (source_text.parse(), OTHER_GAMES.into_iter().find(|&(number, _)| number == source_text)) {
        (Ok(game @ (GO | OTHELLO | GOMOKU)), _) => Ok(game),
        (_, Some((_, name))) => reject(format!("GM[{source_text}], {name},")),
        _ => reject(format!("GM[{}]", format_excerpt(source_text))),
    }
}

pub fn get_game_number(rules: Rules) -> u8 {
    match rules {
        Rules::Lineless | Rules::Go(_) => GO,
        Rules::Othello => OTHELLO,
        Rules::Gomoku(_) | Rules::Pente => GOMOKU,
    }
}

/// Returns the supported rules nearest to `name`, with a warning if they are not an exact match. Go defaults to
/// Japanese rules, because most records without `RU` are Japanese or Korean, where a position may repeat.
pub fn find_nearest_rules(game: u8, name: &str) -> (Rules, Option<ImportWarning>) {
    let find_by_name = |table: &[(&[&str], Rules)]| {
        table.iter().find(|(prefixes, _)| has_word_prefix(name, prefixes)).map(|&(_, rules)| (rules, true))
    };
    let (rules, is_exact) = match game {
        OTHELLO => (Rules::Othello, true),
        GOMOKU => find_by_name(ROW_RULES).unwrap_or((Rules::Gomoku(GomokuRules::Freestyle), false)),
        _ if has_word_prefix(name, &["tromp"]) => (Rules::Go(GoRules::NewZealand), false),
        _ => parse_katago_rules(name).or_else(|| find_by_name(GO_RULES)).unwrap_or_else(|| {
            let counts_area = has_word_prefix(name, SUICIDE_RULE_NAMES) || has_word_prefix(name, &["stone", "ancient"]);
            (Rules::Go(if counts_area { GoRules::Chinese } else { GoRules::Japanese }), false)
        }),
    };
    let interpretation = get_rules_name(rules).filter(|_| !is_exact && !name.trim().is_empty());
    (rules, interpretation.map(|interpretation| ImportWarning::from_reinterpretation("rule set", name, interpretation)))
}

/// Parses a KataGo rule string such as `koPOSITIONALscoreAREAtaxNONEsui0`. The flag is whether scoring matches exactly.
fn parse_katago_rules(name: &str) -> Option<(Rules, bool)> {
    let name = normalize_name(name).replace("whitehandicapbonus", "whb");
    let has = |pattern| name.contains(pattern);
    let (rules, is_exact) =
        match (has("scorearea") || has("scoringarea"), has("scoreterritory") || has("scoringterritory")) {
            (true, _) if has("whbn1") => (GoRules::Aga, !has("taxseki")),
            (true, _) if has("whbn") => (GoRules::Chinese, !has("taxseki")),
            (true, _) => (GoRules::NewZealand, !has("taxseki")),
            (_, true) if has("taxnone") => (GoRules::Classic, true),
            (_, true) => (GoRules::Japanese, true),
            _ => return None,
        };
    Some((Rules::Go(rules), is_exact && !has("taxall") && !has("button1")))
}

pub fn allows_suicide(name: &str) -> bool {
    has_word_prefix(name, SUICIDE_RULE_NAMES) || normalize_name(name).contains("sui1")
}

fn normalize_name(name: &str) -> String {
    name.chars().take(200).filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Returns the `RU` value for `rules`, or `None` for Othello.
pub fn get_rules_name(rules: Rules) -> Option<&'static str> {
    Some(match rules {
        Rules::Lineless => "Lineless",
        Rules::Go(GoRules::Classic) => "Classic",
        Rules::Go(GoRules::Japanese) => "Japanese",
        Rules::Go(GoRules::Chinese) => "Chinese",
        Rules::Go(GoRules::Aga) => "AGA",
        Rules::Go(GoRules::NewZealand) => "NZ",
        Rules::Gomoku(GomokuRules::Freestyle) => "Freestyle",
        Rules::Gomoku(GomokuRules::Exact) => "Exact",
        Rules::Gomoku(GomokuRules::Renju) => "Renju",
        Rules::Pente => "Pente",
        Rules::Othello => return None,
    })
}

/// Returns whether a word of `name` starts with one of `prefixes`: "ing" matches "Ing rules" but not "scoring".
pub fn has_word_prefix(name: &str, prefixes: &[&str]) -> bool {
    let mut words = name.split(|c: char| !c.is_alphabetic()).take(8).map(str::to_lowercase);
    words.any(|word| prefixes.iter().any(|pattern| word.starts_with(pattern)))
}
