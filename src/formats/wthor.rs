//! Reads WTHOR databases of Othello games: a 16-byte header, then 68 bytes per game, in little-endian order.

use super::SiblingFileReader;
use super::collection::Collection;
use super::encoding::{Encoding, decode_text};
use super::error::{ReadError, ReadErrorKind};
use super::move_list::{GameHeader, ListedMove, create_move_from_top};
use super::warning::ImportWarning;
use crate::record::format_lead;
use crate::rules::{Colour, Rules};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;

/// Returns whether `bytes` starts with a WTHOR creation date: century, year, month and day.
pub fn is_database(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER_BYTES && matches!(bytes, [19..=21, 0..=99, 1..=12, 1..=31, ..])
}

pub fn read_collection(
    bytes: &[u8],
    read_sibling_file: Option<SiblingFileReader<'_>>,
) -> Result<Collection, ReadError> {
    let (header, body) = bytes.split_at(HEADER_BYTES);
    let declared_count = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
    match (declared_count, read_u16(header, 8), header[12], header[13]) {
        (0, 1.., ..) => return Err(ReadErrorKind::WthorNames.into()),
        (_, _, 0 | 8, 1) => return Err(ReadErrorKind::UnsupportedFormat("a WTHOR base of solitaires").into()),
        (_, _, 0 | 8, _) => {}
        (_, _, size, _) => {
            return Err(ReadErrorKind::UnsupportedFeature(format!(
                "the Othello board size {size} is not supported, only 8"
            ))
            .into());
        }
    }
    let load_name_table =
        |file, width| NameTable { bytes: read_sibling_file.and_then(|read| read(file)).unwrap_or_default(), width };
    let players = load_name_table("WTHOR.JOU", 20);
    let events = load_name_table("WTHOR.TRN", 26);
    let mut games = Collection::default();
    for game in body.as_chunks::<GAME_BYTES>().0 {
        let mut game_header = GameHeader::new(Rules::Othello, 8);
        game_header.set_property("EV", &events.get_name(read_u16(game, 0)));
        game_header.set_player(Colour::Black, &players.get_name(read_u16(game, 2)), "");
        game_header.set_player(Colour::White, &players.get_name(read_u16(game, 4)), "");
        game_header.set_property("DT", &read_u16(header, 10).to_string());
        game_header.set_property("RE", &format_lead(2.0 * f64::from(game[6]) - 64.0));
        let squares = &game[8..];
        let squares = &squares[..squares.iter().rposition(|&square| square != 0).map_or(0, |last| last + 1)];
        let source_text: Vec<_> = squares.iter().map(u8::to_string).collect();
        let moves = squares.iter().zip(&source_text).map(|(&square, source_text)| {
            let index = |digit: u8| usize::from(digit).checked_sub(1);
            let played_move =
                index(square % 10).zip(index(square / 10)).and_then(|(x, y)| create_move_from_top(x, y, 8));
            ListedMove { line: None, source_text, colour: None, played: played_move }
        });
        let game = game_header.build_record(moves, &mut games.budget);
        games.add_or_skip_game(game)?;
    }
    if body.len() / GAME_BYTES < declared_count || !body.len().is_multiple_of(GAME_BYTES) {
        games.add_file_warning(ImportWarning::PossiblyTruncated);
    }
    if players.bytes.is_empty() {
        games.add_file_warning(ImportWarning::Assumed {
            subject: "the players' names",
            interpretation: "put WTHOR.JOU beside it to see them".into(),
        });
    }
    games.require_game()
}

fn read_u16(bytes: &[u8], offset: usize) -> usize {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]]).into()
}

/// A WTHOR name file: the same header, then zero-padded names of `width` bytes.
struct NameTable {
    bytes: Vec<u8>,
    width: usize,
}

impl NameTable {
    fn get_name(&self, index: usize) -> String {
        let padded = self.bytes.get(HEADER_BYTES + index * self.width..).unwrap_or_default().iter().take(self.width);
        let name: Vec<_> = padded.copied().take_while(|&byte| byte != 0).collect();
        decode_text(&name, None, Encoding::from_declaration(b"latin1")).0.into()
    }
}
