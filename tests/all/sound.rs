//! The levels of the built-in music and sound effects, and the selection of battle tracks.

use std::collections::BTreeSet;
use std::sync::Arc;

use sortie::content::effects::EFFECT_CATALOG;
use sortie::content::sounds::{Sound, load_music, load_sound_effects, select_battle_track};
use sortie::content::{LevelOrigin, shipped};
use sortie::synthesizer::{CHANNEL_COUNT, SAMPLE_RATE, StopSignal, Synthesizer};

const SAMPLES_PER_SECOND: usize = SAMPLE_RATE as usize * CHANNEL_COUNT as usize;
const MAX_PEAK_DECIBELS: f32 = -1.0;
/// Every track's RMS level is within 1 dB of this.
const MUSIC_DECIBELS: f32 = -23.0;

fn measure_peak_decibels(samples: &[f32]) -> f32 {
    20.0 * samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)).log10()
}

fn measure_rms_decibels(samples: &[f32]) -> f32 {
    let energy: f64 = samples.iter().map(|&sample| f64::from(sample * sample)).sum();
    10.0 * (energy / samples.len() as f64).log10() as f32
}

/// Returns the largest difference between successive samples of one channel.
fn measure_max_step(samples: &[f32]) -> f32 {
    samples.array_windows().fold(0.0, |max, [first, _, next]| (next - first).abs().max(max))
}

fn check_track(name: &str, track: &Arc<Sound>) {
    assert!(track.duration_seconds >= 60.0, "{name} lasts {} s", track.duration_seconds);
    let loop_index = (track.duration_seconds * SAMPLES_PER_SECOND as f32) as usize;
    let synthesizer = Synthesizer::new(track.clone(), Some(StopSignal::default()));
    let samples: Vec<f32> = synthesizer.take(loop_index + SAMPLES_PER_SECOND).collect();

    let (peak, rms) = (measure_peak_decibels(&samples), measure_rms_decibels(&samples));
    assert!(peak < MAX_PEAK_DECIBELS, "{name} peaks at {peak} dBFS");
    assert!((rms - MUSIC_DECIBELS).abs() < 1.0, "{name} has an RMS level of {rms} dBFS");
    let repeat_rms = measure_rms_decibels(&samples[loop_index..]);
    assert!(repeat_rms > MUSIC_DECIBELS - 10.0, "{name} doesn't loop");
}

#[test]
fn six_tracks_last_a_minute_at_equal_loudness_without_clipping() {
    let tracks = load_music().unwrap();
    assert!(tracks.len() >= 6);
    std::thread::scope(|scope| {
        for (name, track) in &tracks {
            scope.spawn(|| check_track(name, track));
        }
    });
}

#[test]
fn a_track_fades_out_and_ends_after_its_stop_signal() {
    let signal = StopSignal::default();
    let track = load_music().unwrap()["title"].clone();
    let mut synthesizer = Synthesizer::new(track, Some(signal.clone()));
    let mut samples: Vec<f32> = synthesizer.by_ref().take(SAMPLES_PER_SECOND).collect();
    let max_step = measure_max_step(&samples);
    signal.request_stop();
    samples.extend(synthesizer.take(2 * SAMPLES_PER_SECOND));
    samples.extend([0.0; 2]);
    assert_eq!(2 * samples.len() / SAMPLES_PER_SECOND, 3, "the fade must take 0.5 to 1 s");
    assert!(measure_max_step(&samples[SAMPLES_PER_SECOND - 2..]) <= max_step);
}

#[test]
fn every_effect_is_as_loud_as_the_music_ends_in_silence_and_never_clips() {
    for (name, sound) in load_sound_effects().unwrap() {
        let samples: Vec<f32> = Synthesizer::new(sound, None).collect();
        let peak = measure_peak_decibels(&samples);
        assert!(peak < MAX_PEAK_DECIBELS, "{name} peaks at {peak} dBFS");
        let window_levels = samples.chunks(SAMPLES_PER_SECOND / 10).map(measure_rms_decibels);
        let loudest = window_levels.fold(f32::MIN, f32::max);
        assert!(loudest > MUSIC_DECIBELS, "the loudest 100 ms of {name} are at {loudest} dBFS");
        assert!(samples.last().unwrap().abs() < 0.001, "{name} ends with a click");
    }
}

#[test]
fn every_visual_effect_of_a_skill_has_a_sound_that_starts_at_its_impact() {
    let sounds = load_sound_effects().unwrap();
    for effect_name in EFFECT_CATALOG.keys().filter(|name| !name.starts_with("on_")) {
        let name = match effect_name.as_str() {
            "physical" => "hit".into(),
            "heal" => "heal".into(),
            _ => format!("impact_{effect_name}"),
        };
        let sound = sounds.get(&name).unwrap_or_else(|| panic!("sounds.ron has no `{name}`"));
        let synthesizer = Synthesizer::new(sound.clone(), None);
        let onset: Vec<f32> = synthesizer.take(SAMPLES_PER_SECOND / 30).collect();
        assert!(measure_rms_decibels(&onset) > MUSIC_DECIBELS - 3.0, "{name} starts late");
    }
}

#[test]
fn the_default_track_depends_on_the_terrain_and_the_boss() {
    let tracks = load_music().unwrap();
    let level_names = ["the_ford", "the_wood", "the_quarry", "the_town", "the_barrows", "the_pass"];
    let selected_names = level_names.map(|name| {
        select_battle_track(&LevelOrigin::from_shipped_name(name).load().level.unwrap(), &tracks)
    });
    assert_eq!(selected_names, ["march", "tense", "boss", "tense", "dark", "dark"]);
}

#[test]
fn the_campaign_plays_every_battle_track() {
    let played_names: BTreeSet<_> = shipped::list_level_ids()
        .into_iter()
        .map(|id| LevelOrigin::Shipped(id).load().level.unwrap().music.clone().expect(id))
        .chain(["title", "map"].map(String::from))
        .collect();
    assert!(load_music().unwrap().keys().eq(&played_names));
}
