//! programs: rails:runner rails:r rails:console rails:c manage.py:shell manage.py:shell_plus artisan:tinker
//! example: ask   bin/rails runner 'User.delete_all'
//! example: none  bin/rails runner 'puts User.count'
//!
//! Code for a framework's console that deletes every row of a model. `databases` declares the rule.

fn check(cmd) {
    let empties_model = [
        #"\b[A-Z]\w*\.(all\.)?(delete|destroy)_all\b"#,  // Rails
        #"\b[A-Z]\w*\.objects\.all\(\)\.delete\("#,      // Django
        #"\b[A-Z]\w*::truncate\("#,                      // Laravel
    ];
    let code = (cmd.args + cmd.inputs).join("\n");
    if code.regex_match(empties_model.join("|")) { report("reset-database", cmd); }
}
