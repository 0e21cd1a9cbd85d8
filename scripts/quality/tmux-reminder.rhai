//! id: pre:bash:tmux-reminder
//! tier: standard
//! on: PreToolUse(Bash)
//! on_error: warn
//! setting: commands = ["npm|pnpm|yarn|bun dev|start|serve|watch",
//!   "npm|pnpm|yarn|bun run dev|dev:*|start|start:*|serve*|watch*|*:watch",
//!   "nodemon|uvicorn|gunicorn|http.server", "vite dev|serve|preview", "webpack serve|watch",
//!   "next|nuxt|astro dev|start", "cargo watch", "manage.py runserver", "flask run", "rails server|s",
//!   "tsc|webpack --watch|-w", "jest|vitest --watch|--watchAll",
//!   "docker|podman compose up !--detach|-d|--wait", "docker-compose up !--detach|-d|--wait"]
//!   # Commands that run until they are stopped, as patterns for `matches`.
//! example: silent pytest -q
//!
//! Once a session, hints that a server or watcher belongs in the background or in tmux. Silent inside tmux or
//! screen, and where tmux is not installed.

let patterns = setting("commands");
let slow = commands().find(|cmd| cmd.matches(patterns) && !cmd.is_remote && !cmd.has_flag("--help|--version"));
if slow == () || tool_name() != "Bash" || tool_input().run_in_background == true { return; }
if `${env("TMUX")}${env("STY")}` != "" || which("tmux") == () { return; }

let is_detached = !commands("tmux|screen|nohup|setsid|timeout").is_empty() || slow.is_background;
if !is_detached && once("tmux-reminder") {
    context("`" + slow.name + "` runs until it is stopped. Start it with run_in_background, or in tmux.");
}
