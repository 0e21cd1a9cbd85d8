//! The shipped scripts and data, as tables in the binary.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A Rust expression that lists `(path below folder, text)`, sorted by path.
pub fn file_table(folder: &str) -> io::Result<String> {
    let root = std::path::absolute(folder)?;
    let mut table = String::from("&[");
    for file in files(folder)? {
        let name = file.strip_prefix(&root).expect("found below the root").to_string_lossy().replace('\\', "/");
        let _ = writeln!(table, "({name:?}, include_str!({file:?})),");
    }
    Ok(table + "]")
}

/// The absolute paths of the files that are embedded, in order.
pub fn files(folder: &str) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let root = std::path::absolute(folder)?;
    let mut files = Vec::new();
    collect_files(&root, &mut files).map_err(|error| io::Error::other(format!("cannot read {folder}/: {error}")))?;
    // A binary without its guards would let everything through.
    if files.is_empty() {
        return Err(io::Error::other(format!("{folder}/ holds no script")));
    }
    files.sort();
    Ok(files)
}

fn collect_files(dir: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        // The program facts have a table of their own.
        if path.ends_with("stdlib/programs") {
            continue;
        } else if path.is_dir() {
            collect_files(&path, files)?;
        } else if path.extension().is_some_and(|ext| ext == "rhai" || ext == "txt") {
            files.push(path);
        }
    }
    Ok(())
}
