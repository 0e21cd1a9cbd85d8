//! Which TypeScript project a file belongs to, and how to check it without building anything.

import "quality/layout" as layout;
import "quality/tools" as tools;

/// The job that checks the project of `file`, or `()`.
fn job_for(file) {
    let job = tools::detected(file, ["tsconfig.json"], ["tsc", "--noEmit", "--pretty", "false"]);
    if job == () { return; }
    let nearest = job.cwd + "/tsconfig.json";
    if "\"references\"" !in (try_read(nearest) ?? "") { return job; }

    let projects = referred(nearest);
    let own = projects.filter(|one| includes(one, file)).first() ?? projects.filter(|one| one.include != []).first();
    if own == () { return; }
    if own.references.is_empty() { job.argv += ["--project", own.path]; return job; }

    // tsc reads a referenced project through its build output, which may be missing or stale. A config that extends
    // this one inherits no references, and so reads their sources.
    let others = referred(own.path).extract(1);
    let options = #{
        composite: false, incremental: false, tsBuildInfoFile: (), emitDeclarationOnly: false,
        rootDir: project_dir(), paths: sources(others) + own.paths,
    };
    let dir = own.path.parent_dir();
    let aside = `${dir}/.rhook-${sha256(session_id() + tool_use_id() + file).sub_string(0, 8)}.tsconfig.json`;
    job.aside = #{path: aside, text: json_string(#{"extends": own.path, compilerOptions: options})};
    job.foreign = others.map(|other| other.path.parent_dir()).filter(|other| !file.is_within(other));
    job.argv += ["--project", aside];
    job
}

// The project at `path`, then those that it refers to, directly or not.
private fn referred(path) {
    let paths = [path];
    let projects = [];
    while projects.len < paths.len.min(200) {
        projects.push(project(paths[projects.len]));
        paths = (paths + projects[-1].references).unique();
    }
    projects
}

// A config with what it inherits from the files that it extends. Its paths are absolute.
private fn project(path) {
    let own = #{path: path, references: [], options: #{}};
    let chain = [path];
    for step in 0..10 {
        if chain.is_empty() { break; }
        let dir = chain[-1].parent_dir();
        let config = layout::json(chain.pop());
        let options = config.compilerOptions ?? #{};
        let resolved = |entry| path_resolve(entry.replaced("${configDir}", path.parent_dir()), dir);
        if step == 0 { own.references = (config.references ?? []).map(|entry| resolved.call(entry.path)); }
        for key in ["files", "include", "exclude"] { own[key] = own[key] ?? config[key]?.map(resolved); }
        for key in ["rootDir", "outDir", "baseUrl"] {
            if options[key] != () { own[key] = own[key] ?? resolved.call(options[key]); }
        }
        if own.paths == () && options.paths != () { own += #{paths: options.paths, paths_dir: dir}; }
        for base in [config["extends"] ?? []].flatten().filter(|base| base.starts_with(".")) {
            chain.push(resolved.call(base.strip_suffix(".json") + ".json"));
        }
    }
    own.references = own.references.map(|to| if to.ends_with(".json") { to } else { to + "/tsconfig.json" });
    own.include = (own.files ?? []) + (own.include ?? if own.files == () { [path.parent_dir()] } else { [] });
    own.paths = own.paths ?? #{};
    for name in own.paths.keys() {
        let base = own.baseUrl ?? own.paths_dir;
        own.paths[name] = own.paths[name].map(|to| path_resolve(to.replaced("${configDir}", path.parent_dir()), base));
    }
    own
}

private fn includes(project, file) {
    let root = project_dir();
    let excluded = (project.exclude ?? []).map(|entry| "!" + entry.relative_to(root));
    layout::selects(project.include.map(|entry| entry.relative_to(root)) + excluded, root, file)
}

// `paths` that lead from the package name of each project to its sources.
private fn sources(projects) {
    let paths = #{};
    for other in projects {
        let dir = other.path.parent_dir();
        let manifest = layout::json(dir + "/package.json");
        if manifest.name == () || other.include == [] || manifest.name in paths { continue; }
        let roots = [other.rootDir ?? dir, dir + "/src"];
        let built = path_resolve(manifest.types ?? manifest.main ?? "index", dir).relative_to(other.outDir ?? dir);
        let entry = built.regex_replace(#"(?:\.d)?\.[cm]?[jt]s$"#, "");
        let entries = roots.map(|root| [`${root}/${entry}.js`, root + "/index.js"]).flatten();
        paths[manifest.name] = entries;
        paths[manifest.name + "/*"] = roots.map(|root| [root + "/*", root + "/*.js", root + "/*/index.js"]).flatten();
    }
    paths
}
