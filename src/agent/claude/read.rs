//! Bytes to an event, or to the reason why there is none.

use crate::base::json;
use crate::model::{Event, Kind};
use crate::sys::memory;
use std::io::{ErrorKind, Read};

const MAX_EVENT_BYTES: usize = 64 << 20;
/// One of the sizes that the buffer passes through.
const LARGE_EVENT_BYTES: usize = 128 << 10;
/// Bounds the work spent on input that only looks complete.
const MAX_EARLY_PARSES: usize = 3;

pub struct Unreadable {
    pub cause: String,
    /// The event's name, if it can be told all the same.
    pub name: Option<String>,
}

impl Unreadable {
    fn new(bytes: &[u8], cause: impl std::fmt::Display) -> Self {
        const KEY: &[u8] = b"\"hook_event_name\"";
        let names = memchr::memmem::find_iter(bytes, KEY).filter_map(|at| {
            let value = bytes[at + KEY.len()..].trim_ascii_start().strip_prefix(b":")?;
            serde_json::Deserializer::from_slice(value).into_iter::<String>().next()?.ok()
        });
        // A tool's input can hold the key too, and must not talk a refusal down to a notice.
        let known = names.filter_map(|name| Kind::named(&name));
        let name = known.min_by_key(|kind| !kind.gates_tool()).map(|kind| kind.name.to_owned());
        Self { cause: format!("the event cannot be read: {cause}"), name }
    }
}

/// Reads one event. It returns once the event is whole, even if `input` stays open.
pub fn read_event(mut input: impl Read) -> Result<Event, Unreadable> {
    let mut buffer = vec![0; 2048];
    let (mut length, mut early_parses) = (0, 0);
    loop {
        if length == buffer.len() {
            if length == LARGE_EVENT_BYTES {
                memory::expect_large_event();
            }
            buffer.resize(length + length.min(1 << 16), 0);
        }
        let count = match input.read(&mut buffer[length..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(Unreadable::new(&buffer[..length], error)),
            Ok(count) => count,
        };
        length += count;
        let bytes = &buffer[..length];
        if length > MAX_EVENT_BYTES {
            return Err(Unreadable::new(bytes, "it is over the limit of 64 MiB"));
        }
        let last = bytes[length - count..].trim_ascii_end().last();
        let may_be_whole = last == Some(&b'}') && early_parses < MAX_EARLY_PARSES;
        if count > 0 && !may_be_whole {
            continue;
        }
        early_parses += 1;
        let parsed = match json::parse(bytes) {
            Err(error) if error.is_eof() && count > 0 => continue,
            Err(_) if bytes.trim_ascii().is_empty() => Err("it is empty".to_owned()),
            Err(error) => Err(format!("it is not valid JSON: {error}")),
            Ok(payload) => Event::new(payload),
        };
        return parsed.map_err(|cause| Unreadable::new(bytes, cause));
    }
}
