//! Selects and plays the sound effects of at most one event or input in each frame.

use bevy::prelude::*;

use super::library::{SoundLibrary, percent_to_volume};
use super::source::Score;
use crate::content::effects::select_effect_name;
use crate::game::assets::{ActiveMedia, SoundRequest};
use crate::game::battle::{BattleEvent, BattlePlayback};
use crate::game::board::TileInput;
use crate::game::input::InputAction;
use crate::game::play::dialogs::SelectRewindPoint;
use crate::game::play::selection::BattleAction;
use crate::game::state::{FrameSet, NavigationAction, UserSettings};
use crate::game::ui::{ButtonPressed, DialogAction, UnhandledAction};
use crate::rules::data::Skill;
use crate::rules::{ActionKind, ActionReport, Battle, Event, Id, Outcome, SideId, SkillKind};

/// More simultaneous effects would be noise. It also limits how many entities accumulate when there
/// is no audio device.
const MAX_PLAYING_COUNT: usize = 12;

const SELECT_SOUND: &str = "select";
const BACK_SOUND: &str = "back";
const REWIND_SOUND: &str = "rewind";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InputSound>()
        .add_observer(queue_select_sound::<ButtonPressed>)
        .add_observer(queue_select_sound::<NavigationAction>)
        .add_observer(queue_key_sound)
        .add_observer(queue_tile_sound)
        .add_observer(queue_close_sound)
        .add_observer(queue_back_sound)
        .add_observer(queue_rewind_sound)
        .add_systems(Update, play_sound_effect.in_set(FrameSet::SyncEntities));
}

