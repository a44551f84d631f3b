//! Reports to the probe how long the game's own systems take, without Bevy's layout and rendering.

use bevy::platform::time::Instant;
use bevy::prelude::*;
use serde_json::json;

use crate::game::state::{FrameSet, LaunchOptions};

const FRAMES_PER_REPORT: usize = 60;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<LaunchOptions>().reports_timing {
        return;
    }
    app.insert_resource(FrameStart(Instant::now())).add_systems(
        Update,
        (record_frame_start.before(FrameSet::ReadInput), report_frame_times.after(FrameSet::Draw)),
    );
}

#[derive(Resource)]
struct FrameStart(Instant);

fn record_frame_start(mut frame_start: ResMut<FrameStart>) {
    frame_start.0 = Instant::now();
}

fn report_frame_times(
    frame_start: Res<FrameStart>,
    options: Res<LaunchOptions>,
    mut milliseconds: Local<Vec<f32>>,
) {
    milliseconds.push(frame_start.0.elapsed().as_secs_f32() * 1e3);
    if milliseconds.len() < FRAMES_PER_REPORT {
        return;
    }
    milliseconds.sort_by(f32::total_cmp);
    let line = json!({
        "event": "timing",
        "median_ms": milliseconds[FRAMES_PER_REPORT / 2],
        "worst_ms": milliseconds[FRAMES_PER_REPORT - 1],
    });
    if let Some(probe) = options.probe {
        probe(&line.to_string());
    }
    milliseconds.clear();
}
