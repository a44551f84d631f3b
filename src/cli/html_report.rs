//! The output of `sortie sim --report`: a self-contained HTML page without scripts.

use maud::{DOCTYPE, Html, html};

use crate::describe::format_count;
use crate::rules::data::Terrain;
use crate::rules::{Battle, Grid, Outcome, Pos, SideId};
use crate::simulation::{
    AnswerSummary, BotPolicy, DeathSummary, SimulationConfig, SimulationCounters, SimulationReport,
    UsageCount,
};

const STYLESHEET: Html = Html::from_already_escaped_const(include_str!("report.css"));

const PARTY_COLOR: &str = "#58a0ff";
const ENEMY_COLOR: &str = "#ff7a4d";
const UNDECIDED_COLOR: &str = "#837e99";
const PARTY_RING_COLOR: &str = "#cfe3ff";
const ENEMY_RING_COLOR: &str = "#ffd0bd";
/// The colours of impassable, very slow and slow terrain. Other terrain shows the background.
const TERRAIN_COLORS: [&str; 3] = ["#121019", "#22304d", "#34463f"];
/// The opacity of the least frequent tiles in a heat map, so that they stay visible.
const MIN_HEAT_OPACITY: f64 = 0.08;

// The histogram's dimensions, in SVG user units.
const HISTOGRAM_WIDTH: f64 = 1000.0;
const HISTOGRAM_BAR_HEIGHT: f64 = 160.0;
const MIN_BIN_COUNT: u32 = 8;
const MAX_BIN_COUNT: u32 = 50;

/// The number of killers that are listed for each palette entry.
const MAX_KILLERS: usize = 4;

/// Renders the page. `battle` must be in its initial state, since the maps mark its units.
pub(super) fn render_report(
    battle: &Battle,
    config: SimulationConfig,
    counters: &SimulationCounters,
    report: &SimulationReport,
) -> String {
    let level_name = &battle.level().name;
    let [_, _, max_turns] = report.turn_range;
    let [party_moves, other_moves] = &counters.move_heat_maps;
    let [party_deaths, other_deaths] = &counters.death_heat_maps;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { (level_name) }
                style { (STYLESHEET) }
            }
            body {
                h1 { (level_name) }
                p { (describe_config(config, report.battles)) }
                (render_key_figures(report))
                section {
                    h2 { "When battles end" }
                    (render_histogram(counters, max_turns))
                    small { "By turn. Wins are blue, defeats orange, and the others grey." }
                }
                section {
                    h2 { "Heat maps" }
                    div.maps {
                        (render_heat_map(battle, "Where the party moves to", party_moves, PARTY_COLOR))
                        (render_heat_map(battle, "Where the others move to", other_moves, ENEMY_COLOR))
                        (render_heat_map(battle, "Where the party falls", party_deaths, PARTY_COLOR))
                        (render_heat_map(battle, "Where the others fall", other_deaths, ENEMY_COLOR))
                    }
                    small { "Rings are where units start." }
                }
                (render_bar_chart("Falls", report.deaths.iter().map(Bar::from_deaths), report))
                @for (title, usages) in report.get_usage_sections() {
                    (render_bar_chart(title, usages.iter().map(Bar::from_usage), report))
                }
                (render_bar_chart("Answers", report.answers.iter().map(Bar::from_answer), report))
            }
        }
    };
    page.into_string()
}

fn describe_config(config: SimulationConfig, battle_count: u64) -> String {
    let player = match config.policy {
        BotPolicy::Idle => "idle",
        BotPolicy::Careless => "careless",
        BotPolicy::Bot => "the careful bot",
    };
    format!(
        "{} from seed {}. Player: {player}. Difficulty: {:?}.",
        format_count(battle_count, "battle"),
        config.battle_config.seed,
        config.battle_config.difficulty,
    )
}

fn render_key_figures(report: &SimulationReport) -> Html {
    let [min_turns, median_turns, max_turns] = report.turn_range;
    let format_seed = |seed: Option<u64>| seed.map_or("none".into(), |seed| seed.to_string());
    let figures = [
        (
            format!("{:.1}%", 100.0 * report.win_rate),
            format!("won; {}", report.format_win_interval()),
        ),
        (median_turns.to_string(), format!("turns; from {min_turns} to {max_turns}")),
        (report.undecided.to_string(), "undecided".into()),
        (format_seed(report.win_seed), "seed of a win".into()),
        (format_seed(report.loss_seed), "seed of a loss".into()),
    ];
    html! {
        section.figures {
            @for (value, caption) in figures {
                div { b { (value) } small { (caption) } }
            }
        }
    }
}

/// The number of battles with each outcome, indexed by `Outcome as usize`.
type OutcomeCounts = [u64; 4];

/// Renders a stacked histogram of the battles' final turns, of which `max_turn` is the greatest.
fn render_histogram(counters: &SimulationCounters, max_turn: u32) -> Html {
    let turns_per_bin = max_turn.div_ceil(MAX_BIN_COUNT).max(1);
    let bin_count = max_turn.div_ceil(turns_per_bin).max(MIN_BIN_COUNT);
    let mut bins = vec![OutcomeCounts::default(); bin_count as usize];
    for (&(turn, outcome), count) in &counters.endings {
        bins[(turn.saturating_sub(1) / turns_per_bin) as usize][outcome as usize] += count;
    }
    let max_total = bins.iter().map(|bin| bin.iter().sum::<u64>()).max().unwrap_or(0).max(1);
    let bin_width = HISTOGRAM_WIDTH / f64::from(bin_count);
    html! {
        svg viewBox="0 0 1000 180" role="img" {
            @for (index, bin) in (0..bin_count).zip(&bins) {
                @let left = f64::from(index) * bin_width;
                (render_stacked_bar(bin, max_total, left, bin_width))
                text x=(format!("{:.1}", left + bin_width / 2.0)) y="176" {
                    ((index + 1) * turns_per_bin)
                }
            }
        }
    }
}

