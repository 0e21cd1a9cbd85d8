//! unless: * --help|--version|--dry-run

//! rule: shutdown deny This takes the machine down. Leave that to the user.
//! match: shutdown !-c|-k|--show|-a|-?
//! match: reboot|halt|poweroff !-w|--wtmp-only
//! match: init|telinit 0|1|6|s|S
//! match: kexec -e|--exec
//! match: systemctl|loginctl reboot|soft-reboot|poweroff|halt|kexec|suspend|hibernate|hybrid-sleep|rescue|emergency
//! match: systemctl isolate|start reboot.target|poweroff.target|halt.target|shutdown.target
//! match: systemctl isolate|start rescue.target|emergency.target
//! match: dbus-send|gdbus ... *.Manager.PowerOff|*.Manager.Reboot
//! match: busctl call ... PowerOff|Reboot
//! match: launchctl reboot
//! match: osascript -e=*System*Events*to*shut*down*|*System*Events*to*restart*
//! match: ansible --module-name=reboot|*.reboot|*.shutdown !--check
//! example: deny  systemctl reboot
//! example: none  shutdown -c
//! example: none  ./scripts/shutdown
//!
//! Stopping the machine.

fn check(cmd) {
    // A script of the project may bear any name.
    let is_relative = cmd.program.contains("/") && !cmd.program.starts_with("/");
    if !is_relative { report_matches(cmd); }
}
