//! Limits on the size of content files and on their values. Within these limits, no arithmetic
//! in `rules` overflows.

use std::ops::RangeInclusive;

use crate::rules::character::CharacterProgress;

/// The value of `format` that this version reads.
pub const FORMAT_VERSION: i32 = 1;

/// Bytes in a mebibyte.
pub(super) const MIB: usize = 1 << 20;

/// The size of one level or data file.
pub const MAX_FILE_BYTES: usize = MIB;
/// The depth of nested brackets.
pub const MAX_NESTING_DEPTH: usize = 40;
/// Commas and opening brackets in one file. The parser allocates up to 2 KB for each.
pub const MAX_PUNCTUATION_COUNT: usize = 150_000;
/// Files in a data directory.
pub const MAX_DATA_FILES: usize = 100;
/// The total size of the files in a data directory.
pub const MAX_DATA_BYTES: usize = 4 * MIB;
/// The width or height of a map, in tiles.
pub const MAX_MAP_SIDE: usize = 512;
/// PNG files that one level uses.
pub const MAX_IMAGES: usize = 1_024;
/// The size of one PNG file.
pub const MAX_IMAGE_BYTES: usize = 16 * MIB;
/// The pixels of all the images that one level uses.
pub const MAX_TOTAL_PIXELS: u64 = 200_000_000;
/// The width or height of an image, in pixels. WebGL2 guarantees no larger texture.
pub const MAX_IMAGE_SIDE: u32 = 2_048;
/// The size of one audio or font file.
pub const MAX_MEDIA_FILE_BYTES: usize = 32 * MIB;
/// Audio files that one level uses.
pub const MAX_MEDIA_FILES: usize = 512;
/// The total size of the images, audio files and fonts that one level uses.
pub const MAX_TOTAL_ASSET_BYTES: usize = 512 * MIB;
/// Units that one level defines.
pub const MAX_UNITS: usize = 10_000;
/// Characters in an id or a name.
pub const MAX_NAME_LENGTH: usize = 64;
/// An upper bound on the UTF-8 length of a valid id or name.
pub(super) const MAX_NAME_BYTES: usize = MAX_NAME_LENGTH * char::MAX.len_utf8();
/// Characters in a description or a line of dialogue.
pub const MAX_DESCRIPTION_LENGTH: usize = 1_000;
/// Items in a list with no limit of its own, such as movement rules, battle AI rows or `skills`.
pub const MAX_LIST_LENGTH: usize = 64;
/// Movement rules in one level, plus their conditions and waypoints. A template counts once for
/// each use.
pub const MAX_MOVEMENT_RULES_SIZE: usize = 250_000;
/// Links in a chain of `extends`.
pub const MAX_INHERITANCE_DEPTH: usize = 32;
/// The source text that `extends` copies within one table.
pub const MAX_INHERITED_BYTES: usize = 4 * MIB;
/// Skills and traits in one `learns` list, after expanding tags.
pub const MAX_ABILITY_UNLOCKS: usize = 256;
/// Equipment slots in all layers.
pub const MAX_SLOTS: usize = 32;
/// Distinct tags in the `cost_for` of all terrain.
pub const MAX_MOVEMENT_TAGS: usize = u32::BITS as usize;
/// Levels in a campaign.
pub const MAX_CHAPTERS: usize = 100;
/// Items in a campaign's `scenes`, and in its `endings`.
pub const MAX_SCENES: usize = 500;
/// Items in a level's `sides`.
pub const MAX_SIDES: usize = 16;
/// Events in one level, including those of its entries and characters.
pub const MAX_EVENTS: usize = 2_000;
/// Uses of shared events in one level. With `for_each`, each part counts as one.
pub const MAX_EXPANSIONS: usize = 2_000;
/// The source text that the uses of shared events copy in one level.
pub const MAX_EXPANDED_BYTES: usize = 2 * MIB;
/// The depth of shared events that use each other.
pub const MAX_EXPANSION_DEPTH: usize = 8;
/// The tiles that rectangles and `for_each` generate in one level.
pub const MAX_REGION_TILES: usize = 1_000_000;
/// Commands in one event's `then`.
pub const MAX_INSTRUCTIONS: usize = 256;
/// Commands in one event, including nested ones.
pub const MAX_NESTED_INSTRUCTIONS: usize = 1_024;
/// Answers of one `Choice`.
pub const MAX_ANSWERS: usize = 8;
/// Items in a character's `habitats`.
pub const MAX_HABITATS: usize = 4;
/// Items in a character's `phases`.
pub const MAX_AI_PHASES: usize = 16;
/// Status effects in all layers.
pub const MAX_STATUS_EFFECTS: usize = 256;
/// Characters in a formula.
pub const MAX_FORMULA_LENGTH: usize = 200;
/// Conditions in one list, including nested ones.
pub const MAX_CONDITIONS: usize = 256;

