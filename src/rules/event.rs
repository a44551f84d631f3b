//! The events that a battle emits. Logs, animations and statistics are all built from them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::Character;
use super::movement_ai::Decision;
use super::{
    AttackStats, CharacterId, EndCause, Expression, ItemId, PayloadId, Pos, ScriptId, SideId,
    SkillId, SkillSelection, SlotId, StatId, StatusId, TargetSlotId, TerrainId, UnitId, UnitVarId,
    Value, VarId,
};

/// Something that happened in a battle.
///
/// Events are passed to an [`EventSink`] in order, and one step may emit several. An `hp` field is
/// the unit's HP after that event, so a view can animate a sequence without reading the battle,
/// which may be ahead. Look up a `payload` with
/// [`Battle::get_payload`](super::Battle::get_payload).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The phase of `side` started.
    PhaseStarted { turn: u32, side: SideId },
    /// The `hp_per_turn` of `status`, or of the terrain if `status` is `None`, added `change` to
    /// the HP of `unit`. `status` may be that of another unit, with an aura or contact damage.
    UpkeepApplied { unit: UnitId, status: Option<StatusId>, change: i32, hp: i32 },
    /// The movement AI chose a destination and a target for `unit`, which has not moved yet.
    DecisionMade { unit: UnitId, decision: Decision },
    /// `unit` walked along a path.
    Moved { unit: UnitId, from: Pos, to: Pos },
    /// `unit` exchanged positions with its ally `with`.
    Swapped { unit: UnitId, with: UnitId },
    /// `unit` handed `item` to its ally `to`.
    Traded { unit: UnitId, to: UnitId, item: ItemId },
    /// `unit` picked up `passenger`, which left the map.
    Rescued { unit: UnitId, passenger: UnitId },
    /// `unit` put `passenger` on the map at `pos`.
    Dropped { unit: UnitId, passenger: UnitId, pos: Pos },
    /// `unit` was granted another turn in this phase.
    Refreshed { unit: UnitId },
    /// The weapon `item` of `unit` reached its `durability`, and was removed.
    ItemBroke { unit: UnitId, item: ItemId },
    /// The player set the default attack of `unit`.
    DefaultAttackSet { unit: UnitId, selection: SkillSelection },
    /// A duel started. `action_counts` is the attacker's count, then the defender's.
    DuelStarted { attacker: UnitId, defender: UnitId, action_counts: [i32; 2] },
    /// `unit` switched to the battle AI at index `phase` in [`Character::battle_ais`].
    AiPhaseChanged { unit: UnitId, phase: usize },
    /// A unit started a duel action, or a skill on the map. The events of its effects follow.
    ActionStarted(ActionReport),
    /// `unit` redirected a skill to its user.
    Reflected { unit: UnitId },
    /// An attack healed `unit` by `amount`, after capping at its maximum, instead of damaging it.
    Absorbed { unit: UnitId, amount: i32, hp: i32 },
    /// `unit` was hit. `damage` may be 0, or more than the HP that it had.
    Damaged { unit: UnitId, damage: i32, is_critical: bool, hp: i32 },
    /// A hostile skill missed `unit`.
    Missed { unit: UnitId },
    /// `unit` gained `amount` HP, after capping at its maximum.
    Healed { unit: UnitId, amount: i32, hp: i32 },
    /// `unit` gained `status`, or its duration was reset.
    StatusAdded { unit: UnitId, status: StatusId },
    /// The roll to add `status` to `unit` failed.
    StatusResisted { unit: UnitId, status: StatusId },
    /// `status` expired or was cured.
    StatusRemoved { unit: UnitId, status: StatusId },
    /// A knockback moved `unit` in a straight line.
    Pushed { unit: UnitId, from: Pos, to: Pos },
    /// A knockback of `unit` was blocked at `pos`, by the unit `with` or else by the terrain. The
    /// damage follows.
    Collided { unit: UnitId, pos: Pos, with: Option<UnitId> },
    /// `unit` stopped on a trap, or was pushed onto lethal terrain. The effects follow.
    TerrainTriggered { unit: UnitId, terrain: TerrainId },
    /// `unit` tried to end its duel early.
    BreakOffAttempted { unit: UnitId, is_success: bool },
    /// The HP of `unit` reached 0. In a duel, it occupies its tile until [`Event::DuelEnded`].
    Died { unit: UnitId },
    /// The dead `unit` returned to the map at `pos`.
    Revived { unit: UnitId, pos: Pos, hp: i32 },
    /// `unit` called a retreat. If it succeeded, the party withdraws and the battle ends.
    RetreatAttempted { unit: UnitId, is_success: bool },
    /// `unit` left the map by the `Escape` duel action.
    Escaped { unit: UnitId },
    /// The current duel ended. Its rewards follow.
    DuelEnded,
    /// A cost, a restoring skill or a new phase added `change` to the pool `stat`. Damage and
    /// healing have their own events.
    PoolChanged { unit: UnitId, stat: StatId, change: i32, remaining: i32 },
    /// `unit` equipped `item` in `slot`, or emptied `slot` if `item` is `None`.
    EquipmentChanged { unit: UnitId, slot: SlotId, item: Option<ItemId> },
    /// `unit` gained experience. [`Event::CharacterChanged`] follows if it gained a level.
    ExperienceGained { unit: UnitId, amount: i32 },
    /// `unit` gained a level or another permanent change. `payload` is an [`EventPayload::Growth`].
    CharacterChanged { unit: UnitId, hp: i32, payload: PayloadId },
    /// `unit` was given `item`. If `is_stored`, it went to the party's stored items instead.
    ItemGained { unit: UnitId, item: ItemId, is_stored: bool },
    /// A script took `item` from `unit`.
    ItemRemoved { unit: UnitId, item: ItemId },
    /// `thief` took `item` from `unit`. [`Event::ItemGained`] follows.
    ItemStolen { unit: UnitId, item: ItemId, thief: UnitId },
    /// `script` started to run, with `unit` as its `Me`.
    ScriptStarted { script: ScriptId, unit: Option<UnitId> },
    /// `script` continued after a `Wait`, with `unit` as its `Me`.
    ScriptResumed { script: ScriptId, unit: Option<UnitId> },
    /// Scripts kept triggering each other, so they were stopped and `script` was disabled.
    ScriptLimitExceeded { script: ScriptId },
    /// `unit` used the named command of `script` on `target`.
    Interacted { unit: UnitId, script: ScriptId, target: UnitId },
    /// `unit` spoke a line, or the narrator if `unit` is `None`. `payload` is an
    /// [`EventPayload::Dialogue`] or [`EventPayload::DialogueWithExpression`].
    DialogueShown { unit: Option<UnitId>, payload: PayloadId },
    /// Like `DialogueShown`, for a `character` that speaks in a scene without a unit.
    CharacterSpoke { character: CharacterId, payload: PayloadId },
    /// A scene opened, changed or closed. `payload` is an [`EventPayload::AssetName`], which is empty
    /// if the board is shown again.
    BackdropChanged { payload: PayloadId },
    /// The `Choice` at `instruction_index` of `script` was answered. `payload` is an
    /// [`EventPayload::Choice`].
    ChoiceAnswered {
        script: ScriptId,
        instruction_index: u16,
        answer_index: u8,
        payload: PayloadId,
    },
    /// A script asked the view to centre on `pos`.
    CameraMoved { pos: Pos },
    /// A script played a sound. `payload` is an [`EventPayload::AssetName`].
    SoundPlayed { payload: PayloadId },
    /// A script changed the music. `payload` is an [`EventPayload::AssetName`], empty for silence.
    MusicChanged { payload: PayloadId },
    /// A script played a visual effect at `pos`. `payload` is an [`EventPayload::AssetName`].
    EffectPlayed { payload: PayloadId, pos: Pos },
    /// `var` was assigned. `payload` is an [`EventPayload::Value`].
    VarSet { var: VarId, payload: PayloadId },
    /// `var` of `unit` was assigned.
    UnitVarSet { unit: UnitId, var: UnitVarId, value: i32 },
    /// `unit` stored `target` in `slot`, or cleared `slot` if `target` is `None`.
    TargetRemembered { unit: UnitId, slot: TargetSlotId, target: Option<UnitId> },
    /// `unit` was placed on the map. Not emitted for the units that start there.
    Appeared { unit: UnitId, pos: Pos },
    /// `unit` was removed from the map without dying.
    Withdrawn { unit: UnitId },
    /// A script teleported `unit`.
    Warped { unit: UnitId, from: Pos, to: Pos },
    /// `unit` joined `side`.
    SideChanged { unit: UnitId, side: SideId },
    /// A script replaced the movement rules of `unit`.
    ControllerChanged { unit: UnitId },
    /// The status effect that `unit` just gained from a skill suspends the rule at `rule_index`.
    RuleSuspended { unit: UnitId, rule_index: u8 },
    /// A script changed the tile at `pos` to `terrain`.
    TerrainChanged { pos: Pos, terrain: TerrainId },
    /// `amount`, which may be negative, was added to a party variable such as gold.
    PartyVarChanged { var: VarId, amount: i32 },
    /// The battle ended. `cause` is `None` unless `outcome` is a victory or a defeat.
    BattleEnded { outcome: Outcome, cause: Option<EndCause> },
}

