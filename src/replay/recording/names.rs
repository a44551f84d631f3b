//! The string names by which a recording refers to a level's data. Unlike indices, they do not
//! depend on the version of the game that loads the level. The names are part of the file format.

use rustc_hash::FxHashMap;

use crate::rules::condition::Condition;
use crate::rules::script::{Instruction, Owner};
use crate::rules::{ControllerId, Id, Level, Table};

/// A two-way map between indices and names.
#[derive(Default)]
pub struct NameTable {
    names: FxHashMap<usize, String>,
    indices: FxHashMap<String, usize>,
}

impl NameTable {
    fn from_table<I: Id, T>(table: &Table<I, T>, get_name: impl Fn(&T) -> &String) -> Self {
        let mut names = Self::default();
        for (id, row) in table.iter() {
            // An item's inline skill may share its id with another skill.
            let mut name = get_name(row).clone();
            while names.indices.contains_key(&name) {
                name.push('#');
            }
            names.insert(id.index(), name);
        }
        names
    }

    /// Maps `name` to `index`, and returns whether `index` is new. If it is not, it keeps its first
    /// name, and `name` becomes an alias.
    fn insert(&mut self, index: usize, name: String) -> bool {
        let is_new = !self.names.contains_key(&index);
        self.names.entry(index).or_insert_with(|| name.clone());
        self.indices.insert(name, index);
        is_new
    }

    /// Names each latch in `conditions` `{owner}/{n}`, where `n` counts the latches from 0.
    fn insert_latches<'a>(&mut self, owner: &str, conditions: impl Iterator<Item = &'a Condition>) {
        let mut latch_count = 0;
        for condition in conditions {
            condition.visit(&mut |term| {
                if let Condition::Latch(id, _) = term {
                    self.insert(id.index(), format!("{owner}/{latch_count}"));
                    latch_count += 1;
                }
            });
        }
    }

    pub fn get_name(&self, index: usize) -> Option<&str> {
        self.names.get(&index).map(String::as_str)
    }

    pub fn get_index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }
}

/// A [`NameTable`] for each type of id in a level.
pub struct NameTables {
    pub characters: NameTable,
    pub classes: NameTable,
    pub commands: NameTable,
    pub controllers: NameTable,
    pub entries: NameTable,
    pub groups: NameTable,
    pub items: NameTable,
    pub latches: NameTable,
    pub regions: NameTable,
    pub scripts: NameTable,
    pub sides: NameTable,
    pub skills: NameTable,
    pub slots: NameTable,
    pub status_effects: NameTable,
    pub terrain: NameTable,
    pub target_slots: NameTable,
    pub unit_vars: NameTable,
    pub vars: NameTable,
}

impl NameTables {
    pub fn new(level: &Level) -> Self {
        let data = &level.data;
        let mut names = Self {
            characters: NameTable::from_table(&data.characters, |row| &row.label.id),
            classes: NameTable::from_table(&data.classes, |row| &row.label.id),
            commands: NameTable::from_table(&data.commands, |row| &row.label.id),
            controllers: NameTable::default(),
            entries: NameTable::from_table(&level.entries, |row| &row.id),
            groups: NameTable::from_table(&level.groups, |row| row),
            items: NameTable::from_table(&data.items, |row| &row.label.id),
            latches: NameTable::default(),
            regions: NameTable::from_table(&level.regions, |row| &row.id),
            scripts: NameTable::default(),
            sides: NameTable::from_table(&level.sides, |row| &row.id),
            skills: NameTable::from_table(&data.skills, |row| &row.label.id),
            slots: NameTable::from_table(&data.slots, |row| &row.label.id),
            status_effects: NameTable::from_table(&data.status_effects, |row| &row.label.id),
            terrain: NameTable::from_table(&data.terrain, |row| &row.label.id),
            target_slots: NameTable::from_table(&data.target_slots, |row| row),
            unit_vars: NameTable::from_table(&data.unit_vars, |row| &row.id),
            vars: NameTable::from_table(&level.vars, |row| &row.id),
        };
        // Scripts, controllers and latches have no ids, so each is named by where the level defines it.
        names.insert_objectives(level);
        names.insert_entries(level);
        names.insert_battle_ais(level);
        names.insert_scripts(level);
        names.insert_forged_orders(level);
        names
    }

