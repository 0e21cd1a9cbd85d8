//! What to keep of a long answer.

/// About `max` characters from the end of `text`, which is one line. If the last mention of what is left to do lies
/// further up, the part from there takes most of the room.
fn ending(text, max) {
    let cue = #"(?i)\b(?:next(?: steps?| up)?|to ?do|remaining|still (?:open|to do)|left to do)[*_]*(?::| [-*1]\.? )"#;
    let plan = text.sub_string(-4000).regex_captures(`.*(${cue}.*)`).get(1) ?? "";
    if plan.len <= max { end(text, max) } else { plan.clip(max * 2 / 3) + " " + end(text, max / 3) }
}

// From the start of a sentence if one is near, or else of a word.
private fn end(text, max) {
    "…" + text.sub_string(-max).regex_replace(#"^(?:.{0,80}?[.!?] |\S{0,30} )"#, "")
}
