//! The form for persistent preferences. Each change is applied immediately.

use super::{Form, FormBuilder, FormContext, FormSubmission, NumberField, TextField, TextKind};
use crate::app::{Frontend, OverlayPreset, Preferences};

pub(super) struct PreferencesForm {
    /// The untrimmed content of the name field.
    name: String,
}

impl PreferencesForm {
    pub fn new(context: FormContext) -> Self {
        Self { name: context.preferences.name.clone() }
    }
}

impl Form for PreferencesForm {
    fn get_title(&self) -> String {
        "Settings".into()
    }

    fn build_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        FormContext { preferences, .. }: FormContext,
    ) -> Option<FormSubmission> {
        let mut edited = preferences.clone();
        if builder.add_text_field(
            TextField { label: "Your name", hint: "For games online", kind: TextKind::Name },
            &mut self.name,
        ) {
            edited.name = self.name.trim().into();
        }
        let mut preset = edited.overlays.find_preset();
        let presets = OverlayPreset::ALL.map(|preset| (Some(preset), preset.get_label_and_tooltip().0));
        builder.add_selector("Overlays", &mut preset, presets);
        builder.add_help_text(preset.map_or("Your own selection", |preset| preset.get_label_and_tooltip().1));
        edited.overlays = preset.map_or(edited.overlays, |preset| edited.overlays.with_preset(preset));
        builder.add_toggle("Magnet", "Pull a stone onto what it nearly touches", &mut edited.is_snap_enabled);
        let to_percent = |diameters: f64| (diameters * 100.0).round() as usize;
        let radius_range =
            to_percent(*Preferences::SNAP_RADIUS_RANGE.start())..=to_percent(*Preferences::SNAP_RADIUS_RANGE.end());
        let mut radius_field = [NumberField::new(to_percent(edited.snap_radius), radius_range, "% of a stone")];
        builder.add_number_fields("Magnet range", &mut radius_field);
        if radius_field[0].value != to_percent(edited.snap_radius) {
            edited.snap_radius = radius_field[0].value as f64 / 100.0;
        }
        if builder.get_frontend() == Frontend::Window {
            builder.add_toggle("Confirm each stone", "Nudge it with the arrow keys first", &mut edited.confirm_stones);
            builder.add_toggle("Sound", "Stones click as they are put down", &mut edited.sound);
            builder.add_toggle("Animation", "Stones land, lift and turn visibly", &mut edited.animation);
        }
        let is_done = builder.add_submit_button("Done");
        if edited != *preferences {
            return Some(FormSubmission::SetPreferences(Box::new(edited)));
        }
        is_done.then_some(FormSubmission::Done)
    }
}
