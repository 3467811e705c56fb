#!/bin/sh
# Unpacks Debian's sources of the libraries that a cross-build needs into the folder $1. They come from the
# mirror that this machine uses already. apt keeps its lists in that folder, so this needs no root.
set -eu

packages="lua5.4 libsdl2 jansson zlib"
[ ! -d "$1" ] || exit 0
rm -rf "$1.partial"
mkdir -p "$1.partial/apt/lists/partial" "$1.partial/apt/parts"
(
    cd "$1.partial/apt"
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        'Created-By: Packages' "Release: $release" 'Component: main' | sort -u >sources.list
    apt_here() {
        apt-get -qq -o Acquire::Retries=3 -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$PWD" \
            -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts="$PWD/parts" \
            -o Dir::State::Lists="$PWD/lists" "$@"
    }
    # A mirror that is not Debian's may have no sources, which fails the update but not the download.
    apt_here update || true
    apt_here source --download-only $packages
    for package in $packages; do
        dpkg-source -q --no-check --no-copy -x "$package"_*.dsc "../$package" >/dev/null
    done
)
rm -r "$1.partial/apt"
mv "$1.partial" "$1"
