//! id: pre:tool:protect-tests
//! on: PreToolUse
//! files: write,delete,move tests tests/** *.test.* *_test.*
//! example: silent :write src/app.ts

for target in targets() {
    let changes = target.action in ["write", "delete", "move"];
    if changes && target.may_match(["tests", "tests/**", "*.test.*", "*_test.*"]) && file_exists(target.path) {
        ask(`This changes ${target.path.relative_to(project_dir())}. Change the code to fit its tests.`);
    }
}
