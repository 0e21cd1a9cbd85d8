//! files: write {,.}{secret,credential}{,s}/**
//! files: write {node_modules,site-packages,dist-packages,.venv,.cargo/registry,.cargo/git,go/pkg/mod}/**
//! rule: secret-folder deny This puts key or data files in a folder for secrets. Let the user place them.
//! rule: managed-tree deny A package manager owns this file and will overwrite it.
//!   Change the dependency, or use the manager's patch feature.
//! example: deny  :write secrets/db.json {}
//! example: deny  :edit node_modules/left-pad/index.js
//! example: none  :write src/credentials/store.rs
//! example: none  :edit package-lock.json
//!
//! Folders that are not the agent's to write in.

fn check_file(target) {
    if !target.matches("{,.}{secret,credential}{,s}/**") {
        if target.command == () { report("managed-tree", target); }
        return;
    }
    let is_data = !target.matches("*.*") || target.matches([
        "*.{json,jsonl,yml,yaml,toml,ini,cfg,conf,config,properties,xml,plist,tfvars}",
        "*.{txt,csv,tsv,dat,bin,b64,db,sqlite}",
        "*.{key,pem,p12,pfx,crt,cer,der,enc,gpg,age,asc,token,secret,password,pass,jwt,jwk,keytab}",
    ]);
    let is_source = target.matches([
        "*.{example,sample,template,dist}.*", "{package,tsconfig,cargo,pyproject}.*", "{*file,readme,license,build}",
    ]);
    if is_data && !is_source && !target.recursive { report("secret-folder", target); }
}
