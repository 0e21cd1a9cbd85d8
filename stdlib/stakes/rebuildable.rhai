//! What can be made again, and so is no loss. A file that git tracks is judged by git, whatever its name.

// Nothing in these folders is work, but for a project or a home that lies there.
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
    "~/AppData/Local/npm-cache", "~/AppData/Local/pip", "~/AppData/Local/Yarn/Cache", "~/AppData/Local/uv/cache",
    "~/AppData/Local/pnpm/store", "~/AppData/Local/NuGet", "~/AppData/Local/go-build", "~/AppData/Roaming/npm-cache",
];

export const RULES = #{
    // Never saved, and never looked into.
    caches: [
        "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".eggs", "*.egg-info",
        ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".gradle", ".dart_tool", ".stack-work",
        ".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".turbo", ".vite", ".parcel-cache", ".docusaurus",
        ".pnpm-store", ".nyc_output", ".zig-cache", "DerivedData", "CMakeFiles", ".eslintcache", ".DS_Store",
        "*.{pyc,pyo,o,class,tsbuildinfo}",
    ] + (setting_of("keep-work", "rebuildable") ?? []),
    // A folder that holds one of these files is a cache too.
    markers: ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"],
    // Folders that are caches if git ignores them. If it does not, they are spare.
    outputs: [
        "build", "dist", "target", "obj", "_build", ".build", "_site", ".output", "dist-newstyle", "zig-out",
        "vendor", "deps", "Pods", ".terraform", ".cache", "coverage", "htmlcov", "storybook-static", "cmake-build-*",
    ],
    // Saved while that is cheap, but never asked about.
    spare: [
        "out", "bin", "gen", "generated", "tmp", ".tmp", "temp", "cache", "log", "logs", "test-results",
        "playwright-report", ".coverage", "nohup.out", "*.{log,tmp,swp,pid,orig,rej}",
    ],
    scratch: TEMP + CACHES + ["/dev", "/proc", "/sys"],
};
