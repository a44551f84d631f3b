//! The presses and drags that an attack, a heal and a buff take, on each device.

use std::ops::{Deref, DerefMut};

use sortie::game::Pointer;
use sortie::rules::{Command, Pos, SkillSelection};
use sortie::storage::settings::InputAction::{Back, Confirm, Down, Left, Next, Right, Up};
use sortie::storage::settings::{DuelPromptMode, Settings};
use tempfile::TempDir;

use super::{Game, TestStore};
use crate::cli::create_temp_directory;

/// Each unit has two actions in a duel, and none can die in one.
const LEVEL: &str = r#"(
    map: ["........", "........", "........", "........"],
    party: [
        (id: "knight", character: "knight", at: [(1, 1)], hp: 20, leader: true),
        (id: "cleric", character: "cleric", at: [(0, 3)]),
        (id: "guard", character: "guard", at: [(3, 3)]),
        (id: "bard", character: "bard", at: [(0, 0)]),
    ],
    palette: [(id: "foe", character: "foe", at: [(4, 1), (7, 3)], ai: (template: "assault"))],
    rules: (actions: (base: 2, most: 2), hit_per_skill: 0),
    skills: {
        "cut": (kind: Physical, power: 2),
        "throw": (kind: Physical, power: 3, range: (2, 2), sp: 1),
        "mend": (kind: Heal, power: 8),
        "bless": (kind: Buff, gives: { "ward": 100 }),
    },
    classes: { "soldier": (attack: "cut", stats: (hp: 40, sp: 4, mov: 3)) },
    characters: {
        "knight": (class: "soldier", look: "captain", skills: ["throw"], readied: Attack),
        "cleric": (class: "soldier", look: "cleric", skills: ["mend"]),
        "guard": (class: "soldier", look: "captain", commands: ["attack", "swap"], items: ["potion"]),
        "bard": (class: "soldier", look: "cleric", skills: ["bless"]),
        "foe": (class: "soldier", look: "brigand"),
    },
)"#;
const KNIGHT: Pos = Pos::new(1, 1);
const CLERIC: Pos = Pos::new(0, 3);
const GUARD: Pos = Pos::new(3, 3);
const BARD: Pos = Pos::new(0, 0);
const FOE: Pos = Pos::new(4, 1);
const DISTANT_FOE: Pos = Pos::new(7, 3);

const FINGER: Pointer = Pointer::Finger(0);
const POINTERS: [Pointer; 2] = [Pointer::Mouse, FINGER];
/// A unit, its target, and the action that is expected between them.
const ACTIONS: [(Pos, Pos, &str); 3] =
    [(KNIGHT, FOE, "attack"), (CLERIC, KNIGHT, "mend"), (BARD, KNIGHT, "bless")];

/// A game, with the directory of the level file that it watches.
struct LevelGame {
    game: Game,
    _directory: TempDir,
}

