//! The exceptions where a secret file is judged by its name.

/// Whether the target only has the name: a public key, a certificate, settings of ssh or gpg, or a Python environment.
fn is_public(target) {
    let settings = [".ssh/{config,config.d/*,authorized_keys,allowed_signers}", ".gnupg/*.conf"];
    if target.action in ["read", "send"] && target.matches(settings) { return true; }
    let file = file_info(target.path);
    if target.matches(".env") { return file?.is_dir == true; }
    if !target.matches("*.{pem,key}") { return false; }
    if file?.is_file == true && !target.secret_sources.is_empty() { return false; }
    if target.action == "write" && target.new_text != "" {
        return "-----BEGIN" in target.new_text && "PRIVATE" !in target.new_text;
    }
    if file?.is_file == true && target.action != "write" { return true; }
    let certificates = "{*cert*,ca,*[_-]ca,ca[_-]*,*chain*,*bundle*,*csr,*crt,root*,dhparam*}.pem";
    target.matches("*{public,[._-]pub}*")
        || target.matches([certificates, "/etc/ssl/certs/*"]) && !target.matches("*{key,priv}*")
}

/// A template that is copied, or a key that is generated, where nothing is lost by it.
fn is_harmless_use(target) {
    let cmd = target.command;
    if target.action != "write" || cmd == () { return false; }
    let templates = "*.example|*.sample|*.template|*.dist|*.example.*|*.sample.*|*.template.*";
    let is_first_version = cmd.matches(["cp|cat|install " + templates, "ssh-keygen"])
        || cmd.name == "openssl" && target.matches("*.{pem,key,p12,pfx}") && !target.matches(["~/.*/**", "/etc/**"]);
    is_first_version && (!file_exists(target.path) || cmd.has_flag("--no-clobber") || cmd.only_if_missing(target.path))
}
