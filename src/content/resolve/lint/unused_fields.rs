//! Warns about fields that have no effect in combination with the other fields.

use std::slice;

use super::instruction_effects::get_effects;
use crate::content::diagnostics::Diagnostics;
use crate::content::field::SpannedField;
use crate::content::file::{
    AiFile, CharacterFile, EntryFile, EventFile, RowFile, RuleFile, RuleParametersFile, SkillFile,
    TargetFile, count_commands,
};
use crate::content::source::Span;
use crate::rules::battle_ai::{Row, RowAction};
use crate::rules::character::CharacterDefinition;
use crate::rules::data::{Database, Skill};
use crate::rules::movement_ai::{Action, Assist, MovementRule, Target, TargetRange};
use crate::rules::script::{Instruction, Script};
use crate::rules::{PaletteEntry, SkillKind};

/// Warns that `field`, if it is given, has no effect without `requirement`.
fn warn_unused<T>(
    field: &SpannedField<T>,
    field_name: &str,
    requirement: &str,
    diagnostics: &mut Diagnostics,
) {
    if let Some(span) = field.span {
        let message = format!("`{field_name}` has no effect without {requirement}");
        diagnostics.add_warning(span, message);
    }
}

/// Checks the fields of one movement rule.
pub fn check_rule_fields(file: &RuleFile, rule: &MovementRule, diagnostics: &mut Diagnostics) {
    check_rule_parameters(file.as_parameters(), slice::from_ref(rule), diagnostics);
    if rule.action != Action::Command && rule.target != Target::CommandTile {
        let requirement = "the action `Command`, or the target `CommandTile`";
        warn_unused(&file.command, "command", requirement, diagnostics);
    }
    if !matches!(rule.target, Target::Destination(_))
        || !rule.action.is_approach()
        || rule.after_acting
    {
        let requirement =
            "the target `Destination` with `Approach` or `Advance`, and no `after_acting`";
        warn_unused(&file.leaves, "leaves", requirement, diagnostics);
    }
    if !supports_avoid(rule) {
        let requirement = "`Map` and `Approach`, or `Reach` and `Attack`";
        warn_unused(&file.avoid, "avoid", requirement, diagnostics);
    }
    if !supports_only(rule.target) {
        warn_unused(&file.only, "only", "a `target` that is a unit", diagnostics);
    }
}

/// Checks the fields of `ai`. `rule_files` and `rules` include the rules of its template.
pub fn check_ai_fields<'f>(
    ai: &AiFile,
    mut rule_files: impl Iterator<Item = &'f RuleFile>,
    rules: &[MovementRule],
    diagnostics: &mut Diagnostics,
) {
    check_rule_parameters(ai.as_parameters(), rules, diagnostics);
    if !rules.iter().any(|rule| rule.target == Target::Post || rule.within.is_some()) {
        for post in ai.rules.items().map(|(rule, _)| &rule.post).chain([&ai.post]) {
            warn_unused(post, "post", "`within`, or the target `Post`", diagnostics);
        }
    }
    let has_chosen_target = rule_files.any(|file| file.target.value == Some(TargetFile::Chosen));
    if !has_chosen_target && !rules.iter().any(|rule| rule.is_redirected) {
        warn_unused(&ai.target, "target", "a rule whose target is `Chosen`", diagnostics);
    }
    if !rules.iter().any(|rule| rule.target.is_enemy() && rule.action != Action::Retreat) {
        warn_unused(&ai.only, "only", "a rule that targets a foe", diagnostics);
    }
}

/// Checks the `parameters` that apply to all of `rules`. `post` is checked only for a whole `ai`,
/// because `within` can come from there.
fn check_rule_parameters(
    parameters: RuleParametersFile,
    rules: &[MovementRule],
    diagnostics: &mut Diagnostics,
) {
    if !rules.iter().any(|rule| rule.action.get_skill().is_some()) {
        warn_unused(parameters.skill, "skill", "a `Heal` or `Use` rule", diagnostics);
    }
    let takes_item = |rule: &MovementRule| {
        rule.action.get_skill().is_some()
            || matches!(rule.action, Action::Assist(Assist::Give(_) | Assist::Take(_)))
    };
    if !rules.iter().any(takes_item) {
        warn_unused(parameters.item, "item", "a `Heal`, `Use`, `Give` or `Take` rule", diagnostics);
    }
    if !rules.iter().any(|rule| matches!(rule.target, Target::Destination(_))) {
        let requirement = "a rule whose target is `Destination`";
        warn_unused(parameters.destination, "destination", requirement, diagnostics);
    }
    if !rules.iter().any(|rule| rule.target == Target::Patrol) {
        warn_unused(parameters.route, "route", "a rule whose target is `Patrol`", diagnostics);
    }
    if !rules.iter().any(|rule| rule.action == Action::Approach && rule.range.allows_moving()) {
        let requirement = "an `Approach` rule whose range is `Map` or `Reach`";
        warn_unused(parameters.detour, "detour", requirement, diagnostics);
    }
    if !rules.iter().any(|rule| rule.range.allows_moving() && rule.target != Target::Post) {
        let requirement = "a rule whose range is `Map` or `Reach`, and whose target isn't `Post`";
        warn_unused(parameters.within, "within", requirement, diagnostics);
    }
}

