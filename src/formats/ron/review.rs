//! Converts bot identities and review data to and from the save schema.

use super::schema;
use crate::plane::Point;
use crate::record::{BuiltInBot, MistakeAnnotation, MistakeConsequence, MistakeExplanation, PositionEvaluation};
use crate::rules::Move;

impl From<BuiltInBot> for schema::Bot {
    fn from(bot: BuiltInBot) -> Self {
        match bot {
            BuiltInBot::Random => schema::Bot::Random,
            BuiltInBot::Level { level, strength: step } => schema::Bot::Bot { level, step },
        }
    }
}

impl From<schema::Bot> for BuiltInBot {
    fn from(bot: schema::Bot) -> Self {
        match bot {
            schema::Bot::Random => BuiltInBot::Random,
            schema::Bot::Bot { level, step } => BuiltInBot::Level { level, strength: step },
        }
    }
}

impl From<PositionEvaluation> for schema::Evaluation {
    fn from(
        PositionEvaluation { lead, win_rate: chance, visit_count: visits, best_move: best }: PositionEvaluation,
    ) -> Self {
        Self { lead, chance, visits, best: best.map(Into::into) }
    }
}

impl From<schema::Evaluation> for PositionEvaluation {
    fn from(schema::Evaluation { lead, chance, visits, best }: schema::Evaluation) -> Self {
        Self { lead, win_rate: chance, visit_count: visits, best_move: best.map(Into::into) }
    }
}

impl From<&MistakeAnnotation> for schema::Finding {
    fn from(finding: &MistakeAnnotation) -> Self {
        let reason = finding.explanation.map(|MistakeExplanation { consequence, position, stone_count: stones }| {
            let subject = match consequence {
                MistakeConsequence::LeftDead => schema::Consequence::LeftDead,
                MistakeConsequence::LetLive => schema::Consequence::LetLive,
                MistakeConsequence::LeftInAtari => schema::Consequence::LeftInAtari,
                MistakeConsequence::MissedCapture => schema::Consequence::MissedCapture,
                MistakeConsequence::AllowedCut => schema::Consequence::AllowedCut,
                MistakeConsequence::MissedCut => schema::Consequence::MissedCut,
            };
            schema::Why { what: subject, at: (position.x, position.y), stones }
        });
        Self {
            loss: finding.loss,
            better: finding.better_line.iter().map(|&played_move| played_move.into()).collect(),
            why: reason,
        }
    }
}

impl From<schema::Finding> for MistakeAnnotation {
    fn from(finding: schema::Finding) -> Self {
        let explanation = finding.why.map(|schema::Why { what: subject, at: (x, y), stones }| {
            let consequence = match subject {
                schema::Consequence::LeftDead => MistakeConsequence::LeftDead,
                schema::Consequence::LetLive => MistakeConsequence::LetLive,
                schema::Consequence::LeftInAtari => MistakeConsequence::LeftInAtari,
                schema::Consequence::MissedCapture => MistakeConsequence::MissedCapture,
                schema::Consequence::AllowedCut => MistakeConsequence::AllowedCut,
                schema::Consequence::MissedCut => MistakeConsequence::MissedCut,
            };
            MistakeExplanation { consequence, position: Point::new(x, y), stone_count: stones }
        });
        Self { loss: finding.loss, better_line: finding.better.into_iter().map(Into::into).collect(), explanation }
    }
}

impl From<Move> for schema::Move {
    fn from(played_move: Move) -> Self {
        match played_move {
            Move::Place(position) => schema::Move::At(position.x, position.y),
            Move::Pass => schema::Move::Pass,
        }
    }
}

impl From<schema::Move> for Move {
    fn from(played_move: schema::Move) -> Self {
        match played_move {
            schema::Move::At(x, y) => Move::Place(Point::new(x, y)),
            schema::Move::Pass => Move::Pass,
        }
    }
}
