//! Creates notices from the battle's events, and expires them.

use bevy::prelude::*;

use super::event_label::{EventLabel, create_event_label};
use super::growth::GrowthNotice;
use crate::game::battle::{
    BattleEvent, BattlePlayback, BattleRewound, BattleStarted, PHASE_BANNER_SECONDS,
    has_phase_banner, reset_resource,
};
use crate::game::state::{FrameSet, Screen};
use crate::rules::{Event, SideId, UnitId};

const LABEL_SECONDS: f32 = 0.85;
const MAX_LABEL_COUNT: usize = 24;
const MAX_GROWTH_NOTICE_COUNT: usize = 3;
/// Labels expire at most this much faster than at normal speed, so that they can be read.
const MAX_LABEL_SPEED: f32 = 1.5;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_observer(reset_resource::<BattleStarted, Notices>)
        .add_observer(reset_resource::<BattleRewound, Notices>)
        .add_systems(
            Update,
            (create_notices, expire_notices)
                .chain()
                .in_set(FrameSet::SyncEntities)
                .run_if(in_state(Screen::Battle)),
        );
}

/// The notices that are being shown.
#[derive(Resource, Default)]
pub struct Notices {
    pub(super) banner: Option<PhaseBanner>,
    /// At most one for each unit.
    pub(super) labels: Vec<FloatingLabel>,
    /// Oldest first.
    pub(super) growth_notices: Vec<GrowthNotice>,
    /// The unit that the latest script runs for. Its changes to party variables are shown over it.
    script_unit: Option<UnitId>,
}

pub(super) struct PhaseBanner {
    pub side: SideId,
    pub elapsed_seconds: f32,
}

pub(super) struct FloatingLabel {
    pub label: EventLabel,
    pub is_action_name: bool,
    elapsed_seconds: f32,
}

impl FloatingLabel {
    /// Returns the elapsed fraction of the label's lifetime.
    pub fn get_progress(&self) -> f32 {
        self.elapsed_seconds / LABEL_SECONDS
    }
}

fn create_notices(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    mut notices: ResMut<Notices>,
) {
    let battle = playback.battle();
    for &BattleEvent(event) in events.read() {
        match event {
            Event::PhaseStarted { side, .. } if has_phase_banner(battle, side) => {
                notices.banner = Some(PhaseBanner { side, elapsed_seconds: 0.0 });
            }
            Event::ScriptStarted { unit, .. } | Event::ScriptResumed { unit, .. } => {
                notices.script_unit = unit
            }
            Event::CharacterChanged { unit, payload, .. } => {
                notices.growth_notices.extend(GrowthNotice::from_payload(battle, unit, payload));
                if notices.growth_notices.len() > MAX_GROWTH_NOTICE_COUNT {
                    notices.growth_notices.remove(0);
                }
            }
            Event::DuelEnded => notices.script_unit = None,
            _ => {}
        }

        let Some(label) = create_event_label(battle, event, notices.script_unit) else { continue };
        notices.labels.retain(|other| other.label.unit != label.unit);
        // At instant speed, all labels would appear at once.
        if notices.labels.len() < MAX_LABEL_COUNT
            && !playback.is_instant()
            && battle.is_in_view(label.unit)
        {
            let is_action_name = matches!(event, Event::ActionStarted(_));
            notices.labels.push(FloatingLabel { label, is_action_name, elapsed_seconds: 0.0 });
        }
    }
}

fn expire_notices(playback: Res<BattlePlayback>, time: Res<Time>, mut notices: ResMut<Notices>) {
    if let Some(banner) = &mut notices.banner {
        banner.elapsed_seconds += playback.delta_seconds();
    }
    notices.banner.take_if(|banner| banner.elapsed_seconds >= PHASE_BANNER_SECONDS);

    let real_seconds = time.delta_secs();
    for notice in &mut notices.growth_notices {
        notice.elapsed_seconds += real_seconds;
    }
    notices.growth_notices.retain(|notice| !notice.is_expired());

    let label_seconds =
        playback.delta_seconds().clamp(real_seconds, MAX_LABEL_SPEED * real_seconds);
    for label in &mut notices.labels {
        label.elapsed_seconds += label_seconds;
    }
    notices.labels.retain(|label| label.elapsed_seconds < LABEL_SECONDS);
}
