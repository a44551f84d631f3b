//! A histogram of the HP that a unit may have left.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::describe;
use crate::game::ui::widgets::{column, row};
use crate::game::ui::{Element, theme};

/// The maximum number of bars, not counting the one for 0 HP.
const MAX_BAR_COUNT: i32 = 32;
const MIN_BAR_HEIGHT: f32 = 2.0;
const MAX_BAR_HEIGHT: f32 = 32.0;

/// The HP values of one bar that are possible, and their total probability.
#[derive(Clone, Default)]
struct Bar {
    distribution: BTreeMap<i32, f64>,
    probability: f64,
}

/// Shows `hp_distribution`, the probability of each HP value, from 0 on the left to `max_hp` on the
/// right.
pub(super) fn build_hp_chart(hp_distribution: &BTreeMap<i32, f64>, max_hp: i32) -> Element {
    // A level gained in the predicted phase can raise the HP above the current maximum.
    let max_hp = hp_distribution.keys().copied().fold(max_hp.max(1), i32::max);
    let bar_count = max_hp.min(MAX_BAR_COUNT);
    let mut bars = vec![Bar::default(); bar_count as usize + 1];
    for (&hp, &probability) in hp_distribution {
        // It is rounded up, so that only 0 HP is in the first bar.
        let bar = &mut bars[((hp * bar_count + max_hp - 1) / max_hp) as usize];
        bar.distribution.insert(hp, probability);
        bar.probability += probability;
    }

    let max_probability = bars.iter().map(|bar| bar.probability).fold(0.0, f64::max);
    let plot = row(2.0).children(bars.iter().map(|bar| build_bar(bar, max_probability)));
    let hp_axis =
        row(4.0).style(|node| node.justify_content = JustifyContent::SpaceBetween).children([
            build_axis_label("0").color(theme::ORANGE),
            build_axis_label("HP left afterwards"),
            build_axis_label(&max_hp.to_string()),
        ]);
    let chance_axis = column(0.0).style(|node| node.align_items = AlignItems::End).children([
        build_axis_label(&describe::format_percent(max_probability)),
        build_axis_label("chance"),
    ]);
    row(6.0)
        .style(|node| node.align_items = AlignItems::Start)
        .tooltip("Each bar is the chance of ending with that much HP. At 0 the unit falls.")
        .children([chance_axis, column(0.0).grow().children([plot, hp_axis])])
}

fn build_axis_label(text: &str) -> Element {
    Element::text(text, 12.0, theme::TEXT_MUTED).no_wrap()
}

fn build_bar(bar: &Bar, max_probability: f64) -> Element {
    let build_column = |height: f32, color| {
        let fill =
            Element::default().grow().background(color).style(|node| node.height = px(height));
        row(0.0).grow().child(fill).style(|node| {
            node.height = px(MAX_BAR_HEIGHT);
            node.align_items = AlignItems::End;
        })
    };
    if bar.probability == 0.0 {
        return build_column(MIN_BAR_HEIGHT, theme::BUTTON);
    }
    let fraction = (bar.probability / max_probability) as f32;
    let color = if bar.distribution.contains_key(&0) { theme::ORANGE } else { theme::LIGHT_BLUE };
    let percent = describe::format_percent(bar.probability);
    build_column(MIN_BAR_HEIGHT.lerp(MAX_BAR_HEIGHT, fraction), color)
        .tooltip(format!("{}: {percent}", describe::format_hp_range(&bar.distribution)))
}
