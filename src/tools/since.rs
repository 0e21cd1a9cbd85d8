//! The `--since` of `log` and `replay`.

use jiff::{Span, Timestamp, ZonedDateTime, civil::DateTime, tz::TimeZone};

/// A while before now, an instant, or a local date or time.
pub fn parse(text: &str) -> Result<Timestamp, String> {
    let ago = || ZonedDateTime::now().checked_sub(text.parse::<Span>().ok()?.abs()).ok();
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(TimeZone::system()).ok();
    let parsed = text.parse().ok().or_else(|| ago().or_else(local).map(|time| time.timestamp()));
    parsed.ok_or_else(|| "write a while, as in 30m, 2h or 7d, or a date, as in 2027-01-31".to_owned())
}
