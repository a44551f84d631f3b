//! Resolves skills and menu commands.

use super::Resolver;
use super::lint::check_skill_fields;
use super::names::Definition;
use crate::content::field::{List, SpannedField};
use crate::content::file::{CommandFile, MenuActionFile, Number, SkillFile};
use crate::content::limits::{
    CHANCE_RANGE, COOLDOWN_RANGE, COUNT_RANGE, DISTANCE_RANGE, KNOCKBACK_RANGE, MODIFIER_RANGE,
    NONZERO_PERCENT_RANGE, PERCENT_RANGE, POOL_CHANGE_RANGE, POOL_RANGE,
};
use crate::rules::data::{MenuAction, MenuCommand, Skill};
use crate::rules::{CommandId, SkillId, SkillKind, SkillSelection, StatId, Tags};

const DEFAULT_ACCURACY: i32 = 100;
/// Adjacent tiles only.
const DEFAULT_RANGE: (u32, u32) = (1, 1);

impl Resolver<'_> {
    pub(super) fn resolve_skill(
        &mut self,
        Definition { id, span, file, .. }: Definition<SkillFile>,
    ) -> Option<Skill> {
        let file = file?;
        let range = self.resolve_skill_range(&file.range);
        let kind = self.require_field(&file.kind, "kind", span).map_or_default(|(&kind, _)| kind);
        if let Some(formula_span) = file.formula.span
            && matches!(kind, SkillKind::Buff | SkillKind::Debuff)
        {
            let message = "`formula` is valid only if `kind` is `Physical`, `Magic` or `Heal`";
            self.diagnostics.add_error(formula_span, message);
        }
        let inflicts = file.gives.pairs().filter_map(|(status_id, span, chance)| {
            let status = self.statuses.look_up((status_id, span), self.diagnostics);
            status.zip(self.resolve_number(chance, "gives", PERCENT_RANGE))
        });
        let get_cost_range = |stat: StatId| stat.is_pool().then_some(POOL_CHANGE_RANGE);
        let get_restore_range =
            |stat: StatId| (stat.is_pool() && stat != StatId::HP).then_some(POOL_CHANGE_RANGE);
        let mut skill = Skill {
            inflicts: inflicts.collect(),
            cures: self.resolve_status_list(&file.cures),
            revives: self.resolve_revives(file, kind),
            is_rare: file.rare.is_true(),
            costs: self.resolve_stat_pairs(&file.costs, get_cost_range),
            restores: self.resolve_stat_pairs(&file.restores, get_restore_range),
            grants: self
                .take_items(&file.grants, "changes")
                .filter_map(|(change, _)| self.resolve_change(change))
                .collect(),
            refreshes: file.refreshes.is_true(),
            item: None,
            label: self.resolve_label(id, span, &file.name, &file.description),
            sprite: self.resolve_icon(&file.look, None),
            kind,
            power: self.resolve_number(&file.power, "power", MODIFIER_RANGE).unwrap_or(0),
            formula: self.resolve_formula(&file.formula),
            formula_text: file.formula.value.clone().unwrap_or_default(),
            accuracy: self
                .resolve_number(&file.accuracy, "accuracy", PERCENT_RANGE)
                .unwrap_or(DEFAULT_ACCURACY),
            critical_chance: self
                .resolve_number(&file.critical, "critical", PERCENT_RANGE)
                .unwrap_or(0),
            range,
            arcs: file.arcs.is_true(),
            area_radius: self.resolve_unsigned(&file.area, "area", DISTANCE_RANGE).unwrap_or(0),
            sp_cost: self.resolve_number(&file.sp, "sp", POOL_RANGE).unwrap_or(0),
            max_uses: self.resolve_unsigned(&file.uses, "uses", COUNT_RANGE),
            cooldown: self
                .resolve_unsigned(&file.cooldown, "cooldown", COOLDOWN_RANGE)
                .filter(|&turn_count| turn_count > 0),
            is_quick: file.quick.is_true(),
            steals: file.steals.is_true(),
            is_map_only: file.duel.value == Some(false),
            is_covert: file.covert.is_true(),
            element: file.element.value.as_ref().map(|element| self.elements.intern(element)),
            style: file.style.value.as_ref().map(|style| self.styles.intern(style)),
            drain_percent: self.resolve_number(&file.drain, "drain", PERCENT_RANGE).unwrap_or(0),
            knockback: self
                .resolve_number(&file.knockback, "knockback", KNOCKBACK_RANGE)
                .unwrap_or(0),
            tile_effect: self.resolve_tile_effect(id, file),
            target_terrain: self.resolve_terrain_list(&file.onto),
            tags: self.resolve_action_tags(&file.tags) | Tags::from_skill_kind(kind),
        };
        // A positive SP cost in `costs` is merged into `sp`, so that there is only one to check.
        let sp_costs = skill.costs.extract_if(.., |(stat, cost)| *stat == StatId::SP && *cost > 0);
        skill.sp_cost += sp_costs.map(|(_, cost)| cost).sum::<i32>();
        if let Some(span) = file.refreshes.span
            && skill.refreshes
            && skill.is_hostile()
        {
            self.diagnostics
                .add_error(span, "`refreshes` is valid only if `kind` is `Heal` or `Buff`");
        }
        self.check_skill_flags(file, &skill);
        check_skill_fields(file, &skill, self.diagnostics);
        Some(skill)
    }

    fn resolve_revives(&mut self, file: &SkillFile, kind: SkillKind) -> bool {
        let Some((true, span)) = file.revives.get() else { return false };
        if kind != SkillKind::Heal {
            self.diagnostics.add_error(span, "`revives` is valid only if `kind` is `Heal`");
        } else if file.quick.is_true() || file.area.value.is_some_and(|radius| radius > 0) {
            self.diagnostics.add_error(span, "`revives` can't be combined with `quick` or `area`");
        }
        true
    }

    /// Reports each of `steals`, `duel` and `covert` that contradicts another field of `skill`.
    fn check_skill_flags(&mut self, file: &SkillFile, skill: &Skill) {
        let checks = [
            (
                skill.steals && !skill.is_hostile(),
                file.steals.span,
                "`steals` is valid only if `kind` is `Physical`, `Magic` or `Debuff`",
            ),
            (
                skill.is_map_only && skill.is_attack(),
                file.duel.span,
                "`duel: false` is valid only if `kind` is `Heal`, `Buff` or `Debuff`",
            ),
            (
                skill.is_map_only && skill.is_quick,
                file.duel.span,
                "`duel: false` can't be used with `quick`, which applies only in a duel",
            ),
            (
                skill.is_covert && skill.kind != SkillKind::Debuff,
                file.covert.span,
                "`covert` is valid only if `kind` is `Debuff`",
            ),
        ];
        for (is_invalid, span, message) in checks {
            if is_invalid && let Some(span) = span {
                self.diagnostics.add_error(span, message);
            }
        }
    }

    pub(super) fn resolve_skill_range(
        &mut self,
        field: &SpannedField<(Number, Number)>,
    ) -> (u32, u32) {
        self.resolve_distances(field).unwrap_or(DEFAULT_RANGE)
    }

    fn resolve_distances(&mut self, field: &SpannedField<(Number, Number)>) -> Option<(u32, u32)> {
        let ((min, max), span) = field.get()?;
        let min = self.resolve_unsigned(min, "range", DISTANCE_RANGE)?;
        let max = self.resolve_unsigned(max, "range", DISTANCE_RANGE)?;
        if min > max {
            let message = format!("`range` needs the minimum distance first: `({max}, {min})`");
            self.diagnostics.add_error(span, message);
        }
        Some((min, max))
    }

    pub(super) fn resolve_skill_list(&mut self, list: &List<String>) -> Vec<SkillId> {
        let ids = self.take_items(list, "skills");
        ids.filter_map(|id| self.skills.look_up(id, self.diagnostics)).collect()
    }

    pub(super) fn resolve_command(
        &mut self,
        Definition { id, span, file, .. }: Definition<CommandFile>,
    ) -> Option<MenuCommand> {
        let file = file?;
        let label = self.resolve_label(id, span, &file.name, &file.description);
        let tags = self.resolve_action_tags(&file.tags);
        let sprite = self.resolve_icon(&file.look, None);
        let (action_file, _) = self.require_field(&file.does, "does", span)?;
        let (action, implicit_tags) = self.resolve_menu_action(action_file)?;
        Some(MenuCommand { label, sprite, action, tags: tags | implicit_tags | Tags::ACT })
    }

    /// Returns the action and the built-in tag that it implies.
    fn resolve_menu_action(&mut self, file: &MenuActionFile) -> Option<(MenuAction, Tags)> {
        Some(match file {
            MenuActionFile::Nothing => (MenuAction::Nothing, Tags::NONE),
            MenuActionFile::Attack => (MenuAction::Attack, Tags::NONE),
            MenuActionFile::Skills => (MenuAction::Skills, Tags::NONE),
            MenuActionFile::Quick => (MenuAction::QuickSkills, Tags::QUICK),
            MenuActionFile::Items => (MenuAction::Items, Tags::ITEM),
            MenuActionFile::Skill(id) => {
                let skill = self.skills.look_up_field(id, self.diagnostics)?;
                (MenuAction::UseSkill(SkillSelection::Skill(skill)), Tags::NONE)
            }
            MenuActionFile::FreeSkill(id) => {
                let skill = self.skills.look_up_field(id, self.diagnostics)?;
                (MenuAction::UseSkill(SkillSelection::Free(skill)), Tags::NONE)
            }
            MenuActionFile::Guard(percent) => {
                let percent = self.resolve_number(percent, "Guard", CHANCE_RANGE)?;
                (MenuAction::Guard(percent), Tags::GUARD)
            }
            MenuActionFile::Charge(percent) => {
                let percent = self.resolve_number(percent, "Charge", PERCENT_RANGE)?;
                (MenuAction::Charge(percent), Tags::CHARGE)
            }
            MenuActionFile::BreakOff(percent) => {
                let percent = self.resolve_number(percent, "BreakOff", PERCENT_RANGE)?;
                (MenuAction::BreakOff(percent), Tags::ESCAPE)
            }
            MenuActionFile::Swap => (MenuAction::Swap, Tags::SWAP),
            MenuActionFile::Trade => (MenuAction::Trade, Tags::NONE),
            MenuActionFile::Rescue => (MenuAction::Rescue, Tags::NONE),
            MenuActionFile::Switch => (MenuAction::Switch, Tags::SWAP),
            MenuActionFile::Retreat(percent) => {
                let percent = self.resolve_number(percent, "Retreat", NONZERO_PERCENT_RANGE)?;
                (MenuAction::Retreat(percent), Tags::ESCAPE)
            }
        })
    }

    pub(super) fn resolve_command_list(&mut self, list: &List<String>) -> Vec<CommandId> {
        let ids = self.take_items(list, "commands");
        ids.filter_map(|id| self.commands.look_up(id, self.diagnostics)).collect()
    }
}