/// The name of the sound for this frame's input. A button's action is triggered after
/// [`ButtonPressed`], so its own sound replaces the default one.
#[derive(Resource, Default)]
struct InputSound(Option<&'static str>);

#[derive(Component)]
struct SoundEffect;

fn queue_select_sound<E: bevy::prelude::Event>(_: On<E>, mut sound: ResMut<InputSound>) {
    sound.0 = Some(SELECT_SOUND);
}

fn queue_key_sound(input: On<UnhandledAction>, mut sound: ResMut<InputSound>) {
    sound.0 = match input.0 {
        InputAction::Confirm | InputAction::Next | InputAction::Previous | InputAction::Help => {
            Some(SELECT_SOUND)
        }
        InputAction::Back => Some(BACK_SOUND),
        InputAction::Undo => Some(REWIND_SOUND),
        _ => return,
    };
}

fn queue_tile_sound(input: On<TileInput>, mut sound: ResMut<InputSound>) {
    if let TileInput::Click(_) = *input {
        sound.0 = Some(SELECT_SOUND);
    }
}

fn queue_close_sound(action: On<DialogAction>, mut sound: ResMut<InputSound>) {
    if let DialogAction::Close = *action {
        sound.0 = Some(BACK_SOUND);
    }
}

fn queue_back_sound(action: On<BattleAction>, mut sound: ResMut<InputSound>) {
    if *action == BattleAction::Back {
        sound.0 = Some(BACK_SOUND);
    }
}

fn queue_rewind_sound(_: On<SelectRewindPoint>, mut sound: ResMut<InputSound>) {
    sound.0 = Some(REWIND_SOUND);
}

/// At high speed a frame has many events, of which the player sees the last. Its sound takes
/// precedence over the input's. The last sound of a script plays in addition.
fn play_sound_effect(
    (mut events, mut requests): (MessageReader<BattleEvent>, MessageReader<SoundRequest>),
    (mut input_sound, mut last_action): (ResMut<InputSound>, Local<Option<ActionReport>>),
    playback: Option<Res<BattlePlayback>>,
    settings: Res<UserSettings>,
    (library, media, mut scores): (Res<SoundLibrary>, Res<ActiveMedia>, ResMut<Assets<Score>>),
    playing_effects: Query<(), With<SoundEffect>>,
    mut commands: Commands,
) {
    let mut names = [input_sound.0.take(), None];
    let mut script_sound = requests.read().last().map(|request| request.0.as_str());
    for &BattleEvent(event) in events.read() {
        let Some(battle) = playback.as_deref().map(BattlePlayback::battle) else { continue };
        match event {
            Event::ActionStarted(action) => *last_action = Some(action),
            Event::ScriptStarted { .. } | Event::PhaseStarted { .. } => *last_action = None,
            Event::SoundPlayed { payload } => {
                script_sound = Some(battle.get_payload(payload).as_text())
            }
            _ => {}
        }
        let Some(name) = get_event_sound(battle, event) else { continue };
        // After a change of level, `last_action` can refer to a skill that doesn't exist.
        let skill =
            last_action.and_then(|action| battle.data().skills.rows().get(action.skill?.index()));
        let impact_name =
            skill.filter(|skill| is_skill_impact(battle, event, skill)).and_then(|skill| {
                library.find_impact_name(select_effect_name(battle.data(), skill), &media)
            });
        // A critical hit adds to the skill's sound, which replaces any other.
        let is_critical = matches!(event, Event::Damaged { is_critical: true, .. });
        names = [impact_name, (is_critical || impact_name.is_none()).then_some(name)];
    }
    if playing_effects.count() >= MAX_PLAYING_COUNT {
        return;
    }
    let volume = percent_to_volume(settings.effects_volume);
    for clip in names
        .into_iter()
        .chain([script_sound])
        .filter_map(|name| library.find_effect(name?, &media))
    {
        let player = AudioPlayer(scores.add(Score { clip, stop_signal: None }));
        commands.spawn((SoundEffect, player, PlaybackSettings::DESPAWN.with_volume(volume)));
    }
}

/// Returns whether the board shows the visual effect of `skill` at `event`.
fn is_skill_impact(battle: &Battle, event: Event, skill: &Skill) -> bool {
    let unit = match event {
        Event::Damaged { unit, .. } => unit,
        Event::StatusAdded { unit, .. } if !skill.is_attack() => unit,
        _ => return false,
    };
    battle.is_in_view(unit)
}

/// Returns the name of the sound for `event`, or `None` if it is silent.
fn get_event_sound(battle: &Battle, event: Event) -> Option<&'static str> {
    Some(match event {
        Event::PhaseStarted { side: SideId::PARTY, .. } => "party_phase",
        Event::PhaseStarted { .. } => "enemy_phase",
        Event::Moved { unit, to, .. } if battle.is_in_view_at(unit, to) => "step",
        Event::ItemGained { .. } | Event::CharacterChanged { .. } | Event::SideChanged { .. } => {
            "reward"
        }
        Event::Appeared { unit, pos } if battle.is_in_view_at(unit, pos) => "charge",
        Event::ActionStarted(action) => get_action_sound(battle, action)?,
        Event::Reflected { .. } => "guard",
        Event::AiPhaseChanged { .. } => "charge",
        Event::StatusAdded { .. } => "state",
        Event::Damaged { is_critical: true, .. } => "critical",
        Event::Damaged { .. } => "hit",
        Event::Missed { .. } => "miss",
        Event::Healed { .. } | Event::Absorbed { .. } => "heal",
        Event::Revived { pos, .. } if battle.is_tile_visible(pos) => "heal",
        Event::Died { .. } => "fall",
        Event::BattleEnded { outcome: Outcome::Victory, .. } => "victory",
        Event::BattleEnded { .. } => "defeat",
        _ => return None,
    })
}

fn get_action_sound(battle: &Battle, action: ActionReport) -> Option<&'static str> {
    if let Some(skill) = action.skill {
        let is_physical = battle.data().skills[skill].kind == SkillKind::Physical;
        return Some(if is_physical { "swing" } else { "spell" });
    }
    match action.kind {
        ActionKind::Guard(_) => Some("guard"),
        ActionKind::Charge(_) => Some("charge"),
        _ => None,
    }
}
