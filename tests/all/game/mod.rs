//! Tests of the Bevy application, with and without a window.

mod app;
mod battle;
#[cfg(target_os = "linux")]
mod window;
