//! programs: terraform:apply tofu:apply terragrunt:apply
//! example: ask   terraform plan -destroy -out=all.plan && terraform apply all.plan
//!
//! A plan for destruction that the same line applies. `clouds` declares the rule.

fn check(cmd) {
    if cmd.matches("* apply *") && !commands("* plan -destroy").is_empty() { report("destroy-cloud", cmd); }
}
