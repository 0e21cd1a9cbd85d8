//! programs: rails:runner rails:r rails:console rails:c manage.py:shell manage.py:shell_plus artisan:tinker flask:shell
//! rule: drop-all-tables ask (follows: reset-database) This drops every table of the application's database.
//!   Check which one it points at, and take a dump first.
//! match: python* -c=*.drop_all(* !-c=*:memory:*
//! example: ask   python -c 'from app import db; db.drop_all()'
//! example: ask   bin/rails runner 'User.delete_all'
//! example: ask   php artisan tinker --execute="Artisan::call('migrate:fresh')"
//! example: none  bin/rails runner 'puts User.count'
//!
//! Code for a framework's console that empties a model or a database. `databases` declares `reset-database`.

fn check(cmd) {
    if cmd.name.starts_with("python") { return report_matches(cmd); }
    let empties_database = [
        // Rails
        #"\b[A-Z]\w*\.(all\.)?(delete|destroy)_all\b"#,
        // Django and SQLAlchemy
        #"\b[A-Z]\w*\.objects\.all\(\)\.delete\(|\bcall_command\(.(flush|reset_db)\b|\.drop_all\("#,
        // Laravel
        #"\b[A-Z]\w*::(truncate|query\(\)->delete)\(|\bDB::table\([^)]*\)->(truncate|delete)\(|\bSchema::drop"#,
        #"\bArtisan::call\(.(migrate:(fresh|refresh|reset)|db:wipe)"#,
    ];
    let code = (cmd.args + cmd.inputs).join("\n");
    if code.regex_match(empties_database.join("|")) { report("reset-database", cmd); }
}
