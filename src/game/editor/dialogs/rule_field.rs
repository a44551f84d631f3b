//! The dialog that chooses the range, target or action of a movement rule.

use bevy::prelude::*;

use super::choice::{build_choice, build_choice_dialog};
use crate::content::{ActionFile, TargetFile};
use crate::editing::{Change, NodePath};
use crate::game::editor::action::EditorAction;
use crate::game::ui::{Element, View, ViewAppExt};
use crate::rules::EstimateKind;
use crate::rules::movement_ai::TargetRange;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_rule_field_dialog);
}

pub struct RuleFieldDialog {
    /// The path of the field itself.
    pub path: NodePath,
    pub field: RuleField,
}

impl View for RuleFieldDialog {}

#[derive(Clone, Copy)]
pub enum RuleField {
    Range,
    Target,
    Action,
    /// The `target` of an entry's `ai`, which `Chosen` in its rules refers to.
    ChosenTarget,
}

impl RuleField {
    /// Returns the field's name in the file.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::Target | Self::ChosenTarget => "target",
            Self::Action => "action",
        }
    }
}

/// One value of an enum in the level's file.
struct Variant<T> {
    value: T,
    /// `value` in RON.
    text: &'static str,
    description: &'static str,
}

/// Expands to a slice with a [`Variant`] for each arm. The arms also form a `match`, so a list that
/// lacks a variant of the enum doesn't compile.
macro_rules! list_variants {
    ($type:ident {
        $($variant:ident $(($field_type:ident::$field:ident))? => $description:literal,)+
    }) => {{
        const _: fn($type) = |value| match value {
            $($type::$variant $(($field_type::$field))? => {})+
        };
        &[$(Variant {
            value: $type::$variant $(($field_type::$field))?,
            text: concat!(stringify!($variant) $(, "(", stringify!($field), ")")?),
            description: $description,
        }),+]
    }};
}

const RANGES: &[Variant<TargetRange>] = list_variants!(TargetRange {
    Reach => "What it can get at in this turn",
    Map => "Anywhere that it has a way to",
    Adjacent => "Next to it, without moving",
    InPlace => "What it can get at without moving",
});

const TARGETS: &[Variant<TargetFile>] = list_variants!(TargetFile {
    Chosen => "The entry's own chosen target, so that a template suits several",
    MostEffective(EstimateKind::Both) => "The foe that it can leave with the least HP",
    MostEffective(EstimateKind::Physical) => "The same, by force",
    MostEffective(EstimateKind::Magic) => "The same, by magic",
    ClosestFoe => "The foe that is the shortest walk away",
    LowestHpFoe => "The foe with the least HP",
    Leader => "The leader of its foes",
    RandomFoe => "Any foe, by chance",
    ClosestFriend => "The friend that is the shortest walk away",
    WeakestFriend => "The hurt friend with the least HP",
    Me => "Itself",
    Destination => "A place",
    Patrol => "The next place of a route",
    Post => "Where it first stood",
    CommandTile => "The nearest tile for a named command, which it then uses",
    ClosestObstacle => "The nearest door, crate or the like",
});

const ACTIONS: &[Variant<ActionFile>] = list_variants!(ActionFile {
    Attack => "Start a duel",
    Approach => "Get as near as it can",
    Advance => "Get nearer by a way round its foes, or else try the next rule",
    Retreat => "Get away from its foes",
    Heal => "With a skill",
    Use => "A buff or a debuff",
    Give => "Hand an item to a friend",
    Take => "Take an item from a friend",
    Rescue => "Pick up a friend",
    Drop => "Put its passenger down",
    Switch => "Go into reserve, and bring a reserve in",
    Command => "Aim a named command at a tile",
});

/// Returns whether `target` selects an enemy, and is therefore offered as the chosen target.
fn is_enemy_target(target: TargetFile) -> bool {
    match target {
        TargetFile::MostEffective(_)
        | TargetFile::ClosestFoe
        | TargetFile::LowestHpFoe
        | TargetFile::Leader
        | TargetFile::RandomFoe => true,
        TargetFile::Chosen
        | TargetFile::ClosestFriend
        | TargetFile::WeakestFriend
        | TargetFile::Me
        | TargetFile::Destination
        | TargetFile::Patrol
        | TargetFile::Post
        | TargetFile::CommandTile
        | TargetFile::ClosestObstacle => false,
    }
}

fn build_rule_field_dialog(
    InRef(RuleFieldDialog { path, field }): InRef<RuleFieldDialog>,
) -> Element {
    match field {
        RuleField::Range => build_variant_list("In which range?", path, RANGES),
        RuleField::Target => build_variant_list("Pick which target?", path, TARGETS),
        RuleField::Action => build_variant_list("Do what?", path, ACTIONS),
        RuleField::ChosenTarget => {
            let enemy_targets = TARGETS.iter().filter(|target| is_enemy_target(target.value));
            build_variant_list("Which foe does it choose?", path, enemy_targets)
        }
    }
}

fn build_variant_list<T: 'static>(
    title: &str,
    path: &NodePath,
    variants: impl IntoIterator<Item = &'static Variant<T>>,
) -> Element {
    let choices = variants.into_iter().map(|variant| {
        let change = Change::Set(path.clone(), variant.text.into());
        build_choice(variant.text, variant.description, EditorAction::ApplyChoice(change))
    });
    build_choice_dialog(title, choices.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_with_a_field_is_spelled_as_in_ron() {
        let texts: Vec<_> = TARGETS.iter().map(|target| target.text).take(2).collect();
        assert_eq!(texts, ["Chosen", "MostEffective(Both)"]);
    }
}
