//! unless: * --help|--version|--dry-run|--no-act|--test|--pretend
//! unless: lv*|vgremove|pvremove -t

//! rule: format-disk deny This formats or erases a disk, and all that is on it.
//!   Work on an image file, or leave it to the user.
//! match: diskutil erase*|zero*|random*|secureErase|partition*|reformat
//! match: diskutil apfs|ap|cs delete*|erase*
//! match: gpart|gpt destroy|delete|remove
//! match: camcontrol format|sanitize
//! example: deny  diskutil eraseDisk APFS Spare disk2

//! rule: destroy-volume deny This destroys a volume or pool, and all that is on it. Leave it to the user.
//! match: lvremove|vgremove|pvremove
//! match: lvm lvremove|vgremove|pvremove
//! match: dmsetup remove_all|wipe_table
//! match: zpool destroy|labelclear
//! match: zfs destroy !-n
//! match: btrfs su* d*
//! match: ceph osd pool rm|delete
//! match: ceph osd destroy|purge
//! match: ceph fs rm
//! match: ceph fs volume rm
//! example: deny  zpool destroy tank

//! rule: cut-volume ask This shrinks a volume or rolls it back, and what is cut off is lost. Take a copy first.
//! match: lvreduce
//! match: zfs rollback
//! example: ask   zfs rollback -r tank@monday
//!
//! Disks, volumes and pools that are named without a path.