/// Renders one bin of the histogram. A total of `max_total` has the full height.
fn render_stacked_bar(counts: &OutcomeCounts, max_total: u64, left: f64, width: f64) -> Html {
    let mut top = HISTOGRAM_BAR_HEIGHT;
    let segments = [
        (Outcome::Victory, PARTY_COLOR),
        (Outcome::Defeat, ENEMY_COLOR),
        (Outcome::Undecided, UNDECIDED_COLOR),
        (Outcome::Retreat, UNDECIDED_COLOR),
    ]
    .map(|(outcome, color)| {
        let count = counts[outcome as usize];
        let height = HISTOGRAM_BAR_HEIGHT * count as f64 / max_total as f64;
        top -= height;
        html! {
            rect x=(format!("{:.1}", left + 1.0)) y=(format!("{top:.1}"))
                width=(format!("{:.1}", width - 2.0)) height=(format!("{height:.1}")) fill=(color)
            {
                title { (format!("{outcome:?}: {count}")) }
            }
        }
    });
    html! { @for segment in segments { (segment) } }
}

/// Renders `counts` in `color` over the terrain, with a ring for each unit of `battle`.
fn render_heat_map(battle: &Battle, caption: &str, counts: &Grid<u64>, color: &str) -> Html {
    let max_count = counts.iter_positions().map(|pos| counts[pos]).max().unwrap_or(0);
    let view_box = format!("0 0 {} {}", counts.width(), counts.height());
    html! {
        figure {
            svg viewBox=(view_box) role="img" shape-rendering="crispEdges" style="background:#4a4660" {
                @for terrain_color in TERRAIN_COLORS {
                    path fill=(terrain_color) d=(format_terrain_path(battle, terrain_color)) {}
                }
                @for pos in counts.iter_positions().filter(|&pos| counts[pos] > 0) {
                    @let opacity = (counts[pos] as f64 / max_count as f64).sqrt().max(MIN_HEAT_OPACITY);
                    rect x=(pos.x) y=(pos.y) width="1" height="1" fill=(color)
                        opacity=(format!("{opacity:.2}"))
                    {
                        title { (format!("{pos}: {}", counts[pos])) }
                    }
                }
                @for unit in battle.units().rows().iter().filter(|unit| unit.is_active()) {
                    (render_unit_ring(unit.pos, unit.side))
                }
            }
            figcaption { (caption) }
        }
    }
}

fn get_terrain_color(terrain: &Terrain) -> Option<&'static str> {
    let [impassable, very_slow, slow] = TERRAIN_COLORS;
    match terrain.cost {
        _ if terrain.is_impassable => Some(impassable),
        6.. => Some(very_slow),
        2..6 => Some(slow),
        ..2 => None,
    }
}

/// Returns SVG path data that covers every tile whose terrain has `color`.
fn format_terrain_path(battle: &Battle, color: &str) -> String {
    let positions = battle.map().iter_positions();
    positions
        .filter(|&pos| get_terrain_color(battle.get_terrain(pos)) == Some(color))
        .map(|Pos { x, y }| format!("M{x} {y}h1v1h-1z"))
        .collect()
}

fn render_unit_ring(pos: Pos, side: SideId) -> Html {
    let color = if side == SideId::PARTY { PARTY_RING_COLOR } else { ENEMY_RING_COLOR };
    html! {
        circle cx={ (pos.x) ".5" } cy={ (pos.y) ".5" } r=".26" fill="none" stroke=(color)
            stroke-width=".08" shape-rendering="auto" {}
    }
}

/// One row of a bar chart.
struct Bar<'a> {
    label: &'a str,
    description: String,
    /// The total over all battles.
    count: u64,
}

impl<'a> Bar<'a> {
    fn from_deaths(deaths: &'a DeathSummary) -> Self {
        let description = deaths.format_killers(MAX_KILLERS);
        Self { label: &deaths.entry, description, count: deaths.count }
    }

    fn from_answer(summary: &'a AnswerSummary) -> Self {
        let AnswerSummary { question, answer, .. } = summary;
        let description = format!("{question} {answer} ({})", summary.format_win_rate());
        Self { label: &summary.script_name, description, count: summary.battles }
    }

    fn from_usage(usage: &'a UsageCount) -> Self {
        let description = if usage.description.is_empty() {
            String::new()
        } else {
            format!("{}. {}", usage.number, usage.description)
        };
        Self { label: &usage.owner, description, count: usage.count }
    }
}

/// Renders each of `bars` with its mean count per battle. Renders nothing if `bars` is empty.
fn render_bar_chart<'a>(
    title: &str,
    bars: impl Iterator<Item = Bar<'a>>,
    report: &SimulationReport,
) -> Html {
    let bars: Vec<_> = bars.collect();
    let Some(max_count) = bars.iter().map(|bar| bar.count).max() else { return html! {} };
    html! {
        section {
            h2 { (title) ", in an average battle" }
            table {
                @for bar in &bars {
                    @let width_percent = 100.0 * bar.count as f64 / max_count.max(1) as f64;
                    tr class=[(bar.count == 0).then_some("never")] {
                        td { (bar.label) }
                        td { (bar.description) }
                        @if bar.count == 0 {
                            td { "never" }
                        } @else {
                            td { (format!("{:.2}", report.compute_mean(bar.count))) }
                        }
                        td { i style=(format!("width:{width_percent:.1}%")) {} }
                    }
                }
            }
        }
    }
}
