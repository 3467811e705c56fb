#!/bin/sh
# Gathers what `make windows` built in $1 into the archive for the release $2. The other arguments are folders of
# the source that go in as they are.
set -eu

build=$1 release=$2
shift 2
to=$build/windows/$release
rm -rf "$to" "$build/$release-windows.zip"
mkdir -p "$to/include" "$to/lib" "$to/fonts" "$to/licences"

cp "$build/windows/carom.exe" README.md "$to"
cp -R --parents "$@" "$to"
cp engine/include/carom.h "$to/include"
for file in carom.dll carom.def libcarom.dll.a libcarom.a; do cp "$build/windows/$file" "$to/lib"; done
for font in Sans Sans-Bold SansMono; do cp "/usr/share/fonts/truetype/dejavu/DejaVu$font.ttf" "$to/fonts"; done

for library in lua5.4 libsdl2 jansson zlib; do
    cp "$build/sources/$library/debian/copyright" "$to/licences/$library.txt"
done
for package in libstb-dev fonts-dejavu-core mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$to/licences/$package.txt"
done

(cd "$build/windows" && zip -qr "../$release-windows.zip" "$release")
rm -r "$to"
echo "wrote $build/$release-windows.zip"
