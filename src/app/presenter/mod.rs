//! Converts the application state into a scene and a status. It modifies nothing except its own scene.

mod declutter;
mod messages;
mod pointer_layer;
mod position_layer;
mod query_summary;
mod review_markers;
mod score;
mod status;
mod summary;

use std::cell::OnceCell;
use std::rc::Rc;

use declutter::DeclutteredLayer;
pub use messages::{ActionError, StatusMessage, capitalise_first, format_count};
use pointer_layer::DynamicLayerBuilder;
pub use position_layer::{build_scene_at, format_letter_label, iter_frames};
pub use query_summary::{QuerySummary, SummaryTone};
pub use score::ScoreColumn;
pub use status::{AppStatus, PlayerStatus, format_player_name};
use status::{PositionText, StatusBuilder};
pub use summary::{format_age, format_recorded_result, format_result, format_summary};

use super::actions::{ActionStates, Confirmation};
use super::documents::Documents;
use super::input::HitTest;
use super::notifications::Notifications;
use super::opponents::AdaptiveStrength;
use crate::scene::Scene;

/// The application state that the presenter reads.
#[derive(Clone, Copy)]
pub struct PresenterInput<'a> {
    pub hit_test: HitTest<'a>,
    pub controls: ActionStates<'a>,
    pub confirmation: Option<Confirmation>,
    pub adaptive_strength: Option<AdaptiveStrength>,
    pub notifications: &'a Notifications,
    pub documents: &'a Documents,
}

/// Caches the scene between changes.
pub struct Presenter {
    scene: Scene,
    /// The static layer before the dynamic layer hides any of its markers.
    position_layer: Rc<DeclutteredLayer>,
    position_text: Rc<OnceCell<PositionText>>,
}

impl Presenter {
    pub fn new(scene: Scene) -> Self {
        let position_layer = Rc::new(DeclutteredLayer::new((*scene.static_layer).clone(), &scene));
        Self { scene, position_layer, position_text: Rc::default() }
    }

    pub fn build_status(&self, input: PresenterInput) -> AppStatus {
        let builder = StatusBuilder::new(input);
        builder.build_status(self.position_text.get_or_init(|| builder.build_position_text()).clone())
    }

    pub fn scene(&self) -> Scene {
        self.scene.clone()
    }

    /// Rebuilds the scene. An unchanged static layer keeps its `Arc`, so that a frontend can reuse its cached
    /// rendering.
    pub fn with_position(&self, input: PresenterInput) -> Self {
        let position_layer = DeclutteredLayer::new(position_layer::build_static_layer(input), &self.scene);
        let scene = position_layer.compose_scene(DynamicLayerBuilder::build_layer(input), &self.scene);
        Self { scene, position_layer: Rc::new(position_layer), position_text: Rc::default() }
    }

    /// Rebuilds only the dynamic layer, after a pointer movement. Returns `None` if the scene is unchanged.
    pub fn with_pointer(&self, input: PresenterInput) -> Option<Self> {
        let scene = self.position_layer.compose_scene(DynamicLayerBuilder::build_layer(input), &self.scene);
        (scene.dynamic_layer != self.scene.dynamic_layer).then(|| Self {
            scene,
            position_layer: self.position_layer.clone(),
            position_text: self.position_text.clone(),
        })
    }
}
