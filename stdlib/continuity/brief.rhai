//! Text and records cut to size. The end of a session has little time, and mostly needs no more than this.

/// `text` on one line, without secrets, in at most `max` characters and one and a half times as many bytes of JSON.
fn short(text, max) {
    let line = redact(text).one_line().clip(max);
    while json_string(line).bytes > max * 3 / 2 { line = line.clip(line.len * 4 / 5); }
    line
}

/// `record` in at most `limit` bytes of JSON, for which its list `field` loses its first items.
fn fit(record, field, limit) {
    while json_string(record).bytes > limit && !record[field].is_empty() { record[field].shift(); }
    record
}
