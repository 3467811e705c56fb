#!/usr/bin/env bash
# Unpacks the archive for Windows into a folder with a space and Japanese in its name, and uses it there under Wine.
# build/carom, the program for Linux, says what the answers should be. This needs a display.
set -Eeuo pipefail
root=$PWD
linux=$root/build/carom
scratch=$root/build/wine
unpacked="$scratch/ゲーム tools"
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset CAROM_LEVELS CAROM_SAMPLES

# These need no POSIX shell, and are quick.
SPECS=(actor assert ballistics check contact damage determinism draw flight geom gltf heightmap hooks index mesh mqo
       obj order plot quake query recording released saved_values scenario snapshot spin system volume world)

carom() { timeout 300 wine "$unpacked/carom/carom.exe" "$@"; }

# Runs a command on Windows and on Linux, which must print the same.
agree() { diff <(carom "$@" || echo "status $?") <("$linux" "$@" || echo "status $?"); }

# Tries a command for up to two minutes.
wait_for() {
    for _ in $(seq 600); do if "$@" >/dev/null; then return; fi; sleep 0.2; done
    return 1
}

try_project() {
    carom new '新しい project' >/dev/null
    cd '新しい project'
    grep -q 'ゲーム tools/carom/scripts/types' .luarc.json
    carom test | tail -1
    carom sweep scenario.lua --vary pitch_deg=30:60:10 --ticks 200 --csv '表 1.csv' >/dev/null 2>&1
    "$linux" sweep scenario.lua --vary pitch_deg=30:60:10 --ticks 200 --csv linux.csv >/dev/null 2>&1
    cmp '表 1.csv' linux.csv
    "$linux" scenario.lua --headless --ticks 300 --record linux.recording | grep hash >hash
    carom scenario.lua --headless --replay linux.recording | grep -Ff hash
}

# Explorer names a file that is dropped on the program by its whole path, with backslashes.
try_maps() {
    local map
    for map in arena.map caldera.map.lua outpost.map.lua; do
        "$linux" "carom/maps/$map" --headless --ticks 30 | grep hash >hash
        carom "Z:${unpacked//\//\\}\\carom\\maps\\$map" --headless --ticks 30 | grep -Ff hash
    done
    agree check carom/maps/arena.map
    echo 'Kaydara FBX Binary' >level.fbx
    (carom check level.fbx 2>&1 || true) | grep Assimp
}

try_window() {
    echo 'return { tick = function() io.open("first", "w"):close() end }' >生.lua
    carom 生.lua --screenshot window.png &
    wait_for xdotool search --name Carom
    wait_for test -e first
    echo 'return { tick = function() io.open("second", "w"):close(); os.exit(0) end }' >saved.lua
    mv saved.lua 生.lua
    wait $!
    test -e second
}

try_specs() {
    cd "$root"
    SPECS=("${SPECS[@]/#/scripts/spec/}")
    CAROM="Z:$unpacked/carom/carom.exe" carom test "${SPECS[@]/%/_spec.lua}" --timeout 180 | sed '/^  ok /d'
}

try_library() {
    local way
    for way in 'carom/lib/libcarom.a' '-Lcarom/lib -lcarom'; do
        x86_64-w64-mingw32-gcc-posix -Icarom/include -o carom/lib/scene.exe carom/engine/examples/scene.c $way
        diff <(wine carom/lib/scene.exe | tr -d '\r') <("$linux" carom/engine/examples/scene.lua)
    done
}

rm -rf "$scratch"
mkdir -p "$WINEPREFIX" "$unpacked"
trap 'wineserver -k || true' EXIT
trap 'echo "$0:$LINENO: failed" >&2' ERR
cd "$unpacked"
unzip -q "$root/build/$("$linux" --version | tr ' ' -)-windows.zip"
mv carom-* carom
wineserver -p
wineboot --init >/dev/null 2>&1

[ $# -gt 0 ] || set -- project maps window library specs
for part; do
    echo "-- $part"
    ("try_$part")
done
