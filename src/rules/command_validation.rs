//! Checks whether a command is legal.

use super::data::{MenuAction, Skill};
use super::movement::MovementRange;
use super::{
    Battle, Command, CommandError, Id, PendingStep, Pos, ScriptId, SkillId, SkillKind,
    SkillSelection, StatId, Tags, TurnState, Unit, UnitId,
};

impl Battle {
    /// Returns the error that [`Battle::apply_command`] would return for `command`, without
    /// executing it.
    pub fn check_command(&self, command: Command) -> Result<(), CommandError> {
        let is_expected = match command {
            Command::DuelAction(_) => self.get_choosing_unit().is_some(),
            Command::Answer(_) => self.is_awaiting_answer(),
            _ => self.get_pending_step() == PendingStep::PlayerCommand,
        };
        is_expected.ok_or(CommandError::NotPlayerTurn)?;
        if let Some(unit) = command.get_unit() {
            self.check_on_map(unit)?;
            self.is_player_controlled(unit).ok_or(CommandError::NotPlayerControlled)?;
        }
        self.check_legal(command)
    }

    /// The checks that apply to the commands of both the player and the movement AI.
    pub(super) fn check_legal(&self, command: Command) -> Result<(), CommandError> {
        if let Some(unit) = command.get_unit()
            && !matches!(command, Command::SetDefaultAttack { .. })
            && self.get_unit(unit).turn_state == TurnState::Done
        {
            return Err(CommandError::AlreadyDone);
        }
        self.check_targetable(command)?;
        self.check_allowed_while_moving_on(command)?;
        match command {
            Command::Move { unit, to } => self.check_move(unit, to),
            Command::Attack { unit, target, selection } => {
                self.check_attack(unit, target, selection)
            }
            Command::UseSkill { unit, target, skill } => self.check_map_skill(unit, target, skill),
            Command::UseOnTile { unit, action, pos } => {
                self.check_tile_action_usable(unit, action)?;
                self.check_tile_target(unit, self.get_unit(unit).pos, action, pos)
            }
            Command::UseSkillOption { unit, target, skill, option_index } => {
                self.check_legal(Command::UseSkill { unit, target, skill })?;
                self.check_skill_option(skill, target, option_index)
            }
            Command::Swap { unit, with } => self.check_swap(unit, with),
            Command::Trade { unit, with, give, take } => self.check_trade(unit, with, give, take),
            Command::Rescue { unit, target } => self.check_rescue(unit, target),

            Command::SwitchMember { unit, reserve } => self.check_switch(unit, reserve),
            Command::Retreat { unit } => self.get_retreat_chance(unit).map(drop),
            Command::Leave { unit } => {
                (!self.is_player_controlled(unit)).ok_or(CommandError::NoEffect)
            }
            Command::Interact { unit, script, target } => {
                self.check_interaction(unit, script, target)
            }
            Command::DuelAction(Some(duel_command)) => {
                self.resolve_duel_command(duel_command).map(drop)
            }
            Command::SetDefaultAttack { unit, selection } => {
                self.check_selectable(unit, selection, |skill| {
                    skill.is_attack() && skill.item.is_none()
                })
            }
            Command::Equip { unit, slot, item } => {
                self.get_character(unit).progress.with_equipment(self.data(), slot, item).map(drop)
            }
            Command::SetVar { var, value } => {
                self.level.vars[var].decode_value(value).is_some().ok_or(CommandError::NoEffect)
            }
            Command::Answer(answer_index) => self.check_answer(answer_index),
            Command::DuelAction(None) | Command::Wait { .. } | Command::EndPhase => Ok(()),
        }
    }

