//! Animates stones that are placed, captured or flipped.
//!
//! Animations are derived from the difference between two positions, so they do not depend on what caused the change.

use std::collections::HashMap;
use std::f32::consts::PI;

use crate::plane::Point;
use crate::rules::Colour;
use crate::scene::paint::StoneSprite;

const PLACEMENT_SECONDS: f32 = 0.11;
const CAPTURE_SECONDS: f32 = 0.42;
const FLIP_SECONDS: f32 = 0.34;
/// The delay of a disc's flip, in seconds per square of distance from the new disc.
const FLIP_DELAY_PER_SQUARE: f32 = 0.05;

/// The appearance of a stone in one frame of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StonePose {
    pub position: Point,
    pub colour: Colour,
    pub opacity: f32,
    pub shadow: f32,
    /// The elevation above the board, from 0 (resting) to 1 (fully lifted).
    pub height: f32,
    /// The visible fraction of the width of a flipping disc.
    pub width: f32,
}

impl From<&StoneSprite> for StonePose {
    fn from(&StoneSprite { position, colour, opacity }: &StoneSprite) -> Self {
        Self { position, colour, opacity, shadow: opacity.floor(), height: 0.0, width: 1.0 }
    }
}

type PositionKey = (u64, u64);

fn make_key(sprite: &StoneSprite) -> PositionKey {
    (sprite.position.x.to_bits(), sprite.position.y.to_bits())
}

#[derive(Clone, Copy)]
enum AnimationKind {
    Placement,
    Flip { delay: f32 },
}

#[derive(Default)]
pub struct Animations {
    kinds: HashMap<PositionKey, AnimationKind>,
    removed_stones: Vec<StoneSprite>,
    /// The time at which the last animation ends, in seconds.
    duration: f32,
}

impl Animations {
    pub fn from_diff(before: &[StoneSprite], after: &[StoneSprite]) -> Self {
        let mut unmatched: HashMap<PositionKey, &StoneSprite> =
            before.iter().map(|sprite| (make_key(sprite), sprite)).collect();
        let (mut added, mut flipped) = (Vec::new(), Vec::new());
        for sprite in after {
            match unmatched.remove(&make_key(sprite)) {
                None => added.push(sprite),
                Some(old) if old.colour != sprite.colour => flipped.push(sprite),
                Some(_) => {}
            }
        }
        let mut animations = Self { removed_stones: unmatched.into_values().copied().collect(), ..Self::default() };
        for sprite in &added {
            animations.add_animation(sprite, AnimationKind::Placement, PLACEMENT_SECONDS);
        }
        for sprite in flipped {
            let delay = if let [played_move] = added[..] {
                FLIP_DELAY_PER_SQUARE * played_move.position.distance(sprite.position) as f32
            } else {
                0.0
            };
            animations.add_animation(sprite, AnimationKind::Flip { delay }, delay + FLIP_SECONDS);
        }
        if !animations.removed_stones.is_empty() {
            animations.duration = animations.duration.max(CAPTURE_SECONDS);
        }
        animations
    }

    fn add_animation(&mut self, sprite: &StoneSprite, kind: AnimationKind, end_time: f32) {
        self.kinds.insert(make_key(sprite), kind);
        self.duration = self.duration.max(end_time);
    }

    pub fn is_finished(&self, elapsed: f32) -> bool {
        elapsed >= self.duration
    }

    /// Returns the poses of `stones` and of the removed stones, `elapsed` seconds after the position changed.
    pub fn compute_poses(&self, stones: &[StoneSprite], elapsed: f32) -> Vec<StonePose> {
        let compute_progress = |from: f32, length: f32| ((elapsed - from) / length).clamp(0.0, 1.0);
        let remaining = stones.iter().map(|sprite| match self.kinds.get(&make_key(sprite)) {
            None => StonePose::from(sprite),
            Some(AnimationKind::Placement) => {
                StonePose { height: (1.0 - compute_progress(0.0, PLACEMENT_SECONDS)).powi(2), ..sprite.into() }
            }
            Some(&AnimationKind::Flip { delay }) => compute_flip_pose(sprite, compute_progress(delay, FLIP_SECONDS)),
        });
        let capture_progress = compute_progress(0.0, CAPTURE_SECONDS);
        let captured = self.removed_stones.iter().filter(|_| capture_progress < 1.0).map(|sprite| {
            let pose = StonePose::from(sprite);
            let fade_factor = 1.0 - capture_progress * capture_progress;
            StonePose {
                height: capture_progress,
                opacity: pose.opacity * fade_factor,
                shadow: pose.shadow * fade_factor * fade_factor,
                ..pose
            }
        });
        remaining.chain(captured).collect()
    }
}

fn compute_flip_pose(sprite: &StoneSprite, progress: f32) -> StonePose {
    let (height, facing) = (PI * progress).sin_cos();
    let colour = if facing > 0.0 { sprite.colour.opponent() } else { sprite.colour };
    StonePose { colour, height: height.max(0.0), width: facing.abs().max(0.08), ..sprite.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_sprite(column: usize, colour: Colour) -> StoneSprite {
        StoneSprite { position: Point::lattice(column, 0), colour, opacity: 1.0 }
    }

    #[test]
    fn captured_stone_rises_and_fades_out() {
        let before = [make_sprite(0, Colour::White)];
        let after = [make_sprite(1, Colour::Black)];
        let animations = Animations::from_diff(&before, &after);
        let midway = animations.compute_poses(&after, CAPTURE_SECONDS / 2.0);
        assert!(midway[1].colour == Colour::White && midway[1].opacity < 1.0 && midway[1].height > 0.0);
        assert!(animations.is_finished(CAPTURE_SECONDS));
        assert_eq!(animations.compute_poses(&after, CAPTURE_SECONDS), [StonePose::from(&after[0])]);
    }

    #[test]
    fn flipping_disc_changes_colour_halfway() {
        let after = [make_sprite(0, Colour::Black)];
        let animations = Animations::from_diff(&[make_sprite(0, Colour::White)], &after);
        let colours = [0.4, 0.6].map(|progress| animations.compute_poses(&after, progress * FLIP_SECONDS)[0].colour);
        assert_eq!(colours, [Colour::White, Colour::Black]);
    }

    #[test]
    fn unchanged_position_has_no_animation() {
        let stones = [make_sprite(0, Colour::Black)];
        assert!(Animations::from_diff(&stones, &stones).is_finished(0.0));
    }
}