    fn insert_objectives(&mut self, level: &Level) {
        self.latches.insert_latches("victory", level.victory.iter());
        self.latches.insert_latches("defeat", level.defeat.iter());
        let challenge_conditions =
            level.challenge.iter().flat_map(|challenge| &challenge.conditions);
        self.latches.insert_latches("challenge", challenge_conditions);
    }

    fn insert_entries(&mut self, level: &Level) {
        self.controllers.insert(ControllerId::PLAYER.index(), "player".into());
        self.controllers.insert(ControllerId::NO_RULES.index(), "none".into());
        for entry in level.entries.rows() {
            self.insert_controller(level, entry.controller, format!("entry:{}", entry.id));
            let latch_owner = format!("appears:{}", entry.id);
            self.latches.insert_latches(&latch_owner, entry.appearance_conditions.iter());
        }
    }

    fn insert_forged_orders(&mut self, level: &Level) {
        for effect in level.data.status_effects.rows() {
            if let Some(controller) = effect.forged_controller {
                self.insert_controller(level, controller, format!("state:{}", effect.label.id));
            }
        }
    }

    fn insert_battle_ais(&mut self, level: &Level) {
        for definition in level.data.characters.rows() {
            let conditions = definition
                .battle_ais
                .iter()
                .flat_map(|ai| ai.when.iter().chain(ai.rows.iter().flat_map(|row| &row.when)));
            self.latches.insert_latches(&format!("battle_ai:{}", definition.label.id), conditions);
        }
    }

    /// Names each script `{owner}/{n}`, where `n` counts the scripts of its owner from 0.
    fn insert_scripts(&mut self, level: &Level) {
        let mut script_counts = FxHashMap::<String, usize>::default();
        for (id, script) in level.scripts.iter() {
            let owner = match script.owner {
                Owner::Level => "level".into(),
                Owner::Entry(entry) => format!("entry:{}", level.entries[entry].id),
                Owner::Character(character) => {
                    format!("character:{}", level.data.characters[character].label.id)
                }
            };
            let script_count = script_counts.entry(owner.clone()).or_default();
            let name = format!("{owner}/{script_count}");
            *script_count += 1;
            self.latches.insert_latches(&format!("event:{name}"), script.iter_conditions());
            for (index, controller) in script.then.iter().filter_map(get_controller).enumerate() {
                self.insert_controller(level, controller, format!("event:{name}/{index}"));
            }
            self.scripts.insert(id.index(), name);
        }
    }

    /// Also names the latches of the controller's movement rules, unless it already has a name.
    fn insert_controller(&mut self, level: &Level, id: ControllerId, name: String) {
        let latch_owner = format!("orders:{name}");
        if self.controllers.insert(id.index(), name) {
            let rules = level.controllers[id].movement_rules().iter();
            let conditions =
                rules.flat_map(|rule| rule.when.iter().chain(&*rule.only).chain(&*rule.avoid));
            self.latches.insert_latches(&latch_owner, conditions);
        }
    }
}

/// Returns the controller that `instruction` defines, if any.
fn get_controller(instruction: &Instruction) -> Option<ControllerId> {
    match instruction {
        Instruction::Orders(_, controller) => Some(*controller),
        Instruction::Say(..)
        | Instruction::Backdrop(_)
        | Instruction::Choice(_)
        | Instruction::JumpUnless(..)
        | Instruction::Jump(_)
        | Instruction::Camera(..)
        | Instruction::Sound(..)
        | Instruction::Music(..)
        | Instruction::Effect(..)
        | Instruction::Set(..)
        | Instruction::Add(..)
        | Instruction::Roll(..)
        | Instruction::Compute(..)
        | Instruction::ComputeFor(..)
        | Instruction::Remember(..)
        | Instruction::Wait(_)
        | Instruction::Show(..)
        | Instruction::Withdraw(..)
        | Instruction::Summon(..)
        | Instruction::Replace(..)
        | Instruction::Move(..)
        | Instruction::Join(..)
        | Instruction::Change(..)
        | Instruction::Hurt(..)
        | Instruction::Heal(..)
        | Instruction::Refresh(..)
        | Instruction::Revive(..)
        | Instruction::AddState(..)
        | Instruction::RemoveState(..)
        | Instruction::Terrain(..)
        | Instruction::Give(..)
        | Instruction::Take(..)
        | Instruction::Switch(..)
        | Instruction::Seize(..)
        | Instruction::Win
        | Instruction::Lose => None,
    }
}