/// Event data that is stored in the battle, so that [`Event`] stays small and `Copy`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EventPayload {
    /// A character before and after a permanent change.
    Growth {
        before: Arc<Character>,
        after: Arc<Character>,
    },
    /// A line of dialogue.
    Dialogue(String),
    /// A line of dialogue that selects the expression of its speaker.
    DialogueWithExpression(String, Expression),
    /// The name of a sound or an image.
    AssetName(String),
    /// The new value of a variable.
    Value(Value),
    Choice(ChoicePrompt),
}

/// The texts of a choice, with their placeholders replaced.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChoicePrompt {
    /// It may be empty.
    pub question: String,
    pub answers: Vec<String>,
}

impl EventPayload {
    /// The text of a line of dialogue or an `AssetName`, or the question of a `Choice`. Empty for other
    /// variants.
    pub fn as_text(&self) -> &str {
        match self {
            Self::Dialogue(text)
            | Self::DialogueWithExpression(text, _)
            | Self::AssetName(text) => text,
            Self::Choice(prompt) => &prompt.question,
            Self::Growth { .. } | Self::Value(_) => "",
        }
    }

    /// The text of the answer at `answer_index` of a `Choice`. Empty if there is no such answer.
    pub fn get_answer(&self, answer_index: u8) -> &str {
        let Self::Choice(prompt) = self else { return "" };
        prompt.answers.get(usize::from(answer_index)).map_or("", String::as_str)
    }

