//! The dialog that adds a condition to a list. It offers common conditions; any other can be typed.

use bevy::prelude::*;

use super::choice::{build_choice, build_choice_dialog};
use super::prompt::PromptDialog;
use crate::editing::{Change, LevelSource, NodePath, UnitList, quote_string};
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::ui::{Element, View, ViewAppExt};

const MAX_SUGGESTION_COUNT: usize = 100;

/// Each table has the RON text and the description of each condition.
type Presets = &'static [(&'static str, &'static str)];

const UNIT_PRESETS: Presets = &[
    ("HasActed", "It has moved or fought before"),
    ("WasAttacked", "It has been attacked"),
    ("GroupSeesFoe", "One of its group can reach a foe"),
    ("GroupAttacked", "One of its group has been attacked"),
    ("FoeWithin(5)", "A foe is near it or its group"),
    ("Turn(AtLeast(3))", "From some turn on"),
    ("Percent(Me, Hp, AtMost(50))", "It is badly hurt"),
    ("Percent(Me, Sp, AtLeast(50))", "It has SP to spare"),
    ("Count(Enemy, AtMost(3))", "Few enemies are left"),
];
const CANDIDATE_PRESETS: Presets = &[
    ("CanBeHurt", "It would do some damage"),
    ("WouldNotFellMe", "It would survive the reply"),
    ("Percent(Foe, Hp, AtMost(50))", "The target is badly hurt"),
    ("Is(Foe, Leader)", "The target is the party's leader"),
];
const VICTORY_PRESETS: Presets =
    &[("Rout", "No enemy is left"), ("Survive(5)", "So many turns are over")];
const DEFEAT_PRESETS: Presets =
    &[("LeaderFallen", "A leader has fallen"), ("Turn(AtLeast(10))", "Time has run out")];

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_condition_dialog);
}

pub struct ConditionDialog {
    pub list_path: NodePath,
    pub kind: ConditionKind,
}

impl View for ConditionDialog {}

/// The field that a list of conditions is in.
#[derive(Clone, Copy)]
pub enum ConditionKind {
    /// A rule's `when`, which tests the acting unit.
    Unit,
    /// A rule's `only`, which tests each candidate target.
    Candidate,
    Victory,
    Defeat,
}

struct Suggestion {
    /// The condition in RON.
    text: String,
    description: &'static str,
}

fn build_condition_dialog(
    InRef(ConditionDialog { list_path, kind }): InRef<ConditionDialog>,
    session: Res<EditorSession>,
) -> Element {
    let mut choices = Vec::new();
    let suggestions = list_suggestions(session.source(), *kind);
    for Suggestion { text, description } in suggestions.into_iter().take(MAX_SUGGESTION_COUNT) {
        let action = EditorAction::ApplyChoice(Change::Push(list_path.clone(), text.clone()));
        choices.push(build_choice(&text, description, action));
    }

    // Setting an index past the end of a list appends to it.
    let prompt = PromptDialog::Condition(list_path.join_index(usize::MAX));
    let open_prompt = EditorAction::open_dialog(prompt);
    choices.push(build_choice("Another…", "Type any that the file can have.", open_prompt));
    build_choice_dialog("Add a condition", choices)
}

fn list_suggestions(source: &LevelSource, kind: ConditionKind) -> Vec<Suggestion> {
    match kind {
        ConditionKind::Unit => iter_presets(UNIT_PRESETS).collect(),
        ConditionKind::Candidate => iter_presets(CANDIDATE_PRESETS).collect(),
        ConditionKind::Victory => iter_presets(VICTORY_PRESETS)
            .chain(suggest_regions(source, "Leader", "The leader gets there"))
            .chain(suggest_entries(source, UnitList::Palette, "All of the entry have fallen"))
            .collect(),
        ConditionKind::Defeat => iter_presets(DEFEAT_PRESETS)
            .chain(suggest_regions(source, "Enemy", "An enemy gets there"))
            .chain(suggest_entries(source, UnitList::Party, "That member has fallen"))
            .collect(),
    }
}

fn iter_presets(presets: Presets) -> impl Iterator<Item = Suggestion> {
    presets.iter().map(|&(text, description)| Suggestion { text: text.into(), description })
}

/// Returns a `Reaches` condition for each region. `unit_selector` is its first argument.
fn suggest_regions(
    source: &LevelSource,
    unit_selector: &str,
    description: &'static str,
) -> impl Iterator<Item = Suggestion> {
    source.iter_regions().map(move |(id, _)| Suggestion {
        text: format!("Reaches({unit_selector}, {})", quote_string(id)),
        description,
    })
}

/// Returns a `Fallen` condition for each entry of `list`.
fn suggest_entries(
    source: &LevelSource,
    list: UnitList,
    description: &'static str,
) -> impl Iterator<Item = Suggestion> {
    source.iter_entries_in(list).map(move |entry| Suggestion {
        text: format!("Fallen({})", quote_string(source.get_entry_id(entry))),
        description,
    })
}