fn supports_avoid(rule: &MovementRule) -> bool {
    match rule.action {
        Action::Approach => rule.range == TargetRange::Map,
        Action::Attack => rule.range == TargetRange::Reach,
        Action::Advance
        | Action::Retreat
        | Action::Heal(_)
        | Action::Use(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => false,
    }
}

fn supports_only(target: Target) -> bool {
    match target {
        Target::Destination(_) | Target::Patrol | Target::CommandTile => false,
        Target::ClosestFoe
        | Target::MostEffective(_)
        | Target::LowestHpFoe
        | Target::Leader
        | Target::RandomFoe
        | Target::ClosestFriend
        | Target::WeakestFriend
        | Target::Me
        | Target::Post
        | Target::ClosestObstacle => true,
    }
}

/// Checks the fields of one battle AI row.
pub fn check_row_fields(file: &RowFile, row: &Row, diagnostics: &mut Diagnostics) {
    let uses_skill =
        row.action.get_skill_selection().is_some() || matches!(row.action, RowAction::Learned(_));
    if !uses_skill {
        let requirement = "an action that uses a skill";
        warn_unused(&file.aim, "aim", requirement, diagnostics);
        warn_unused(&file.estimate, "estimate", requirement, diagnostics);
    }
}

/// Checks the fields of a skill. One with `extends` is skipped, because an inherited field may
/// have an effect in the parent.
pub fn check_skill_fields(file: &SkillFile, skill: &Skill, diagnostics: &mut Diagnostics) {
    if file.extends.is_given() {
        return;
    }
    if !skill.is_attack() && skill.kind != SkillKind::Heal {
        let requirement = "the `kind` `Physical`, `Magic` or `Heal`";
        warn_unused(&file.power, "power", requirement, diagnostics);
    }
    if !skill.is_hostile() {
        let requirement = "the `kind` `Physical`, `Magic` or `Debuff`";
        warn_unused(&file.accuracy, "accuracy", requirement, diagnostics);
        warn_unused(&file.style, "style", requirement, diagnostics);
    }
    if !skill.is_attack() {
        let requirement = "the `kind` `Physical` or `Magic`";
        warn_unused(&file.critical, "critical", requirement, diagnostics);
        warn_unused(&file.element, "element", requirement, diagnostics);
        warn_unused(&file.drain, "drain", requirement, diagnostics);
    }
}

/// Checks the fields of a character. A field that it shares with one of `other_characters` through
/// `extends` is skipped, because it may have an effect there.
pub fn check_character_fields<'f>(
    file: &CharacterFile,
    character: &CharacterDefinition,
    other_characters: impl Iterator<Item = &'f CharacterFile> + Clone,
    diagnostics: &mut Diagnostics,
) {
    // An inherited field keeps the span of its source text.
    let is_unshared = |get_span: fn(&CharacterFile) -> Option<Span>| {
        let span = get_span(file);
        span.is_some() && other_characters.clone().all(|other| get_span(other) != span)
    };
    if character.battle_ais.is_empty() {
        let requirement = "`battle_ai` or `phases`";
        if is_unshared(|file| file.otherwise.span) {
            warn_unused(&file.otherwise, "otherwise", requirement, diagnostics);
        }
        if is_unshared(|file| file.personality.span) {
            warn_unused(&file.personality, "personality", requirement, diagnostics);
        }
    }
    if character.habitats.is_none() && is_unshared(|file| file.bestiary_unlock.span) {
        warn_unused(&file.bestiary_unlock, "bestiary_unlock", "a bestiary page", diagnostics);
    }
    if !character.is_obstacle && is_unshared(|file| file.pushable.span) {
        warn_unused(&file.pushable, "pushable", "`obstacle`", diagnostics);
    }
    if !file.subclass.is_given() && is_unshared(|file| file.subclass_level.span) {
        warn_unused(&file.subclass_level, "subclass_level", "`subclass`", diagnostics);
    }
}

/// Checks the fields of an entry.
pub fn check_entry_fields(
    file: &EntryFile,
    entry: &PaletteEntry,
    data: &Database,
    diagnostics: &mut Diagnostics,
) {
    let capacity = data.rules.inventory_size as usize;
    if entry.is_player_controlled()
        && let Some((_, span)) = file.items.items().nth(capacity)
    {
        let message = format!(
            "`pack_size` is {capacity}, so this item and any after it go to the party's stores"
        );
        diagnostics.add_warning(span, message);
    }
    if data.characters[entry.character.progress.definition].is_obstacle {
        let requirement = "a `character` that isn't an obstacle";
        warn_unused(&file.side, "side", requirement, diagnostics);
        warn_unused(&file.leader, "leader", requirement, diagnostics);
    }
    if !entry.is_player_controlled() {
        let requirement = "a party unit that the player controls";
        warn_unused(&file.only_if_recruited, "only_if_recruited", requirement, diagnostics);
        warn_unused(&file.joins, "joins", requirement, diagnostics);
    } else if entry.only_if_recruited {
        warn_unused(&file.joins, "joins", "an entry without `only_if_recruited`", diagnostics);
    }
}

/// Checks the fields of an event.
pub fn check_event_fields(file: &EventFile, script: &Script, diagnostics: &mut Diagnostics) {
    if script.get_command_name().is_none() {
        warn_unused(
            &file.look,
            "look",
            "the timing `Command`, `CommandOn` or `CommandAt`",
            diagnostics,
        );
    }
    // Without a level, the commands that name groups or units are dropped from `script`.
    let is_command = |instruction: &&Instruction| !matches!(instruction, Instruction::Jump(_));
    let has_all_instructions =
        script.then.iter().filter(is_command).count() == count_commands(&file.then);
    let adds_unit = script.then.iter().any(|instruction| get_effects(instruction).adds_unit);
    if has_all_instructions && !adds_unit {
        let requirement = "`Show`, `Summon`, `Replace`, `Revive` or `Join`";
        warn_unused(&file.act_at_once, "act_at_once", requirement, diagnostics);
    }
}
