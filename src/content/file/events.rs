//! The syntax of events.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{AiFile, ChangeFile, ConditionFile, Number, Text, TileRangeFile, UnitSelectorField};
use crate::content::field::{List, Map, SpannedField};
use crate::content::source::Span;

/// An item of `events`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct EventFile {
    pub id: Text,
    pub on: SpannedField<TimingFile>,
    pub when: List<ConditionFile>,
    pub then: List<InstructionFile>,
    pub once: SpannedField<bool>,
    pub exclusive: Text,
    pub test_only: SpannedField<bool>,
    pub enabled: SpannedField<bool>,
    pub act_at_once: SpannedField<bool>,
    pub secret: SpannedField<bool>,
    pub look: Text,
    pub at: List<TileRangeFile>,
    pub r#use: Text,
    pub with: Map<IgnoredAny>,
}

impl EventFile {
    /// The name and span of each field that only the definition of a shared event may set.
    pub fn list_definition_fields(&self) -> [(&'static str, Option<Span>); 6] {
        [
            ("on", self.on.span),
            ("then", self.then.span),
            ("once", self.once.span),
            ("exclusive", self.exclusive.span),
            ("act_at_once", self.act_at_once.span),
            ("look", self.look.span),
        ]
    }
}

/// An event's `on` field: its trigger.
#[derive(Clone, Deserialize)]
pub enum TimingFile {
    Start,
    Victory,
    Defeat,
    PhaseStart(UnitSelectorField),
    PhaseEnd(UnitSelectorField),
    Moved,
    Acted,
    BeforeDuel,
    AfterDuel,
    Meets(UnitSelectorField, UnitSelectorField),
    DealsDamage,
    TakesDamage,
    Strikes,
    Struck,
    Pushes,
    Pushed,
    Falls,
    Enters(Text),
    StopsIn(Text),
    Command(Text),
    CommandOn(Text),
    CommandAt(Box<SpannedField<TileCommandFile>>),
}

/// The fields of the timing `CommandAt`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TileCommandFile {
    pub name: Text,
    pub range: SpannedField<(Number, Number)>,
    pub onto: List<String>,
    pub place: Text,
}

/// A command in an event's `then`.
#[derive(Clone, Deserialize)]
pub enum InstructionFile {
    Say(UnitSelectorField, Text),
    Narrate(Text),
    Backdrop(Text),
    Choice(Text, List<AnswerFile>),
    If(List<ConditionFile>, List<InstructionFile>),
    IfElse(List<ConditionFile>, List<InstructionFile>, List<InstructionFile>),
    Camera(SpannedField<TileSelectorFile>),
    Sound(Text),
    Music(Text),
    Effect(Text, SpannedField<TileSelectorFile>),
    Set(Text, Number),
    Add(Text, Number),
    Roll(Text, Number, Number),
    Compute(Text, Text),
    SetFor(UnitSelectorField, Text, Number),
    AddFor(UnitSelectorField, Text, Number),
    ComputeFor(UnitSelectorField, Text, Text),
    Remember(UnitSelectorField, Text, UnitSelectorField),
    Forget(UnitSelectorField, Text),
    Wait(Number),
    Switch(Text, SpannedField<bool>),
    Text(Text, Text),
    Show(Text),
    Withdraw(UnitSelectorField),
    Summon(Box<SpannedField<SummonFile>>),
    Replace(UnitSelectorField, Text),
    Move(UnitSelectorField, SpannedField<TileSelectorFile>),
    Join(UnitSelectorField, UnitSelectorField),
    Orders(UnitSelectorField, Box<SpannedField<AiFile>>),
    Change(UnitSelectorField, SpannedField<ChangeFile>),
    Hurt(UnitSelectorField, Number),
    Heal(UnitSelectorField, Number),
    Refresh(UnitSelectorField),
    Revive(UnitSelectorField, Number),
    AddState(UnitSelectorField, Text),
    RemoveState(UnitSelectorField, Text),
    Terrain(SpannedField<TileSelectorFile>, Text),
    Give(UnitSelectorField, Text),
    Take(UnitSelectorField, Text),
    Enable(Text),
    Disable(Text),
    Win,
    Lose,
}

/// An answer of a `Choice`: its text and its commands.
pub type AnswerFile = (Text, List<InstructionFile>);

impl InstructionFile {
    /// Calls `visitor` with this command, and then with each command that is nested in it.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Self)) {
        visitor(self);
        let branches = match self {
            Self::Choice(_, answers) => answers.items().map(|((_, branch), _)| branch).collect(),
            Self::If(_, branch) => vec![branch],
            Self::IfElse(_, first, second) => vec![first, second],
            _ => Vec::new(),
        };
        for (instruction, _) in branches.into_iter().flat_map(List::items) {
            instruction.visit(visitor);
        }
    }
}

/// Counts the commands of `list`, including nested ones and its own malformed items.
pub fn count_commands(list: &List<InstructionFile>) -> usize {
    let mut count = list.len() - list.items().count();
    for (instruction, _) in list.items() {
        instruction.visit(&mut |_| count += 1);
    }
    count
}

/// An argument that selects tiles.
#[derive(Clone, Deserialize)]
pub enum TileSelectorFile {
    Tile(Number, Number),
    Place(Text),
    At(UnitSelectorField),
    Aimed,
}

/// The fields of the `Summon` command.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SummonFile {
    pub copy: Text,
    pub character: Text,
    pub level: Number,
    pub ai: SpannedField<AiFile>,
    pub side: UnitSelectorField,
    pub at: SpannedField<TileSelectorFile>,
    pub count: Number,
    pub turns: Number,
    pub most: Number,
}
