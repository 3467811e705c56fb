#!/bin/sh
# Installs the Debian packages that the build needs, and any named as arguments, unless they are there already.
set -eu

wanted="gcc libc6-dev make pkg-config lua5.4 liblua5.4-dev libsdl2-dev libstb-dev libjansson-dev zlib1g-dev libassimp-dev fonts-dejavu-core $*"

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "Carom needs a C11 compiler, GNU make, pkg-config, the Lua 5.4 interpreter, and the development"
    echo "files of Lua 5.4, SDL2, stb, jansson, zlib and (optionally) Assimp. On Debian these are: $wanted"
    echo "Install them with this system's package manager."
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
if [ -z "$missing" ]; then
    echo "Every package is installed."
    exit 0
fi

echo "Installing:$missing"
as_root=
if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || { echo "There is no sudo. As root, run: apt-get install$missing" >&2; exit 1; }
    as_root=sudo
fi
# One unreachable source fails the update, though the others may have all that is missing.
$as_root apt-get update -qq || true
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
