//! unless: * --help|--version

//! rule: system-settings ask This throws away scheduled jobs, firewall rules or an account.
//!   Save a copy first, and remove only the entry that you mean.
//! match: crontab -r
//! match: iptables|ip6tables -F|--flush
//! match: nft flush ruleset
//! match: ufw disable|reset
//! match: userdel|deluser
//! example: ask   crontab -r
//! example: none  crontab -l

//! rule: device-data ask This erases an app's data on a real device, where there is no copy of it.
//!   Install over the app (`adb install -r`), or use an emulator.
//! unless: adb -s=emulator-*
//! unless: adb -e
//! unless: adb ... uninstall -k
//! match: adb ... uninstall|*pm*clear*|*pm*uninstall*
//! match: adb ... pm|package clear
//! match: xcrun devicectl device uninstall
//! match: ideviceinstaller -U|--uninstall
//! match: ideviceinstaller uninstall
//! match: fastboot -w
//! match: fastboot erase|format|format:*
//! match: fastboot flashing|oem unlock|lock
//! example: ask   adb shell pm clear com.example.ride
//! example: none  adb -s emulator-5554 uninstall com.example.ride
//!
//! Administering the machine, and the devices that are attached to it.
