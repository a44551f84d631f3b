//! The JSON layout of the state, commands and events in a format 2 recording.
//!
//! The tags and the order of fields are part of the format; Rust names are not. Never reorder or remove a
//! field, or change a tag. Append new fields as `Option`s, or after a semicolon. The same
//! applies to the submodules, whose types need more than a list of fields or tags.

mod character;
mod patch;
mod scripts;
mod values;

use serde_json::Value;

use super::codec::{
    Codec, Decoder, Encoder, Result, create_error, decode_next, decode_next_or_default, enum_codec,
    get_items, struct_codec,
};
use crate::rules::character::{Ability, CharacterProgress, Difficulty, LevelProgress, Role};
use crate::rules::movement_ai::{Decision, SelectedTarget};
use crate::rules::patch::{
    AiCycle, BattleFlags, BattleStage, Duel, DuelStep, DuelStepKind, FlowState,
};
use crate::rules::script::{DelayedScript, ScriptInvocation};
use crate::rules::status_effect::ActiveStatus;
use crate::rules::{
    self, ActionKind, ActionReport, AttackStats, Command, DuelCommand, EndCause, Event,
    EventPayload, Expression, Outcome, Presence, RefreshCount, SkillSelection, TileAction,
    TurnState, UnitMemory,
};

struct_codec!(ActionReport { unit, kind, skill, target, attack_stats, round, is_counter, row });
struct_codec!(AttackStats { damage, hit_chance, critical_chance });
struct_codec!(ActiveStatus { status, turns, actions; expires_at_phase_start, rule_index });
struct_codec!(AiCycle { phase, slot });
struct_codec!(Decision { selection, destination });
struct_codec!(Duel { attacker, defender, bystanders, selected_attacks, steps, acting_unit; has_effect });
struct_codec!(DuelCommand { command, skill });
struct_codec!(DuelStep { actor, round, kind });
struct_codec!(FlowState { turn, side, stage, duel, end_cause; backdrop });
struct_codec!(LevelProgress { level, experience });
struct_codec!(RefreshCount { turn, count });
struct_codec!(DelayedScript { invocation, instruction_index, turn, side });
struct_codec!(ScriptInvocation { script, me, target, pusher, crossed_tile, aimed_tile });
struct_codec!(UnitMemory { vars, targets });
struct_codec!(BattleFlags {
    latches,
    is_leader_dead,
    stored_items,
    needs_outcome_check,
    scripted_outcome,
    seized_regions,
    attacked_groups,
    added_turn_count,
    script_overrides;
    awaits_first_enemy,
    delayed_scripts,
    trap_sides,
    pending_scripts,
    music
});
struct_codec!(CharacterProgress {
    definition,
    name,
    role,
    seed,
    max_level,
    own_level,
    class,
    subclass,
    boosts,
    retained_abilities,
    equipment,
    inventory;
    ignores_battle_ai,
    battle_boosts
});

