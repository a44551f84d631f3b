//! Times the movement AI with each kind of orders, and the bots on each shipped level.
//!
//! Run it with `cargo bench --no-default-features --bench orders`.

use std::num::NonZeroUsize;
use std::sync::Arc;

use divan::Bencher;
use divan::counter::ItemsCount;
use sortie::content::{self, Bundle, LevelOrigin, Source, shipped};
use sortie::editing::{Change, LevelSource, UnitList};
use sortie::rules::{BattleConfig, Level};
use sortie::simulation::{AnswerPolicy, BotPolicy, SimulationConfig, run_simulation};

const TEMPLATES: [&str; 8] =
    ["assault", "intercept", "wary", "coward", "leash", "escort", "invasion", "rush"];
const TARGETS: [&str; 6] = [
    "ClosestFoe, detour: true",
    "ClosestFriend",
    "WeakestFriend",
    "LowestHpFoe",
    "MostEffective(Both)",
    "RandomFoe",
];

fn main() {
    divan::main();
}

/// Every enemy in `war.ron` uses `template`. An item is one unit's turn.
#[divan::bench(args = TEMPLATES, sample_count = 3, sample_size = 1)]
fn run_template(bencher: Bencher, template: &str) {
    bench_war(bencher, &format!(r#"(template: {template:?}, destination: "camp")"#));
}

/// Every enemy in `war.ron` approaches `target` across the whole map. An item is one unit's turn.
#[divan::bench(args = TARGETS, sample_count = 3, sample_size = 1)]
fn approach_target(bencher: Bencher, target: &str) {
    let attack_rule = "(range: Reach, target: Chosen, action: Attack)";
    let approach_rule = format!("(range: Map, action: Approach, target: {target})");
    bench_war(bencher, &format!("(rules: [{attack_rule}, {approach_rule}])"));
}

/// An item is one battle.
#[divan::bench(args = shipped::list_level_ids(), sample_count = 3, sample_size = 1)]
fn play_careless_bot(bencher: Bencher, level_id: &'static str) {
    bench_bot(bencher, level_id, BotPolicy::Careless, 200);
}

/// An item is one battle.
#[divan::bench(args = shipped::list_level_ids(), sample_count = 3, sample_size = 1)]
fn play_careful_bot(bencher: Bencher, level_id: &'static str) {
    bench_bot(bencher, level_id, BotPolicy::Bot, 4);
}

fn bench_war(bencher: Bencher, ai: &str) {
    let level = load_war_with_ai(ai);
    let simulate = || run_simulation(&level, create_config(BotPolicy::Idle, 1, 10), &mut |_| {});
    bencher.counter(ItemsCount::new(simulate().decision_count)).bench_local(simulate);
}

fn bench_bot(bencher: Bencher, level_id: &'static str, policy: BotPolicy, battle_count: u64) {
    let level = LevelOrigin::Shipped(level_id).load().level.expect("a shipped level is valid");
    let config = create_config(policy, battle_count, 100);
    bencher
        .counter(ItemsCount::new(battle_count))
        .bench_local(|| run_simulation(&level, config, &mut |_| {}));
}

fn create_config(policy: BotPolicy, battle_count: u64, turn_limit: u32) -> SimulationConfig {
    SimulationConfig {
        answer_policy: AnswerPolicy::Varied,
        battle_count,
        battle_config: BattleConfig::default(),
        turn_limit,
        policy,
        thread_count: NonZeroUsize::MIN,
    }
}

/// Loads `war.ron` with the RON value `ai` as the `ai` field of every palette entry.
fn load_war_with_ai(ai: &str) -> Arc<Level> {
    let original = LevelSource::parse(include_str!("war.ron").into()).expect("war.ron is RON");
    let bundle = Bundle::from_level(Source::new("", b""));
    let mut source = original.clone();
    for entry in original.iter_entries_in(UnitList::Palette) {
        let change = Change::Set(entry.to_path().join_field("ai"), ai.into());
        source = source.with_change(&change, &bundle).expect("an entry accepts an `ai` field");
    }
    let loaded = content::load_level(Source::new("war.ron", source.text().as_bytes()));
    loaded.level.expect("war.ron is valid with these orders")
}
