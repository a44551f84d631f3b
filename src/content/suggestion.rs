//! Suggests the intended name for an unknown one.

use super::limits;

/// A longer list of valid names is abbreviated.
const MAX_LISTED_NAMES: usize = 64;
/// The budget of character comparisons for one search. It covers thousands of typical ids.
const MAX_COMPARISON_COUNT: usize = 500_000;

/// Terms that other tactics games use, each with the equivalent names in order of preference.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["enemies", "enemy", "foes", "monsters", "units", "spawns"], &["palette"]),
    (&["players", "player", "heroes", "allies", "team", "army"], &["party"]),
    (&["tiles", "grid", "layout"], &["map"]),
    (&["regions", "areas", "zones"], &["places"]),
    (&["triggers", "scripts"], &["events"]),
    (&["objective", "objectives", "goal", "win"], &["victory"]),
    (&["lose", "loss"], &["defeat"]),
    (&["fog", "sight"], &["vision"]),
    (&["title"], &["name"]),
    (&["pos", "position", "start"], &["at"]),
    (&["behavior", "behaviour", "orders"], &["ai"]),
    (&["faction", "team"], &["side"]),
    (&["lv", "lvl"], &["level"]),
    (&["job"], &["class"]),
    (&["inventory"], &["items"]),
    (&["weapon", "gear"], &["equipment"]),
    (&["abilities", "spells"], &["skills"]),
    (&["status", "statuses", "effects"], &["states", "gives"]),
    (&["growths"], &["growth"]),
    (&["sprite", "image", "icon"], &["look"]),
    (&["might", "mt", "damage"], &["power"]),
    (&["hit"], &["accuracy", "skl"]),
    (&["crit"], &["critical"]),
    (&["trigger", "timing"], &["on"]),
    (&["if", "condition", "conditions"], &["when"]),
    (&["do", "actions", "commands"], &["then"]),
    (&["spd", "speed", "agility"], &["agi"]),
    (&["str", "strength", "attack", "pow"], &["atk"]),
    (&["defense", "defence", "armor", "armour"], &["def"]),
    (&["magic", "int"], &["mag"]),
    (&["resistance", "mdef"], &["res"]),
    (&["dex", "skill", "accuracy"], &["skl"]),
    (&["avo", "avoid", "eva", "evasion", "dodge"], &["rea"]),
    (&["move", "movement"], &["mov"]),
    (&["health", "life"], &["hp"]),
    (&["mp", "mana"], &["sp"]),
    (&["turn", "turnstart", "newturn"], &["PhaseStart"]),
    (&["turnend"], &["PhaseEnd"]),
    (&["death", "dies", "die", "dead", "killed", "defeated"], &["Falls", "Fallen"]),
    (&["killall", "defeatall"], &["Rout"]),
    (&["visit", "talk", "interact"], &["Command"]),
    (&["spawn", "reinforce"], &["Summon"]),
    (&["dialogue", "dialog", "message"], &["Say"]),
    (&["damage"], &["Hurt"]),
    (&["teleport", "warp"], &["Move"]),
    (&["recruit"], &["Join"]),
    (&["player"], &["Party"]),
    (&["aggressive", "charge"], &["assault"]),
    (&["guard", "stationary"], &["defense"]),
];

/// The help text for an unknown name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suggestion {
    /// The most likely intended name, or else the list of valid names.
    pub help: String,
    /// The list of valid names, if `help` suggests one of several.
    pub note: Option<String>,
}

/// Suggests a replacement for `name` among `valid_names`. Returns `None` if there are none.
pub fn suggest_name(
    name: &str,
    valid_names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<Suggestion> {
    let valid_names: Vec<_> = valid_names.into_iter().collect();
    let candidates: Vec<&str> = valid_names
        .iter()
        .map(AsRef::as_ref)
        .filter(|candidate| candidate.len() <= limits::MAX_NAME_BYTES)
        .collect();
    if candidates.is_empty() {
        return None;
    }
    let list = format_candidates(&candidates);
    let name = name.to_lowercase();
    let best_match = find_synonym(&name, &candidates).or_else(|| find_similar(&name, &candidates));
    Some(match best_match {
        Some(best_match) => Suggestion {
            help: format!("did you mean `{best_match}`?"),
            note: (candidates.len() > 1).then_some(list),
        },
        None => Suggestion { help: list, note: None },
    })
}

fn format_candidates(candidates: &[&str]) -> String {
    let (listed, omitted) = candidates.split_at(candidates.len().min(MAX_LISTED_NAMES));
    let list = listed.join(", ");
    match omitted.len() {
        0 => format!("expected one of: {list}"),
        omitted_count => format!("expected one of: {list} and {omitted_count} more"),
    }
}

/// Finds the candidate that [`SYNONYMS`] gives for the lower-case `name`.
fn find_synonym<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    SYNONYMS
        .iter()
        .filter(|(terms, _)| terms.contains(&name))
        .flat_map(|(_, equivalents)| *equivalents)
        .find_map(|equivalent| {
            candidates.iter().copied().find(|candidate| candidate.eq_ignore_ascii_case(equivalent))
        })
}

/// Finds the candidate with the lowest edit distance from the lower-case `name`, if that distance
/// is at most a third of the name's length, rounded up.
fn find_similar<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let mut comparison_count = 0;
    let (distance, closest) = candidates
        .iter()
        .take_while(|candidate| {
            comparison_count += (name.len() + 1) * (candidate.len() + 1);
            comparison_count <= MAX_COMPARISON_COUNT
        })
        .map(|&candidate| (strsim::osa_distance(name, &candidate.to_lowercase()), candidate))
        .min_by_key(|&(distance, _)| distance)?;
    let length = name.chars().count();
    (distance <= length.div_ceil(3) && distance < length).then_some(closest)
}
