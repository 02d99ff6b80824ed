//! Synthesises and plays the click of a stone placed on the board.

use std::f32::consts::TAU;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::platform;

const SAMPLE_RATE: u32 = 44_100;
const CLICK_SECONDS: f32 = 0.12;
/// The frequency in hertz, amplitude and decay time in seconds of each resonance of the board and the stone.
const RESONANCE_MODES: [(f32, f32, f32); 5] =
    [(310.0, 0.3, 0.014), (720.0, 0.25, 0.009), (1480.0, 0.3, 0.006), (2650.0, 0.25, 0.004), (4300.0, 0.12, 0.002)];
const VOLUME: f32 = 0.3;

/// Plays clicks on a background thread, which the first click starts. The audio device is reopened for each click,
/// because it may be temporarily busy or unplugged.
#[derive(Default)]
pub struct AudioPlayer {
    clicks: Option<SyncSender<()>>,
}

impl AudioPlayer {
    pub fn play_click(&mut self) {
        let clicks = self.clicks.get_or_insert_with(|| {
            let (sender, receiver) = sync_channel(1);
            let play = move || play_clicks(receiver, |samples| platform::play_samples(samples, SAMPLE_RATE));
            if let Err(error) = std::thread::Builder::new().name("sound".into()).spawn(play) {
                tracing::warn!(%error, "cannot start the sound thread");
            }
            sender
        });
        // A click is dropped if one is already queued.
        let _ = clicks.try_send(());
    }
}

fn play_clicks(clicks: impl IntoIterator<Item = ()>, mut play: impl FnMut(&[i16]) -> Option<()>) {
    let samples = synthesise_click();
    for () in clicks {
        if play(&samples).is_none() {
            tracing::debug!("cannot play a sound: no audio library or device is available");
        }
    }
}

fn synthesise_click() -> Vec<i16> {
    let sample = |index| {
        let time = index as f32 / SAMPLE_RATE as f32;
        let evaluate_mode = |&(frequency, amplitude, decay): &(f32, f32, f32)| {
            amplitude * (TAU * frequency * time).sin() * (-time / decay).exp()
        };
        (VOLUME * RESONANCE_MODES.iter().map(evaluate_mode).sum::<f32>() * f32::from(i16::MAX)) as i16
    };
    Vec::from_fn((CLICK_SECONDS * SAMPLE_RATE as f32) as usize, sample)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playback_continues_after_failure() {
        let mut attempt_count = 0;
        play_clicks([(); 3], |_| {
            attempt_count += 1;
            (attempt_count > 1).then_some(())
        });
        assert_eq!(attempt_count, 3);
    }

    #[test]
    fn click_has_low_peak_and_silent_ends() {
        let samples = synthesise_click();
        let peak = samples.iter().map(|sample| sample.abs()).max().unwrap();
        assert!((3_000..12_000).contains(&peak), "{peak}");
        assert!(samples[0] == 0 && samples.last().unwrap().abs() <= 1);
    }
}
