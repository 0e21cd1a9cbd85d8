//! Which formatter a project uses for a file. A detected one reads the text and prints the result, so that it never
//! writes the file itself.

import "quality/tools" as tools;

/// The job that formats the edited file, or `()`.
fn find() {
    tools::choose(|file| switch file.extension() {
        "rs" | "go" => { import "quality/format/compiled" as compiled; compiled::job_for(file) }
        "py" | "pyi" => { import "quality/format/python" as python; python::job_for(file) }
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "json" | "jsonc" | "css" | "graphql" | "scss"
            | "less" | "html" | "vue" | "md" | "mdx" | "yaml" | "yml" => {
            import "quality/format/web" as web;
            web::job_for(file)
        }
    })
}
