#!/bin/sh
# Installs or upgrades the prebuilt rhook for this machine, after checking it against its checksum.
#
#   sh install.sh [--from URL-OR-FOLDER] [--to FOLDER]
set -eu

# A release's copy of this script has that release's address here.
from=
to=${HOME:?set HOME}/.local/bin

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

fetch() {
    case $from in
    *://*) curl --proto '=https,file' --proto-redir =https -fsSL -o "$work/$1" "$from/$1" ;;
    *) cp "$from/$1" "$work/$1" ;;
    esac || fail "cannot get $1 from $from; nothing was installed"
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1
}

# All work is in a function, so that a download of this script that is cut short does nothing.
main() {
    while [ $# -gt 0 ]; do
        case $1 in
        --from) from=${2:?--from needs a URL or a folder} ;;
        --to) to=${2:?--to needs a folder} ;;
        *) fail "there is no option $1; use --from URL-OR-FOLDER and --to FOLDER" ;;
        esac
        shift 2
    done
    [ -n "$from" ] || [ ! -f "$(dirname "$0")/SHA256SUMS" ] || from=$(dirname "$0")
    [ -n "$from" ] || fail "say where the release is, with --from URL-OR-FOLDER"

    binary=rhook
    case $(uname -sm) in
    'Linux x86_64') platform=linux-x64 ;;
    'Linux aarch64' | 'Linux arm64') platform=linux-arm64 ;;
    'Darwin x86_64') platform=darwin-x64 ;;
    'Darwin arm64') platform=darwin-arm64 ;;
    MINGW* | MSYS* | CYGWIN*) platform=win32-x64 binary=rhook.exe ;;
    *) fail "there is no prebuilt rhook for $(uname -sm); build it with cargo" ;;
    esac

    mkdir -p "$to"
    # On the same disk as its destination, the move is atomic: a running session sees the old binary or the new.
    work=$(mktemp -d "$to/.rhook.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    archive=rhook-$platform.tar.gz
    fetch SHA256SUMS
    fetch "$archive"
    expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }')
    [ -n "$expected" ] || fail "SHA256SUMS does not list $archive; nothing was installed"
    [ "$(sha256 <"$work/$archive")" = "$expected" ] || fail "$archive does not match its checksum; nothing was installed"
    tar -xzf "$work/$archive" -C "$work" --no-same-owner "rhook/$binary"
    version=$("$work/rhook/$binary" --version) || fail "the binary does not run on this machine; nothing was installed"
    mv -f "$work/rhook/$binary" "$to/$binary"

    case :$PATH: in
    *:"$to":*) command=rhook ;;
    *) command=$to/rhook ;;
    esac
    printf 'Installed %s in %s\nNow run: %s install\n' "$version" "$to" "$command"
}

main "$@"
