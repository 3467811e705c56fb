#!/bin/sh
# Says what each system calls the libraries that are named as arguments, and fails.

names() {
    case $1 in #       Debian | Fedora | Arch | MSYS2 | Homebrew
    pkg-config) echo "pkg-config|pkgconf-pkg-config|pkgconf|pkgconf:p|pkgconf" ;;
    lua) echo "lua5.4 liblua5.4-dev|lua lua-devel|lua54|lua:p|lua@5.4" ;;
    sdl2) echo "libsdl2-dev|SDL2-devel|sdl2|SDL2:p|sdl2" ;;
    stb) echo "libstb-dev|stb-devel|stb|stb:p|" ;;
    jansson) echo "libjansson-dev|jansson-devel|jansson|jansson:p|jansson" ;;
    zlib) echo "zlib1g-dev|zlib-devel|zlib|zlib:p|zlib" ;;
    esac
}

{
    echo "Carom cannot be built without: $*"
    column=1
    for command in "Debian:   apt-get install" "Fedora:   dnf install" "Arch:     pacman -S" \
        "MSYS2:    pacboy -S" "Homebrew: brew install"; do
        packages=$(for library; do names "$library"; done | cut -d '|' -f $column | xargs)
        [ -z "$packages" ] || echo "  $command $packages"
        column=$((column + 1))
    done
    case " $* " in *" stb "*) echo "Where stb has no package, set STB_DIR to a folder with its headers." ;; esac
} >&2
exit 1