    /// Checks that no status effect disables `selection` for `unit`, and that `unit` can pay for
    /// it. Doesn't check that `unit` knows the skill.
    pub fn check_usable(
        &self,
        unit: UnitId,
        selection: SkillSelection,
    ) -> Result<(), CommandError> {
        let user = self.get_combatant(unit);
        if user.is_disabled(selection) {
            return Err(CommandError::Disabled);
        }
        if let SkillSelection::Skill(skill) = selection
            && user.get_remaining_uses(skill) == Some(0)
        {
            return Err(CommandError::NoUsesLeft);
        }
        if let SkillSelection::Skill(skill) = selection
            && let Some(ready_turn) = user.get_ready_turn(skill)
        {
            return Err(CommandError::OnCooldown(ready_turn));
        }
        if user.get_usable_skill(selection).is_some() {
            return Ok(());
        }
        match user.get_skill(selection).and_then(|skill| user.find_insufficient_pool(skill)) {
            Some(StatId::SP) => Err(CommandError::InsufficientSp),
            _ => Err(CommandError::InsufficientPool),
        }
    }

    fn check_move(&self, unit: UnitId, destination: Pos) -> Result<(), CommandError> {
        if !self.can_move(unit) {
            return Err(CommandError::AlreadyMoved);
        }
        let range = MovementRange::for_unit(self, unit);
        range.get_tile(destination).is_some().ok_or(CommandError::Unreachable)
    }

    fn check_attack(
        &self,
        unit: UnitId,
        target: UnitId,
        selection: Option<SkillSelection>,
    ) -> Result<(), CommandError> {
        self.check_on_map(target)?;
        self.can_attack(unit, target).ok_or(CommandError::NotAnEnemy)?;
        if self.is_player_controlled(unit) && !self.is_unit_visible(target) {
            return Err(CommandError::NotOnMap);
        }

        let attacker = self.get_combatant(unit);
        let distance = self.get_distance(unit, target);
        let Some(selection) = selection else {
            // Not `compute_attack_distances`: a row's conditions may have become false during the
            // move.
            let distances = attacker.compute_all_attack_distances();
            return distances.contains(distance).ok_or(CommandError::OutOfRange);
        };
        self.check_selectable(unit, selection, Skill::is_hostile)?;
        self.check_usable(unit, selection)?;
        let distances = attacker.get_attack_distances(selection);
        distances.contains(distance).ok_or(CommandError::OutOfRange)?;
        attacker.get_skill(selection).map_or(Ok(()), |skill| self.check_effect(unit, skill, target))
    }

    fn check_map_skill(
        &self,
        unit: UnitId,
        target: UnitId,
        skill_id: SkillId,
    ) -> Result<(), CommandError> {
        let skill = &self.data().skills[skill_id];
        if skill.revives {
            let is_body = target.index() < self.units.len() && self.is_body(target);
            is_body.ok_or(CommandError::NotABody)?;
        } else {
            self.check_on_map(target)?;
        }
        if self.get_siege_weapon(unit) == Some(skill_id) {
            return self.check_siege_attack(unit, self.get_unit(unit).pos, skill_id, target);
        }
        let is_player = self.is_player_controlled(unit);
        let is_map_debuff = skill.kind == SkillKind::Debuff && (skill.is_map_only || !is_player);
        if is_map_debuff {
            self.are_enemies(unit, target).ok_or(CommandError::NotAnEnemy)?;
            (!is_player || self.is_unit_visible(target)).ok_or(CommandError::NotOnMap)?;
        } else {
            self.are_allies(unit, target).ok_or(CommandError::NotAnAlly)?;
        }
        self.get_character(unit).knows_skill(skill_id).ok_or(CommandError::InvalidSkill)?;
        self.check_usable(unit, SkillSelection::Skill(skill_id))?;
        if skill.is_hostile() && !is_map_debuff {
            return Err(CommandError::InvalidSkill);
        }
        if target != unit && !skill.is_in_range(self.get_distance(unit, target)) {
            return Err(CommandError::OutOfRange);
        }
        self.check_effect(unit, skill, target)
    }

