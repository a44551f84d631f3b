//! Computes a character's stats as a sum of contributions.

use super::{CharacterProgress, Profile, Role};
use crate::rules::data::Database;
use crate::rules::random::derive_seed;
use crate::rules::{ClassId, ItemId, StatId, StatusId};

/// Upper bound on the magnitude of one contribution, so that their sum can't overflow.
const MAX_CONTRIBUTION: i64 = 9_999_999;

/// The source of one term in the value of a stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatContribution {
    /// The class's value at level 1.
    Class(ClassId),
    /// The class's growth.
    ClassLevels,
    /// The subclass's value, including its growth.
    Subclass(ClassId),
    /// Scaling by `enemy_percent`.
    Enemy,
    /// Scaling by `difficulty_percent`.
    Difficulty,
    /// The character's own value at level 1.
    Own,
    /// The character's own growth.
    OwnLevels,
    /// Permanent changes from items and scripts.
    Boosts,
    /// Changes that end with the battle.
    BattleBoosts,
    /// An equipped item.
    Item(ItemId),
    Terrain,
    Status(StatusId),
    /// The correction that clamps the sum to the stat's valid range.
    Limit,
}

/// The owner of a profile. The discriminant is part of the seed for random growth.
#[derive(Clone, Copy)]
enum ProfileOwner {
    Class = 0,
    Subclass = 1,
    Character = 2,
}

impl ProfileOwner {
    const COUNT: u64 = 3;
}

/// The value of a stat in one profile.
struct ProfileStat {
    /// The value at level 1.
    initial: i64,
    /// The growth since level 1.
    gain: i64,
}

impl CharacterProgress {
    /// Returns the value of `stat` without terrain and status effects. Calls `report` with each
    /// non-zero contribution to it.
    pub fn compute_stat(
        &self,
        data: &Database,
        stat: StatId,
        report: &mut impl FnMut(StatContribution, i32),
    ) -> i32 {
        let mut total = 0;
        let mut add = |source, amount: i64| {
            let amount = amount.clamp(-MAX_CONTRIBUTION, MAX_CONTRIBUTION) as i32;
            total += amount;
            if amount != 0 {
                report(source, amount);
            }
        };

        self.add_class_contributions(data, stat, &mut add);
        let profile = &data.characters[self.definition].profile;
        let level = self.own_level.level;
        let own = self.compute_profile_stat(data, stat, ProfileOwner::Character, profile, level);
        add(StatContribution::Own, own.initial);
        add(StatContribution::OwnLevels, own.gain);
        add(StatContribution::Boosts, self.boosts.get(&stat).copied().unwrap_or(0).into());
        add(StatContribution::BattleBoosts, self.get_battle_boost(stat).into());
        self.add_equipment_contributions(data, stat, &mut add);

        let value = total.clamp(0, stat.max_value());
        if value != total {
            report(StatContribution::Limit, value - total);
        }
        value
    }

    /// The sum of the changes to `stat` that end with the battle.
    pub fn get_battle_boost(&self, stat: StatId) -> i32 {
        self.battle_boosts.get(&stat).copied().unwrap_or(0)
    }

    fn add_class_contributions(
        &self,
        data: &Database,
        stat: StatId,
        add: &mut impl FnMut(StatContribution, i64),
    ) {
        let rules = &data.rules.growth;
        let own_profile = &data.characters[self.definition].profile;
        let has_own_growth = own_profile.growth.contains_key(&stat);
        // A character's own value with no growth curve replaces that of its classes.
        if !has_own_growth && own_profile.stats.contains_key(&stat) {
            return;
        }
        let compute_class_stat = |owner, class: ClassId, level| {
            self.compute_profile_stat(data, stat, owner, &data.classes[class].profile, level)
        };

        let (class, progress) = self.class;
        let class_rate = if has_own_growth { rules.class_rate } else { 100 };
        let class_stat = compute_class_stat(ProfileOwner::Class, class, progress.level);
        let initial = apply_percent(class_stat.initial, class_rate);
        let mut sum = apply_percent(class_stat.initial + class_stat.gain, class_rate);
        add(StatContribution::Class(class), initial);
        add(StatContribution::ClassLevels, sum - initial);

        if let Some((subclass, progress)) = self.subclass
            && stat != StatId::MOV
        {
            let subclass_stat =
                compute_class_stat(ProfileOwner::Subclass, subclass, progress.level);
            let amount =
                apply_percent(subclass_stat.initial + subclass_stat.gain, rules.subclass_rate);
            add(StatContribution::Subclass(subclass), amount);
            sum += amount;
        }

        if let Role::Enemy(difficulty) = self.role {
            for (source, percents) in [
                (StatContribution::Enemy, &rules.enemy_percent),
                (StatContribution::Difficulty, &rules.difficulty_percent[difficulty as usize]),
            ] {
                // Scaling must not reduce HP to 0.
                let minimum = i64::from(stat == StatId::HP && sum > 0);
                let scaled = apply_percent(sum, percents[stat]).max(minimum);
                add(source, scaled - sum);
                sum = scaled;
            }
        }
    }

    fn add_equipment_contributions(
        &self,
        data: &Database,
        stat: StatId,
        add: &mut impl FnMut(StatContribution, i64),
    ) {
        let is_offensive_stat = stat == StatId::ATK || stat == StatId::MAG;
        let mut has_weapon = false;
        for &id in self.equipment.values() {
            let item = &data.items[id];
            let is_weapon = item.attack.is_some();
            // The offensive bonus of an off-hand weapon applies only to its own attack.
            if !(is_weapon && has_weapon && is_offensive_stat) {
                add(StatContribution::Item(id), item.bonus[stat].into());
            }
            has_weapon |= is_weapon;
        }
    }

    fn compute_profile_stat(
        &self,
        data: &Database,
        stat: StatId,
        owner: ProfileOwner,
        profile: &Profile,
        level: i32,
    ) -> ProfileStat {
        let base_value = profile.stats.get(&stat).copied().unwrap_or(0);
        let Some(curve) = profile.growth.get(&stat) else {
            return ProfileStat { initial: base_value.into(), gain: 0 };
        };
        let is_random = self.get_setting(data, |profile| profile.random_growth) == Some(true);
        let seed_key = ProfileOwner::COUNT * stat.index() as u64 + owner as u64;
        let seed = is_random.then(|| derive_seed(self.seed, seed_key));
        ProfileStat {
            initial: curve.get_initial_value(base_value).into(),
            gain: curve.compute_gain(base_value, level, data.rules.growth.final_level, seed),
        }
    }
}

fn apply_percent(value: i64, percent: i32) -> i64 {
    value * i64::from(percent) / 100
}
