use super::values::{array, from_json};
use super::{Fallible, script_error};
use crate::base::markdown;
use rhai::plugin::*;
use rhai::{Array, Map};
use serde_json::Value;

fn yaml_documents(text: &str) -> Fallible<Vec<Value>> {
    // As in YAML 1.2, so that a workflow's `on` and a country's `NO` stay text.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let documents = serde_saphyr::from_str_multiple_with_options(text.trim_start_matches('\u{feff}'), options);
    documents.map_err(|error| script_error(format!("this is not valid YAML: {error}")))
}

fn from_toml(value: &toml::Value) -> Dynamic {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => array(items.iter().map(from_toml)).into(),
        toml::Value::Table(table) => Map::from_iter(table.iter().map(|(key, it)| (key.into(), from_toml(it)))).into(),
    }
}

#[export_module(manifest)]
pub mod natives {
    /// The value of a YAML 1.2 document, or `()` if there is none. Text that is not valid is an error, which
    /// `try` can catch, and so are several documents: `yaml_parse_all` reads those.
    ///
    /// ```rhai
    /// assert_eq(yaml_parse("on: push\njobs: [lint, test]").jobs[1], "test");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn yaml_parse(text: &str) -> Fallible<Dynamic> {
        match yaml_parse_all(text)? {
            documents if documents.len() > 1 => Err("this YAML holds several documents; use `yaml_parse_all`".into()),
            mut documents => Ok(documents.pop().unwrap_or_default()),
        }
    }

    /// The values of the YAML documents that `---` separates.
    ///
    /// ```rhai
    /// assert_eq(yaml_parse_all("kind: Pod\n---\nkind: Service").map(|doc| doc.kind), ["Pod", "Service"]);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn yaml_parse_all(text: &str) -> Fallible<Array> {
        Ok(yaml_documents(text)?.iter().map(from_json).collect())
    }

    /// The table that TOML text holds, with dates as text. Text that is not valid is an error.
    ///
    /// ```rhai
    /// assert_eq(toml_parse("[tool.ruff]\nline-length = 100").tool.ruff["line-length"], 100);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn toml_parse(text: &str) -> Fallible<Map> {
        let table = toml::from_str(text.trim_start_matches('\u{feff}'));
        let table = table.map_err(|error| script_error(format!("this is not valid TOML: {error}")))?;
        Ok(from_toml(&toml::Value::Table(table)).cast())
    }

    /// The front matter of a Markdown file as YAML, with numbers, `true`, lists and maps as such. A file without any
    /// gives an empty map. A key whose value is not valid YAML, as in `description: Use when: …`, keeps it as text.
    ///
    /// ```rhai
    /// let fields = front_matter_yaml("---\nround: 1\ndraft: false\ntags: [api]\n---\nSteps…");
    /// assert_eq([fields.round + 1, fields.draft, fields.tags], [2, false, ["api"]]);
    /// ```
    pub fn front_matter_yaml(text: &str) -> Map {
        let typed = |yaml: &str| yaml_parse(yaml).ok()?.try_cast::<Map>();
        let lines = Vec::from_iter(markdown::front_matter_lines(text));
        typed(&(lines.join("\n") + "\n")).unwrap_or_else(|| {
            let mut fields = super::super::markdown::natives::front_matter(text);
            let entries = lines.chunk_by(|_, next| next.is_empty() || next.starts_with([' ', '\t', '-', '#']));
            fields.extend(entries.filter_map(|entry| typed(&(entry.join("\n") + "\n"))).flatten());
            fields
        })
    }
}