enum_codec!(ActionKind {
    "attack" => Attack,
    "off_hand" => OffHand,
    "skill" => Skill,
    "quick" => Quick,
    "guard" => Guard(percent),
    "charge" => Charge(percent),
    "break_off" => BreakOff,
    "escape" => Escape,
    "nothing" => Nothing,
});
enum_codec!(Command {
    "move" => Move { unit, to },
    "attack" => Attack { unit, target, selection },
    "use" => UseSkill { unit, target, skill },
    "swap" => Swap { unit, with },
    "trade" => Trade { unit, with, give, take },
    "rescue" => Rescue { unit, target },
    "switch" => SwitchMember { unit, reserve },
    "leave" => Leave { unit },
    "retreat" => Retreat { unit },
    "interact" => Interact { unit, script, target },
    "act" => DuelAction(command),
    "wait" => Wait { unit },
    "ready" => SetDefaultAttack { unit, selection },
    "equip" => Equip { unit, slot, item },
    "set" => SetVar { var, value },
    "end_phase" => EndPhase,
    "answer" => Answer(answer_index),
    "use_on_tile" => UseOnTile { unit, action, pos },
    "use_option" => UseSkillOption { unit, target, skill, option_index },
});
enum_codec!(TileAction {
    "skill" => Skill(skill),
    "script" => Script(script), "drop" => Drop,
    "send" => Send { skill, ally },
});
enum_codec!(Difficulty { "easy" => Easy, "normal" => Normal, "hard" => Hard, });
enum_codec!(DuelStepKind {
    "prelude" => Prelude,
    "action" => Action { has_used_quick_skill },
    "follow_up" => FollowUp { length },
    "counter" => Counter,
    "off_hand" => OffHand(selection),
});
enum_codec!(EndCause {
    "objective" => Objective(index),
    "script" => Script,
    "no_party_left" => NoPartyLeft,
    "unwinnable" => Unwinnable(unit),
});
enum_codec!(Event {
    "phase" => PhaseStarted { turn, side },
    "upkeep" => UpkeepApplied { unit, status, change, hp },
    "decide" => DecisionMade { unit, decision },
    "move" => Moved { unit, from, to },
    "swap" => Swapped { unit, with },
    "trade" => Traded { unit, to, item },
    "rescue" => Rescued { unit, passenger },
    "drop" => Dropped { unit, passenger, pos },
    "refresh" => Refreshed { unit },
    "break" => ItemBroke { unit, item },
    "ready" => DefaultAttackSet { unit, selection },
    "duel" => DuelStarted { attacker, defender, action_counts },
    "shift" => AiPhaseChanged { unit, phase },
    "act" => ActionStarted(report),
    "reflect" => Reflected { unit },
    "absorb" => Absorbed { unit, amount, hp },
    "hit" => Damaged { unit, damage, is_critical, hp },
    "miss" => Missed { unit },
    "heal" => Healed { unit, amount, hp },
    "gain" => StatusAdded { unit, status },
    "resist" => StatusResisted { unit, status },
    "lose" => StatusRemoved { unit, status },
    "push" => Pushed { unit, from, to },
    "break_off" => BreakOffAttempted { unit, is_success },
    "fall" => Died { unit },
    "revive" => Revived { unit, pos, hp },
    "retreat" => RetreatAttempted { unit, is_success },
    "leave" => Escaped { unit },
    "duel_end" => DuelEnded,
    "pool" => PoolChanged { unit, stat, change, remaining },
    "equip" => EquipmentChanged { unit, slot, item },
    "experience" => ExperienceGained { unit, amount },
    "grow" => CharacterChanged { unit, hp, payload },
    "loot" => ItemGained { unit, item, is_stored },
    "part" => ItemRemoved { unit, item },
    "script" => ScriptStarted { script, unit },
    "runaway" => ScriptLimitExceeded { script },
    "command" => Interacted { unit, script, target },
    "say" => DialogueShown { unit, payload },
    "say_as" => CharacterSpoke { character, payload },
    "backdrop" => BackdropChanged { payload },
    "answer" => ChoiceAnswered { script, instruction_index, answer_index, payload },
    "camera" => CameraMoved { pos },
    "sound" => SoundPlayed { payload },
    "music" => MusicChanged { payload },
    "effect" => EffectPlayed { payload, pos },
    "set" => VarSet { var, payload },
    "appear" => Appeared { unit, pos },
    "withdraw" => Withdrawn { unit },
    "warp" => Warped { unit, from, to },
    "join" => SideChanged { unit, side },
    "orders" => ControllerChanged { unit },
    "reshape" => TerrainChanged { pos, terrain },
    "earn" => PartyVarChanged { var, amount },
    "end" => BattleEnded { outcome, cause },
    "collide" => Collided { unit, pos, with },
    "hazard" => TerrainTriggered { unit, terrain },
    "steal" => ItemStolen { unit, item, thief },
    "suspend" => RuleSuspended { unit, rule_index },
    "resume" => ScriptResumed { script, unit },
    "set_for" => UnitVarSet { unit, var, value },
    "remember" => TargetRemembered { unit, slot, target },
});
enum_codec!(Ability { "skill" => Skill(skill), "trait" => Trait(status), });
enum_codec!(SelectedTarget { "unit" => Unit(unit), "tile" => Tile(pos), });
enum_codec!(EventPayload {
    "growth" => Growth { before, after },
    "line" => Dialogue(text),
    "line_with_expression" => DialogueWithExpression(text, expression),
    "name" => AssetName(name),
    "value" => Value(value),
    "choice" => Choice(prompt),
});
enum_codec!(Expression {
    "neutral" => Neutral,
    "happy" => Happy,
    "angry" => Angry,
    "hurt" => Hurt,
});
enum_codec!(Outcome {
    "victory" => Victory,
    "defeat" => Defeat,
    "undecided" => Undecided,
    "retreat" => Retreat,
});
enum_codec!(Presence {
    "on_map" => OnMap,
    "hidden" => Hidden,
    "awaited" => AwaitingConditions,
    "reserve" => Reserve,
    "absent" => Absent,
    "withdrawn" => Withdrawn,
    "escaped" => Escaped,
    "carried" => Carried,
});
enum_codec!(TurnState { "ready" => Ready, "moved" => Moved, "moving_on" => MovingOn, "done" => Done, });
enum_codec!(Role { "party" => Party, "enemy" => Enemy(difficulty), });
enum_codec!(BattleStage {
    "prologue" => Prologue,
    "opening" => PhasePending,
    "opened" => PhaseStarting,
    "player" => Player,
    "orders" => AiTurns { waiting, planned },
    "closing" => PhaseEnding,
    "over" => Finished(outcome),
});
enum_codec!(SkillSelection {
    "normal" => Normal,
    "critical" => Critical,
    "sure_critical" => SureCritical,
    "off_hand" => OffHand(index),
    "skill" => Skill(skill),
    "free" => Free(skill),
});
enum_codec!(rules::Value {
    "number" => Number(number),
    "switch" => Switch(is_on),
    "text" => Text(text),
});