    fn check_swap(&self, unit: UnitId, ally: UnitId) -> Result<(), CommandError> {
        self.check_on_map(ally)?;
        self.find_movement_command(unit, |action| action == MenuAction::Swap)?;
        self.are_allies(unit, ally).ok_or(CommandError::NotAnAlly)?;
        if self.get_distance(unit, ally) != 1 {
            return Err(CommandError::OutOfRange);
        }
        let is_passable = self.can_take_tile(unit, ally) && self.can_take_tile(ally, unit);
        is_passable.ok_or(CommandError::Unreachable)
    }

    /// Checks that `unit` may take an action that uses no skill. A player-controlled unit needs an
    /// enabled menu command with `action`, and any other unit only must be able to act.
    pub fn check_menu_action(&self, unit: UnitId, action: MenuAction) -> Result<(), CommandError> {
        let combatant = self.get_combatant(unit);
        if !self.is_player_controlled(unit) {
            return (!combatant.has_disabled_tag(Tags::ACT)).ok_or(CommandError::Disabled);
        }
        let menu = combatant.character.commands.iter().map(|&id| &self.data().commands[id]);
        let mut commands = menu.filter(|command| command.action == action).peekable();
        commands.peek().ok_or(CommandError::InvalidSkill)?;
        commands
            .any(|command| !combatant.has_disabled_tag(command.tags))
            .ok_or(CommandError::Disabled)
    }

    /// Checks that `ally` is on the map, on the side of `unit`, and next to it.
    pub(super) fn check_adjacent_ally(
        &self,
        unit: UnitId,
        ally: UnitId,
    ) -> Result<(), CommandError> {
        self.check_on_map(ally)?;
        self.are_allies(unit, ally).ok_or(CommandError::NotAnAlly)?;
        (self.get_distance(unit, ally) == 1).ok_or(CommandError::OutOfRange)
    }

    fn check_interaction(
        &self,
        unit: UnitId,
        script: ScriptId,
        target: UnitId,
    ) -> Result<(), CommandError> {
        self.check_on_map(target)?;
        if self.get_combatant(unit).has_disabled_tag(Tags::ACT) {
            return Err(CommandError::Disabled);
        }
        self.is_script_command_available(script, unit, target).ok_or(CommandError::NoEffect)
    }

    pub(super) fn check_on_map(&self, id: UnitId) -> Result<(), CommandError> {
        let unit = self.units.rows().get(id.index());
        unit.is_some_and(Unit::is_active).ok_or(CommandError::NotOnMap)
    }

    /// Checks that `skill` could affect at least one of its recipients.
    fn check_effect(
        &self,
        user: UnitId,
        skill: &Skill,
        target: UnitId,
    ) -> Result<(), CommandError> {
        self.iter_recipients(user, skill, target)
            .any(|recipient| self.get_combatant(recipient).is_affected_by(skill))
            .ok_or(CommandError::NoEffect)
    }

    /// Checks that the player may choose `selection` for the duel actions of `unit`, and that its
    /// skill satisfies `predicate`.
    fn check_selectable(
        &self,
        unit: UnitId,
        selection: SkillSelection,
        predicate: fn(&Skill) -> bool,
    ) -> Result<(), CommandError> {
        let user = self.get_combatant(unit);
        if user.character.has_battle_ai() {
            return Err(CommandError::HasBattleAi);
        }
        let is_available = match selection {
            SkillSelection::Normal => true,
            SkillSelection::Skill(skill) => {
                let Skill { is_quick, is_map_only, .. } = self.data().skills[skill];
                user.character.knows_skill(skill) && !is_quick && !is_map_only
            }
            SkillSelection::Critical
            | SkillSelection::SureCritical
            | SkillSelection::OffHand(_)
            | SkillSelection::Free(_) => false,
        };
        let is_valid = is_available && user.get_skill(selection).is_some_and(predicate);
        is_valid.ok_or(CommandError::InvalidSkill)
    }
}
