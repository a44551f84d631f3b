//! The syntax of movement AI.

use serde::Deserialize;

use super::{ConditionFile, Number, Text};
use crate::content::field::{List, SpannedField};
use crate::rules::EstimateKind;
use crate::rules::movement_ai::TargetRange;

/// An `ai` field, or the argument of the `Orders` command.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct AiFile {
    pub rules: List<RuleFile>,
    pub template: Text,
    pub target: SpannedField<TargetFile>,
    pub skill: Text,
    pub item: Text,
    pub destination: Text,
    pub only: List<ConditionFile>,
    pub route: List<String>,
    pub post: SpannedField<PostFile>,
    pub within: Number,
    pub detour: SpannedField<bool>,
    pub wakes_within: Number,
}

/// A `post` field: the position that `within` is measured from.
#[derive(Clone, Deserialize)]
pub enum PostFile {
    Start,
    Leader,
    Place(Text),
    Unit(Text),
}

/// One movement rule.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RuleFile {
    pub range: SpannedField<TargetRange>,
    pub target: SpannedField<TargetFile>,
    pub action: SpannedField<ActionFile>,
    pub command: Text,
    pub skill: Text,
    pub item: Text,
    pub destination: Text,
    pub when: List<ConditionFile>,
    pub only: List<ConditionFile>,
    pub avoid: List<ConditionFile>,
    pub route: List<String>,
    pub post: SpannedField<PostFile>,
    pub within: Number,
    pub detour: SpannedField<bool>,
    pub text: Text,
    pub secret: SpannedField<bool>,
    pub leaves: SpannedField<bool>,
    pub after_acting: SpannedField<bool>,
}

/// A rule's `target`. `Chosen` is a placeholder for the `target` of the `ai` that uses the rule.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum TargetFile {
    Chosen,
    ClosestFoe,
    MostEffective(EstimateKind),
    LowestHpFoe,
    Leader,
    RandomFoe,
    ClosestFriend,
    WeakestFriend,
    Me,
    Destination,
    Patrol,
    Post,
    ClosestObstacle,
    CommandTile,
}

/// A rule's `action`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum ActionFile {
    Approach,
    Advance,
    Retreat,
    Attack,
    Heal,
    Use,
    Give,
    Take,
    Rescue,
    Drop,
    Switch,
    Command,
}

/// A value of the `templates` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TemplateFile {
    pub description: Text,
    pub rules: List<RuleFile>,
}

/// References to the fields that [`AiFile`] and [`RuleFile`] share.
pub struct RuleParametersFile<'a> {
    pub skill: &'a Text,
    pub item: &'a Text,
    pub destination: &'a Text,
    pub route: &'a List<String>,
    pub post: &'a SpannedField<PostFile>,
    pub within: &'a Number,
    pub detour: &'a SpannedField<bool>,
}

impl AiFile {
    pub fn as_parameters(&self) -> RuleParametersFile<'_> {
        RuleParametersFile {
            skill: &self.skill,
            item: &self.item,
            destination: &self.destination,
            route: &self.route,
            post: &self.post,
            within: &self.within,
            detour: &self.detour,
        }
    }
}

impl RuleFile {
    pub fn as_parameters(&self) -> RuleParametersFile<'_> {
        RuleParametersFile {
            skill: &self.skill,
            item: &self.item,
            destination: &self.destination,
            route: &self.route,
            post: &self.post,
            within: &self.within,
            detour: &self.detour,
        }
    }
}
