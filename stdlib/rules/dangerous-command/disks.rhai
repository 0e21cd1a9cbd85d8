//! programs: mkfs* mke2fs mkswap mkdosfs mkntfs mkexfatfs newfs* wipefs blkdiscard badblocks fdisk sfdisk gdisk sgdisk
//! programs: cfdisk parted cryptsetup hdparm nvme nwipe sg_format sg_sanitize mdadm pvcreate zpool:create dd dcfldd
//! rule: unknown-disk ask What this overwrites is only known at run time, and may be a disk.
//!   Print the path, then write it out.
//! example: deny  mkfs.ext4 /dev/nvme0n1p2
//! example: ask   dd if=/dev/zero of="$DEVICE"
//! example: none  mkfs.ext4 build/disk.img
//! example: none  fdisk -l /dev/sda
//!
//! Tools that erase what they are given, which may be a disk or an image. `volumes` declares `format-disk`.

fn check(cmd) {
    if cmd.has_flag("--help|--version|--dry-run|--no-act|--test|--pretend") || cmd.matches("mkfs.ext* -n") { return; }
    if "of=⋯" in cmd.args { return report("unknown-disk", cmd); }
    if !erases(cmd) { return; }
    for arg in cmd.args {
        let path = path_resolve(arg, cmd.cwd);
        if path.starts_with("/dev/") && !path.starts_with("/dev/shm/") { return report("format-disk", cmd); }
    }
    if "⋯" in cmd.operands { report("unknown-disk", cmd); }
}

private fn erases(cmd) {
    cmd.matches([
        // File systems and pools
        "mkfs|mkfs.*|mkswap|mkdosfs|mkntfs|mkexfatfs|newfs*|pvcreate",
        "mke2fs !-n",
        "zpool create !-n",
        "wipefs -a|--all|-o|--offset !-n",
        "cryptsetup ... luksFormat|luksErase|erase|luksKillSlot",
        "mdadm --zero-superblock|--create|-C",
        // Partition tables
        "fdisk|gdisk|cfdisk !-l|--list|-s|-x",
        "sfdisk !-l|--list|-d|--dump|-J|--json|-s|-V|-F|-n",
        "sgdisk -Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new|-R|--replicate",
        "parted ... mklabel*|mktable*|mkpart*|rm|resizepart*",
        // Whole devices
        "blkdiscard|nwipe|sg_format|sg_sanitize",
        "badblocks -w",
        "nvme format|sanitize|delete-ns|write-zeroes|write",
        "hdparm --security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector",
    ])
}
