//! rule: change-server ask This changes a live server as root. Say what will change, and how to put it back.
//! match: ssh root@*
//! match: ssh -l=root
//! match: rsync ... root@*:* --delete|--delete-after|--delete-before|--delete-excluded !--dry-run|-n
//! example: ask   ssh root@app.example.com 'cd /srv/shop && git pull && systemctl restart shop'
//! example: ask   ssh root@db.example.com 'psql shop' < migrations/007.sql
//! example: none  ssh root@app.example.com 'systemctl status shop; tail -50 /var/log/shop.log'
//!
//! Deploys and migrations as root over ssh, where no `sudo` gives them away.

fn check(cmd) {
    import "rules/looking" as looking;
    if cmd.name == "rsync" || looking::run_by(cmd).some(|remote| changes_service(remote)) { report_matches(cmd); }
}

private fn changes_service(cmd) {
    if cmd.matches("psql|mysql|mariadb") {
        import "rules/statements" as statements;
        return statements::may_change(cmd);
    }
    cmd.matches([
        "systemctl stop|restart|disable|mask|kill",
        "service * stop|restart",
        "pm2|supervisorctl stop|restart|delete|kill",
        "docker|podman stop|restart|kill|rm",
        "docker|podman compose up|down|stop|restart",
        "docker-compose up|down|stop|restart",
        "apt|apt-get|dnf|yum remove|purge|upgrade|dist-upgrade|full-upgrade",
        "deploy|deploy.sh|deploy-*.sh",
    ])
}
