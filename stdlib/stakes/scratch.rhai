//! The places outside a project in which nothing is work. A project or a home that lies in one is still what it is.

export const TEMP = [
    temp_dir(), "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/folders",
    "/private/var/folders",
];

export const CACHES = [
    "~/.cache", "~/Library/Caches", "~/Library/Developer/Xcode/DerivedData", "~/AppData/Local/Temp",
    "~/.npm/_cacache", "~/.npm/_npx", "~/.npm/_logs", "~/.yarn/berry/cache", "~/.bun/install/cache", "~/.node-gyp",
    "~/.pnpm-store", "~/.local/share/pnpm/store", "~/.gradle/caches", "~/.gradle/daemon", "~/.gradle/wrapper/dists",
    "~/.m2/repository", "~/.ivy2/cache", "~/.cargo/registry", "~/.cargo/git", "~/go/pkg/mod", "~/.nuget/packages",
    "~/.pub-cache", "~/.ccache", "~/.composer/cache", "~/.conda/pkgs",
];

/// Judges the deletion of a tree or a wildcard outside the project. `rules/dangerous-command/files` declares the rules.
fn check_deletion(cmd, target) {
    let home = home_dir();
    for temp in global::TEMP {
        let is_in_home = home.is_within(temp) && target.is_within(home);
        if target.is_within(temp) && !target.covers(temp) && !is_in_home { return; }
    }
    // A link leads into the project. The target is judged once more, as it resolves.
    let is_linked = !cmd.is_remote && real_path(parent_dir(target.path) ?? "/").is_within(real_path(project_dir()));
    if is_linked && !home.is_within(project_dir()) { return; }
    let is_cache = !cmd.is_remote && global::CACHES.some(|dir| target.is_within(path_resolve(dir)));
    report(if is_cache { "delete-cache" } else { "delete-outside" }, cmd);
}
