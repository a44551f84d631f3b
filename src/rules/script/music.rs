//! The music that scripts select. It is battle state, so that loading and rewinding restore it.

use crate::rules::{Battle, Event, EventPayload, EventSink};

impl Battle {
    /// The name or path of the music that a script or the level selected. It is empty for silence,
    /// and `None` if neither selected any.
    pub fn get_music(&self) -> Option<&str> {
        self.script_queue.music.as_deref().or(self.level.music.as_deref())
    }

    pub(super) fn change_music(&mut self, name: &str, emit: &mut impl EventSink) {
        self.script_queue.music = Some(name.into());
        let payload = self.store_payload(EventPayload::AssetName(name.into()));
        emit(Event::MusicChanged { payload });
    }
}