impl Deref for LevelGame {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for LevelGame {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

fn open_level(level: &str, store: &TestStore) -> LevelGame {
    let directory = create_temp_directory(&[("a.ron", level)]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    LevelGame { game, _directory: directory }
}

fn open_game() -> LevelGame {
    open_level(LEVEL, &TestStore::new())
}

fn open_game_with_prompts(duel_prompt_mode: DuelPromptMode) -> LevelGame {
    let store = TestStore::new();
    let settings = Settings { duel_prompt_mode, ..Settings::default() };
    store.get_repository().update_settings(&Settings::default(), &settings).unwrap();
    open_level(LEVEL, &store)
}

impl Game {
    fn tap_tiles(&mut self, pointer: Pointer, tiles: &[Pos]) -> &mut Self {
        for &pos in tiles {
            self.press_pointer(pointer, pos);
            self.release_pointer(pointer, pos);
        }
        self
    }

    /// Leaves `pointer` down on the last tile.
    fn hold_drag(&mut self, pointer: Pointer, path: &[Pos]) -> &mut Self {
        self.press_pointer(pointer, path[0]);
        for &pos in &path[1..] {
            self.move_pointer(pointer, pos);
        }
        self
    }

    fn drag_along(&mut self, pointer: Pointer, path: &[Pos]) -> &mut Self {
        self.hold_drag(pointer, path).release_pointer(pointer, path[path.len() - 1]);
        self
    }

    fn move_cursor_by_keys(&mut self, from: Pos, to: Pos) -> &mut Self {
        for (offset, keys) in [(to.x - from.x, [Left, Right]), (to.y - from.y, [Up, Down])] {
            self.press_keys(&vec![keys[usize::from(offset > 0)]; offset.unsigned_abs() as usize]);
        }
        self
    }

    /// Describes the player's commands, except those within a duel.
    fn list_commands(&self) -> Vec<String> {
        let playback = self.get_playback().unwrap();
        let get_id = |skill| playback.battle().data().skills[skill].label.id.clone();
        let commands = playback.history().commands().iter();
        commands
            .filter_map(|&command| match command {
                Command::Move { to, .. } => Some(format!("move {} {}", to.x, to.y)),
                Command::Attack { selection: Some(SkillSelection::Skill(skill)), .. }
                | Command::UseSkill { skill, .. } => Some(get_id(skill)),
                Command::Attack { .. } => Some("attack".into()),
                Command::DuelAction(_) => None,
                _ => Some(format!("{command:?}")),
            })
            .collect()
    }

    /// Asserts that a move and `action` have been executed, and that nothing else is asked.
    #[track_caller]
    fn expect_completed_action(&self, action: &str) {
        let commands = self.list_commands();
        assert!(matches!(&commands[..], [_, last] if last == action), "{commands:?}");
        assert!(self.get_playback().unwrap().is_awaiting_command());
        assert_eq!(self.get_menu_name(), None);
    }

    #[track_caller]
    fn expect_no_commands(&mut self) -> &mut Self {
        assert_eq!(self.list_commands(), [""; 0]);
        self
    }
}

#[test]
fn an_attack_a_heal_and_a_buff_take_three_clicks_or_taps() {
    for pointer in POINTERS {
        for (unit, target, action) in ACTIONS {
            let mut game = open_game();
            game.tap_tiles(pointer, &[unit, target]).expect_no_commands();
            game.tap_tiles(pointer, &[target]).expect_completed_action(action);
        }
    }
}

#[test]
fn an_attack_a_heal_and_a_buff_take_three_presses_of_the_confirm_key() {
    for (unit, target, action) in ACTIONS {
        let mut game = open_game();
        game.move_cursor_by_keys(KNIGHT, unit).press_keys(&[Confirm]);
        game.move_cursor_by_keys(unit, target).press_keys(&[Confirm]).expect_no_commands();
        game.press_keys(&[Confirm]).expect_completed_action(action);
    }
}

#[test]
fn an_attack_a_heal_and_a_buff_take_one_drag() {
    for pointer in POINTERS {
        for (unit, target, action) in ACTIONS {
            open_game().drag_along(pointer, &[unit, target]).expect_completed_action(action);
        }
    }
}

#[test]
fn a_drag_acts_from_the_last_tile_that_it_passed() {
    let mut game = open_game();
    game.drag_along(FINGER, &[BARD, Pos::new(0, 1), Pos::new(1, 2), KNIGHT]);
    assert_eq!(game.list_commands(), ["move 1 2", "bless"]);
}

#[test]
fn a_drop_on_a_tile_moves_there_and_a_second_drag_attacks() {
    let destination = Pos::new(3, 1);
    let mut game = open_game();
    game.drag_along(FINGER, &[KNIGHT, destination]).expect_menu("actions");
    game.drag_along(FINGER, &[destination, DISTANT_FOE]).expect_menu("actions");
    game.drag_along(FINGER, &[destination, FOE]).expect_completed_action("attack");
}

#[test]
fn a_drop_on_the_unit_off_the_board_or_on_an_invalid_tile_cancels() {
    let off_board = [Pos::new(1, -1), Pos::new(1, 40)];
    for pointer in POINTERS {
        let mut game = open_game();
        for end in [KNIGHT, DISTANT_FOE, GUARD, Pos::new(6, 0)].into_iter().chain(off_board) {
            game.hold_drag(pointer, &[KNIGHT, FOE]).expect_text("Release to act");
            game.move_pointer(pointer, end);
            game.release_pointer(pointer, end);
            // With a unit selected, these presses would move it.
            game.tap_tiles(pointer, &[Pos::new(2, 1); 2]).expect_no_commands();
        }
    }
}

#[test]
fn a_second_finger_or_the_back_key_cancels_a_drag() {
    let mut game = open_game();
    game.hold_drag(FINGER, &[KNIGHT, FOE]).expect_text("Release to act");
    game.tap_tiles(Pointer::Finger(1), &[GUARD]).release_pointer(FINGER, FOE);
    game.expect_no_commands().hold_drag(Pointer::Mouse, &[KNIGHT, FOE]);
    game.expect_text("Release to act").press_keys(&[Back]);
    game.release_pointer(Pointer::Mouse, FOE);
    assert_eq!(game.expect_no_commands().get_menu_name(), None);
}

#[test]
fn a_drag_pans_unless_it_starts_on_a_unit_that_can_act() {
    let wide_level = LEVEL.replace("........", &".".repeat(60));
    for (start, expected_to_pan) in [(FOE, true), (Pos::new(5, 2), true), (GUARD, false)] {
        let mut game = open_level(&wide_level, &TestStore::new());
        let position = game.get_tile_position(KNIGHT);
        game.drag_along(FINGER, &[start, start.offset(-1, 0)]);
        assert_eq!(game.get_tile_position(KNIGHT) != position, expected_to_pan, "{start}");
    }
}

#[test]
fn a_first_tap_previews_a_tile_and_a_second_moves_there() {
    let mut game = open_game();
    game.tap_tiles(FINGER, &[KNIGHT, Pos::new(2, 1), Pos::new(2, 0)]).expect_no_commands();
    game.expect_text("Tap again").expect_text("In reach of");
    game.tap_tiles(FINGER, &[Pos::new(2, 0)]).expect_menu("actions");
    assert_eq!(game.list_commands(), ["move 2 0"]);
}

#[test]
fn a_press_on_an_ally_selects_it_unless_a_skill_would_help_it() {
    // The guard is unhurt, and has only a potion and a swap for the wounded knight.
    let mut game = open_game();
    game.tap_tiles(Pointer::Mouse, &[CLERIC, GUARD, KNIGHT, FOE, FOE]);
    assert_eq!(game.list_commands(), ["move 3 1", "attack"]);
}

#[test]
fn an_aimed_ally_can_be_selected_instead() {
    let mut game = open_game();
    game.tap_tiles(FINGER, &[CLERIC, KNIGHT]).press_buttons(&["Select Knight"]);
    game.tap_tiles(FINGER, &[FOE, FOE]);
    assert_eq!(game.list_commands(), ["move 3 1", "attack"]);
}

#[test]
fn another_skill_gets_a_destination_in_its_own_range() {
    let mut game = open_game();
    game.tap_tiles(FINGER, &[KNIGHT, FOE]).press_buttons(&["Throw", "Attack"]);
    let mut keyboard_game = open_game();
    keyboard_game.tap_tiles(FINGER, &[KNIGHT, FOE]).press_keys(&[Next, Confirm]);
    assert_eq!(game.list_commands(), ["move 2 1", "throw"]);
    assert_eq!(keyboard_game.list_commands(), game.list_commands());
}

#[test]
fn the_first_action_of_a_duel_is_not_asked_again() {
    for mode in [DuelPromptMode::OwnDuels, DuelPromptMode::Always] {
        let mut game = open_game_with_prompts(mode);
        game.drag_along(FINGER, &[KNIGHT, FOE]).expect_menu("duel");
        game.press_buttons(&["Cut"]).expect_completed_action("attack");
    }
}

#[test]
fn step_by_step_asks_for_each_action_of_one_duel() {
    let mut game = open_game();
    game.tap_tiles(FINGER, &[KNIGHT, FOE]).press_buttons(&["Step by step", "Charge", "Cut"]);
    game.expect_completed_action("attack");
    game.tap_tiles(FINGER, &[GUARD, FOE]);
    assert!(game.has_button("Step by step"));
}

#[test]
fn a_choice_with_one_option_is_not_asked() {
    // The guard's duel menu has only its attack.
    let mut game = open_game_with_prompts(DuelPromptMode::Always);
    game.drag_along(FINGER, &[GUARD, FOE]).expect_completed_action("attack");

    // The cleric has one attack to reply with, and one target to heal.
    game.drag_along(FINGER, &[CLERIC, Pos::new(1, 2)]);
    assert!(!game.has_button("Reply with"));
    assert_eq!(game.press_buttons(&["Mend"]).list_commands()[2..], ["move 1 2", "mend"]);
}

#[test]
fn a_healer_approaches_from_the_tile_that_no_enemy_threatens() {
    // Both tiles beside the knight are equally near. A foe on either side reaches only its own.
    for (foe_x, expected_move) in [(0, "move 5 0"), (8, "move 3 0")] {
        let level = format!(
            r#"(
                map: [".........", "....#....", "........."],
                party: [
                    (id: "knight", character: "knight", at: [(4, 0)], hp: 5),
                    (id: "cleric", character: "cleric", at: [(4, 2)]),
                ],
                palette: [(id: "foe", character: "foe", at: [({foe_x}, 0)], ai: (template: "assault"))],
                characters: {{ "foe": (class: "soldier", stats: (mov: 2)) }},
            )"#
        );
        let mut game = open_level(&level, &TestStore::new());
        game.click_tile(4, 2);
        // The mouse crosses both tiles on its way, which must not choose either.
        for x in [5, 3] {
            game.move_pointer(Pointer::Mouse, Pos::new(x, 0));
        }
        game.click_tile(4, 0).click_tile(4, 0);
        assert_eq!(game.list_commands(), [expected_move, "mend"]);
    }
}

#[test]
fn a_healer_prefers_a_ranged_heal_to_a_threatened_tile() {
    // The only free tile beside the knight is on the foe's side.
    let level = r#"(
        map: ["......."],
        party: [
            (id: "cleric", character: "cleric", at: [(1, 0)]),
            (id: "mage", character: "mage", at: [(2, 0)]),
            (id: "knight", character: "knight", at: [(3, 0)], hp: 5),
        ],
        palette: [(id: "foe", character: "bandit", at: [(6, 0)], ai: (template: "assault"))],
    )"#;
    let mut game = open_level(level, &TestStore::new());
    game.click_tile(1, 0).click_tile(3, 0).click_tile(3, 0);
    assert_eq!(game.list_commands(), ["prayer"]);
}