/// An amount of a consumable stat such as HP or SP.
pub const POOL_RANGE: RangeInclusive<i32> = 0..=999_999;
/// The value of a stat that is not consumable.
pub const STAT_RANGE: RangeInclusive<i32> = 0..=9_999;
/// Bonuses, skill power, `per_turn` and priorities.
pub const MODIFIER_RANGE: RangeInclusive<i32> = -9_999..=9_999;
/// Distances in tiles, such as skill ranges.
pub const DISTANCE_RANGE: RangeInclusive<i32> = 0..=99;
/// The length of a push, or of a pull if it is negative.
pub const KNOCKBACK_RANGE: RangeInclusive<i32> = -99..=99;
/// Terrain costs, `uses`, durations and `per_agility`.
pub const COUNT_RANGE: RangeInclusive<i32> = 1..=9_999;
/// A skill's `cooldown`. 0 is no cooldown, and removes an inherited one.
pub const COOLDOWN_RANGE: RangeInclusive<i32> = 0..=9_999;
/// The `coefficient` of a growth curve. Higher powers would overflow.
pub const COEFFICIENT_RANGE: RangeInclusive<i32> = -500..=500;
/// Percentages that may exceed 100.
pub const PERCENT_RANGE: RangeInclusive<i32> = 0..=1_000;
/// Actions in one duel.
pub const ACTION_COUNT_RANGE: RangeInclusive<i32> = 0..=32;
/// The `weight` of a battle AI row.
pub const WEIGHT_RANGE: RangeInclusive<i32> = 0..=9_999_999;
/// Percentages up to 100: chances, guards and damage reductions.
pub const CHANCE_RANGE: RangeInclusive<i32> = 0..=100;
/// A part of a whole, in percent, that must not be 0.
pub const NONZERO_PERCENT_RANGE: RangeInclusive<i32> = 1..=100;
/// Resistances, and a status effect's `percent`.
pub const SIGNED_PERCENT_RANGE: RangeInclusive<i32> = -1_000..=1_000;
/// The `slot` of a battle AI row.
pub const AI_SLOT_RANGE: RangeInclusive<i32> = 0..=32;
/// The index of a frame in a sprite sheet.
pub const FRAME_INDEX_RANGE: RangeInclusive<i32> = 0..=65_535;
/// An animation's `fps`.
pub const FRAME_RATE_RANGE: RangeInclusive<i32> = 1..=60;
/// A character's `size`, in percent.
pub const SIZE_RANGE: RangeInclusive<i32> = 50..=200;
/// The level of a character or a class.
pub const LEVEL_RANGE: RangeInclusive<i32> = 1..=CharacterProgress::MAX_LEVEL;
/// Experience, prices and rewards.
pub const AMOUNT_RANGE: RangeInclusive<i32> = 0..=9_999_999;
/// A skill's `costs` and `restores`, and permanent changes to a stat.
pub const POOL_CHANGE_RANGE: RangeInclusive<i32> = -999_999..=999_999;
/// An entry's `clones`, and the `count` of a `Summon`.
pub const SPAWN_COUNT_RANGE: RangeInclusive<i32> = 1..=64;
/// A level's `vision`, in tiles.
pub const VISION_RANGE: RangeInclusive<i32> = 1..=99;
/// The bounds of a `Roll`.
pub const ROLL_RANGE: RangeInclusive<i32> = -1_000..=1_000;
/// The `durability` of a weapon.
pub const DURABILITY_RANGE: RangeInclusive<i32> = 1..=999;
/// The `most_refreshes` rule.
pub const REFRESH_COUNT_RANGE: RangeInclusive<i32> = 1..=9;
