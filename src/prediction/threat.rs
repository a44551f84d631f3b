//! The tiles that a set of units could attack in their next phase.

use std::collections::{BTreeMap, BTreeSet};

use super::refreshers::Refreshers;
use super::siege_threat::SiegeThreat;
use crate::rules::data::Skill;
use crate::rules::movement::{MovementProfile, MovementRange};
use crate::rules::movement_ai::{Action, MovementRule, Post, TargetRange};
use crate::rules::{Battle, Combatant, DistanceSet, Pos, SideId, SkillSelection, UnitId};

/// The attack coverage of a set of units.
///
/// It respects movement rules: a unit that never moves threatens only the tiles in range of its
/// position. Every `when` condition is assumed to be true, since it may be by the unit's turn. A
/// unit with a secret rule is assumed to move freely, and to use any hostile skill that it knows.
pub struct ThreatMap(Vec<Threat>);

/// The attack coverage of one unit.
struct Threat {
    unit: UnitId,
    origin: Pos,
    /// An upper bound on the distance from `origin` to a threatened tile.
    radius: u32,
    movement_range: MovementRange,
    attack_distances: DistanceSet,
    /// The subset of `attack_distances` at which the unit needs no line of sight.
    arc_distances: DistanceSet,
    siege: SiegeThreat,
}

impl ThreatMap {
    /// Counting stops here, which bounds the work for a tile that many enemies threaten.
    pub const MAX_COUNT: u8 = 10;

    /// Computes the coverage of `units`, skipping those that can't attack.
    pub fn new(battle: &Battle, units: impl IntoIterator<Item = UnitId>) -> Self {
        let mut threats: Vec<_> =
            units.into_iter().filter_map(|unit| Threat::new(battle, unit)).collect();
        if battle.level().has_refreshes && !threats.is_empty() {
            let refreshers = Refreshers::find_all(battle);
            for threat in &mut threats {
                threat.add_distance(refreshers.compute_extra_distance(battle, threat.unit));
            }
        }
        Self(threats)
    }

    /// Iterates over the units that could attack a unit at `pos`.
    pub fn iter_attackers(&self, battle: &Battle, pos: Pos) -> impl Iterator<Item = UnitId> {
        self.0
            .iter()
            .filter(move |threat| threat.covers_tile(battle, pos))
            .map(|threat| threat.unit)
    }

    /// Returns every threatened tile that is occupied, or that some party unit can enter.
    pub fn compute_danger_zone(&self, battle: &Battle) -> BTreeSet<Pos> {
        self.count_threats(battle).into_keys().collect()
    }

    /// Returns the number of attackers of each tile of the danger zone, up to [`Self::MAX_COUNT`].
    pub fn count_threats(&self, battle: &Battle) -> BTreeMap<Pos, u8> {
        let party = battle.get_roster(SideId::PARTY);
        let mut profiles: Vec<_> =
            party.iter().map(|&unit| MovementProfile::for_unit(battle, unit)).collect();
        profiles.sort_by_key(|profile| (profile.flight, profile.tags, profile.movement_points));
        profiles.dedup();
        let can_hold_unit = |pos| {
            let terrain = battle.get_terrain(pos);
            battle.get_unit_at(pos).is_some()
                || profiles.iter().any(|profile| profile.get_entry_cost(terrain).is_some())
        };

        let mut counts = battle.map().with_same_size(0);
        let mut zone = Vec::new();
        for threat in &self.0 {
            for pos in threat.iter_bounding_square() {
                let is_counting = counts.get(pos).is_some_and(|&count| count < Self::MAX_COUNT);
                if is_counting && can_hold_unit(pos) && threat.covers_tile(battle, pos) {
                    if counts[pos] == 0 {
                        zone.push(pos);
                    }
                    counts[pos] += 1;
                }
            }
        }
        zone.into_iter().map(|pos| (pos, counts[pos])).collect()
    }
}

impl Threat {
    /// Returns `None` if `unit` has no rule with a usable attack or skill against an enemy.
    fn new(battle: &Battle, unit: UnitId) -> Option<Self> {
        let combatant = battle.get_combatant(unit);
        if battle.has_secret_rules(unit) {
            return Some(Self::create_worst_case(&combatant));
        }
        let hostile_rules = battle.iter_active_rules(unit).filter(|rule| is_hostile(battle, rule));

        let compute_distances = |combatant: &Combatant| {
            let rules = hostile_rules.clone();
            DistanceSet::union_of(rules.map(|rule| get_distances(combatant, rule.action)))
        };
        let mut attack_distances = compute_distances(&combatant);
        if hostile_rules.clone().all(|rule| is_adjacent_only(rule.range)) {
            attack_distances = attack_distances & DistanceSet::ADJACENT;
        }
        let siege = SiegeThreat::new(battle, unit);
        if attack_distances.is_empty() && siege.is_empty() {
            return None;
        }

        let arc_distances = compute_arc_distances(&combatant, compute_distances);

        let moving_rules = hostile_rules.filter(|rule| rule.range.allows_moving());
        let (mut movement_range, movement_points) = if moving_rules.clone().next().is_some() {
            let profile = MovementProfile::for_unit(battle, unit);
            (MovementRange::for_unit(battle, unit), profile.movement_points)
        } else {
            (MovementRange::from_single_tile(combatant.pos), 0)
        };
        if let Some((post, radius)) = find_common_leash(battle, unit, moving_rules) {
            movement_range = movement_range.restrict_to_radius(post, radius);
        }
        Some(Self {
            unit,
            origin: combatant.pos,
            radius: siege
                .compute_radius(battle, combatant.pos)
                .max(movement_points + attack_distances.max_distance()),
            siege,
            movement_range,
            attack_distances,
            arc_distances,
        })
    }

