//! Logs Bevy's errors to the browser's console, at a fraction of the size of Bevy's own logger.

use std::fmt::{Debug, Write};

use tracing::{Event, Level, Metadata, Subscriber, field, span};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

pub fn install_error_logger() {
    // It fails only if a subscriber is already installed.
    let _ = tracing::subscriber::set_global_default(ErrorLogger);
}

struct ErrorLogger;

impl Subscriber for ErrorLogger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() == Level::ERROR
    }

    fn event(&self, event: &Event) {
        let mut message = String::new();
        event.record(&mut |_: &field::Field, value: &dyn Debug| {
            let _ = write!(message, "{value:?} ");
        });
        log_error(&message);
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