    /// Returns the expression that a line of dialogue selects, or the default one.
    pub fn get_expression(&self) -> Expression {
        match self {
            Self::DialogueWithExpression(_, expression) => *expression,
            _ => Expression::default(),
        }
    }
}

/// The details of [`Event::ActionStarted`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionReport {
    /// The acting unit.
    pub unit: UnitId,
    pub kind: ActionKind,
    /// `None` for an action that uses no skill, such as guarding.
    pub skill: Option<SkillId>,
    /// The target of `skill`, or the duel opponent if there is no skill.
    pub target: UnitId,
    /// The stats against `target`, if `skill` is hostile.
    pub attack_stats: Option<AttackStats>,
    /// The duel round, starting at 1. A counter has the round of the action that caused it. 0
    /// outside a duel.
    pub round: i32,
    /// Whether this is a response to the opponent's attack.
    pub is_counter: bool,
    /// The [index](super::battle_ai::Row::index) of the battle AI row that selected the action.
    pub row: Option<u16>,
}

impl ActionReport {
    /// Whether this consumes a duel action. A quick skill, an off-hand attack and a counter don't.
    pub fn is_action(&self) -> bool {
        match self.kind {
            ActionKind::Quick | ActionKind::OffHand => false,
            ActionKind::Attack
            | ActionKind::Skill
            | ActionKind::Guard(_)
            | ActionKind::Charge(_)
            | ActionKind::BreakOff
            | ActionKind::Escape
            | ActionKind::Nothing => !self.is_counter,
        }
    }
}

/// The type of action in an [`ActionReport`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// The normal attack.
    Attack,
    /// An attack with an additional weapon, after the normal attack.
    OffHand,
    Skill,
    /// A quick skill, used before an action.
    Quick,
    /// Sets [`Unit::guard`](super::Unit::guard) to this percentage.
    Guard(i32),
    /// Sets [`Unit::charge`](super::Unit::charge) to this percentage.
    Charge(i32),
    /// An attempt to end the duel.
    BreakOff,
    /// Leaves the map.
    Escape,
    Nothing,
}

/// The result of a battle, from the party's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Victory,
    Defeat,
    /// The [turn limit](super::Battle::with_turn_limit) was reached.
    Undecided,
    /// The party left by [`Command::Retreat`](super::Command::Retreat).
    Retreat,
}

impl Outcome {
    /// Whether the party keeps what it has gained and lost in the battle.
    pub fn keeps_results(self) -> bool {
        matches!(self, Self::Victory | Self::Retreat)
    }
}

/// A receiver of events: any `FnMut(Event)` closure. Pass `&mut |_| {}` to discard them at no cost.
pub trait EventSink: FnMut(Event) {}

impl<F: FnMut(Event)> EventSink for F {}