    /// The coverage of any list of rules, which therefore reveals nothing about the actual ones.
    fn create_worst_case(combatant: &Combatant) -> Self {
        let Combatant { battle, id: unit, .. } = *combatant;
        let compute_distances = |combatant: &Combatant| {
            let item_skills = combatant.character.item_skills.iter().copied();
            let skills = combatant.character.iter_learned_skills().chain(item_skills);
            skills
                .filter(|&skill| battle.data().skills[skill].is_hostile())
                .map(|skill| get_distances(combatant, Action::Use(skill)))
                .fold(get_distances(combatant, Action::Attack), |all, distances| all | distances)
        };
        let attack_distances = compute_distances(combatant);
        let movement_points = MovementProfile::for_unit(battle, unit).movement_points;
        let siege = SiegeThreat::new(battle, unit);
        Self {
            unit,
            origin: combatant.pos,
            radius: siege
                .compute_radius(battle, combatant.pos)
                .max(movement_points + attack_distances.max_distance()),
            siege,
            movement_range: MovementRange::for_unit(battle, unit),
            attack_distances,
            arc_distances: compute_arc_distances(combatant, compute_distances),
        }
    }

    /// Extends the coverage by moves of up to `distance` in total, which ignore terrain and units.
    fn add_distance(&mut self, distance: u32) {
        if distance > 0 {
            let max_distance = self.attack_distances.max_distance() + distance;
            self.attack_distances = DistanceSet::from_range(0, max_distance.min(u128::BITS - 1));
            self.arc_distances = self.attack_distances;
            self.radius += distance.min(u128::BITS);
        }
    }

    fn covers_tile(&self, battle: &Battle, pos: Pos) -> bool {
        let create_goal = || battle.create_goal(pos, self.attack_distances, || self.arc_distances);
        self.origin.distance(pos) <= self.radius
            && (self.movement_range.intersects_goal(battle, create_goal())
                || self.siege.covers_tile(battle, pos))
    }

    /// Iterates over a square that contains every threatened tile. It may extend off the map.
    fn iter_bounding_square(&self) -> impl Iterator<Item = Pos> {
        let origin = self.origin;
        let radius = self.radius as i32;
        (-radius..=radius)
            .flat_map(move |dy| (-radius..=radius).map(move |dx| origin.offset(dx, dy)))
    }
}

/// The result of `compute_distances` for the skills of `combatant` that arc. It is empty without
/// the `line_of_sight` rule, where it is not needed.
fn compute_arc_distances(
    combatant: &Combatant,
    compute_distances: impl Fn(&Combatant) -> DistanceSet,
) -> DistanceSet {
    if combatant.data().rules.has_line_of_sight {
        compute_distances(&combatant.with_blocked_sight())
    } else {
        DistanceSet::EMPTY
    }
}

/// Whether `rule` uses an attack or a skill on an enemy.
fn is_hostile(battle: &Battle, rule: &MovementRule) -> bool {
    match rule.action {
        // `SiegeThreat` covers a siege weapon.
        action if action.get_siege_weapon(battle.data()).is_some() => false,
        action if action.get_tile_skill(battle.data()).is_some() => false,
        Action::Attack | Action::Use(_) => rule.target.is_enemy(),
        Action::Approach
        | Action::Advance
        | Action::Retreat
        | Action::Heal(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => false,
    }
}

fn is_adjacent_only(range: TargetRange) -> bool {
    match range {
        TargetRange::Adjacent => true,
        TargetRange::Map | TargetRange::Reach | TargetRange::InPlace => false,
    }
}

/// Returns the distances at which `combatant` can use `action` on an enemy.
fn get_distances(combatant: &Combatant, action: Action) -> DistanceSet {
    match action {
        Action::Attack => combatant.compute_all_attack_distances(),
        Action::Use(skill) => combatant
            .get_usable_skill(SkillSelection::Skill(skill))
            .map_or(DistanceSet::EMPTY, Skill::get_distances),
        Action::Approach
        | Action::Advance
        | Action::Retreat
        | Action::Heal(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => DistanceSet::EMPTY,
    }
}

/// Returns the fixed post and the `within` radius, if all of `rules` have the same ones.
fn find_common_leash<'a>(
    battle: &Battle,
    unit: UnitId,
    rules: impl Iterator<Item = &'a MovementRule>,
) -> Option<(Pos, u32)> {
    let mut leashes = rules.map(|rule| match rule.post {
        Post::Start | Post::Place(_) => rule.find_leash(battle, unit),
        // The post may move before this unit's turn.
        Post::Leader | Post::Unit(_) => None,
    });
    let first = leashes.next()??;
    leashes.all(|leash| leash == Some(first)).then_some(first)
}
