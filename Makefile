BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local
OBJCOPY ?= objcopy
WINDRES ?= windres

VERSION := $(shell sed -n 's/^return "\(.*\)"/\1/p' scripts/carom/version.lua)

.DEFAULT_GOAL := all
include engine/tools/$(if $(CROSS),cross,packages).mk

# Until 1.0, every minor release may change the library's binary interface.
ABI := $(basename $(VERSION))
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
LOCALIZE = $(OBJCOPY) --wildcard --keep-global-symbol='carom_*'
ifneq ($(findstring mingw,$(TARGET))$(findstring windows,$(TARGET)),)
SYSTEM := windows
EXE := .exe
ASSIMP := no
SHARED_LIBRARY := carom.dll
LINKED_LIBRARY := libcarom.dll.a
SHARED_FLAGS = -shared -static $(BUILD)/carom.def -Wl,--out-implib,$(BUILD)/$(LINKED_LIBRARY)
# GCC takes printf to be Microsoft's, though MinGW's is used, and has no visibility here. It keeps AVX registers
# on a stack that it does not align for them.
SYSTEM_FLAGS := -D__USE_MINGW_ANSI_STDIO=1 -DWIN32_LEAN_AND_MEAN -Wno-format -Wno-attributes \
	-Wa,-muse-unaligned-vector-move
# As much stack as other systems give.
PROGRAM_FLAGS := -Wl,--stack,8388608
LIBRARY_LIBS := -lm
else
SYSTEM := posix
SYSTEM_FLAGS := -D_POSIX_C_SOURCE=200809L -fPIC -fvisibility=hidden -pthread
LIBRARY_LIBS := -lm -pthread
ifneq ($(findstring darwin,$(TARGET)),)
SHARED_LIBRARY := libcarom.$(ABI).dylib
LINKED_LIBRARY := libcarom.dylib
SHARED_FLAGS = -dynamiclib -install_name "$(PREFIX)/lib/$(SHARED_LIBRARY)"
MODULE_FLAGS := -bundle -undefined dynamic_lookup
ASSIMP_LIBRARY ?= $(shell $(PKG_CONFIG) --variable=libdir assimp)/libassimp.dylib
SYSTEM_FLAGS += -D_DARWIN_C_SOURCE
SYSTEM_LIBS := -liconv
# Apple's linker hides the hidden names as it joins objects, and it cannot wrap malloc.
LOCALIZE := :
UNLINKABLE := %/allocation_test
else
SHARED_LIBRARY := libcarom.so.$(ABI)
LINKED_LIBRARY := libcarom.so
SHARED_FLAGS := -shared -Wl,-soname,$(SHARED_LIBRARY)
MODULE_FLAGS := -shared
SYSTEM_LIBS := -ldl
endif
endif

# Every build must round every operation alike. EXACT follows CFLAGS so that it wins, and the flags
# that would link in code to flush tiny numbers to zero are dropped.
override CFLAGS := $(patsubst -Ofast,-O3,$(filter-out -ffast-math -funsafe-math-optimizations,$(CFLAGS)))
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno

# GCC on x86 otherwise clears small structs with a string instruction that is slow to start.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -Werror -E -x c /dev/null >/dev/null 2>&1 && \
	echo -mstringop-strategy=libcall)
COMPILE_FLAGS = -std=c11 -Iengine -Iengine/include $(PACKAGE_FLAGS) -Wall -Wextra -Wno-psabi $(SYSTEM_FLAGS) \
	$(if $(findstring -fsanitize,$(CFLAGS)),-DCAROM_ASSERTIONS) $(CPPFLAGS) $(CFLAGS) $(EXACT)
CORE_LIBS = $(FORMAT_LIBS) $(SYSTEM_LIBS) $(LIBRARY_LIBS)

# ASSIMP=no builds without it. It is never linked: a child process opens it when a file needs it.
ASSIMP ?= $(if $(shell $(PKG_CONFIG) --modversion assimp 2>/dev/null),yes,no)
ifeq ($(ASSIMP),yes)
ASSIMP_LIBRARY ?= libassimp.so.$(firstword $(subst ., ,$(shell $(PKG_CONFIG) --modversion assimp)))
COMPILE_FLAGS += $(call package_cflags,assimp) -DASSIMP_LIBRARY=\"$(ASSIMP_LIBRARY)\"
# A sanitizer cannot pass on the exceptions of a C++ library that was loaded after it.
CORE_LIBS += $(if $(findstring -fsanitize,$(CFLAGS)),-Xlinker --no-as-needed -lstdc++)
endif
ASSIMP_FOLDERS := import/assimp import/assimp/$(if $(filter yes,$(ASSIMP)),present,absent)

sources = $(sort $(wildcard $(1:%=engine/%/*.c)))
objects = $(1:%.c=$(BUILD)/%.o)

HOST_SOURCES := engine/main.c $(call sources,platform) $(wildcard engine/lua/host/window*.c)
LIBRARY := $(call objects,engine/os/$(SYSTEM)/machine.c \
	$(call sources,base math geometry index index/kernels ballistics world actors bullets api))
STB := $(BUILD)/stb/image.o $(BUILD)/stb/image_write.o $(BUILD)/stb/truetype.o
CORE := $(sort $(LIBRARY) $(STB) $(call objects,$(call sources,os/$(SYSTEM) analysis import import/quake \
	import/gltf import/directx $(ASSIMP_FOLDERS) render render/kernels)))
MODULE := $(CORE) $(call objects,$(filter-out $(HOST_SOURCES),$(call sources,lua lua/*))) $(BUILD)/scripts.o
HOST := $(MODULE) $(call objects,$(HOST_SOURCES)) $(if $(EXE),$(BUILD)/manifest.o)
SCRIPTS := $(sort $(shell find scripts/carom -name '*.lua'))
C_TESTS := $(filter-out $(UNLINKABLE),$(patsubst %.c,$(BUILD)/%,$(wildcard engine/tests/*_test.c)))
EXAMPLES := $(patsubst engine/%.c,$(BUILD)/%,$(call sources,examples))

.PHONY: all library examples windows arm always deps packages run test test-window screenshot fuzz bench \
	install uninstall dist reference compile-flags clean
.SECONDARY:
.DELETE_ON_ERROR:

# The module for a stock Lua is not built on Windows, where it would have to match that Lua's DLL.
LUA_MODULE := $(if $(EXE),,$(BUILD)/carom.so)

all: $(BUILD)/carom$(EXE) $(LUA_MODULE) library
library: $(BUILD)/libcarom.a $(BUILD)/$(SHARED_LIBRARY)
examples: $(EXAMPLES)

# The library alone needs no package.
$(filter-out $(LIBRARY),$(HOST)) $(BUILD)/scripts.c: | packages

$(BUILD)/$(SHARED_LIBRARY): $(LIBRARY) $(if $(EXE),$(BUILD)/carom.def)
	$(CC) $(CFLAGS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ $(LIBRARY) $(LIBRARY_LIBS)
	$(if $(EXE),,ln -sf $(SHARED_LIBRARY) $(BUILD)/$(LINKED_LIBRARY))

$(BUILD)/carom.def: engine/include/carom.h
	@mkdir -p $(@D)
	{ echo 'LIBRARY carom.dll'; echo EXPORTS; $(CC) -E -P $< | grep -oE 'carom_[a-z0-9_]+\(' | tr -d '('; } > $@

# The objects are joined first, so that the names which they share cannot clash with a game's.
$(BUILD)/libcarom.a: $(LIBRARY)
	$(CC) -r -nostdlib -o $(BUILD)/libcarom.o $^
	$(LOCALIZE) $(BUILD)/libcarom.o
	$(AR) rcs $@ $(BUILD)/libcarom.o

$(BUILD)/examples/%: $(BUILD)/engine/examples/%.o $(BUILD)/libcarom.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(FORMAT_LIBS) $(LIBRARY_LIBS)

$(BUILD)/carom$(EXE): $(HOST)
	$(CC) $(CFLAGS) $(LDFLAGS) $(PROGRAM_FLAGS) -o $@ $^ $(LUA_LIBS) $(SDL_LIBS) $(CORE_LIBS)

$(BUILD)/carom.so: $(MODULE)
	$(CC) $(CFLAGS) $(LDFLAGS) $(MODULE_FLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/engine/tests/%_test: $(BUILD)/engine/tests/%_test.o $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

WRAPPED := malloc calloc realloc aligned_alloc strdup strndup free

$(BUILD)/engine/tests/allocation_test: $(BUILD)/engine/tests/allocation_test.o $(MODULE)
	$(CC) $(CFLAGS) $(LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LUA_LIBS) $(CORE_LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(TUNING) $(COMPILE_FLAGS) -MMD -MP -c -o $@ $<

# Most systems have stb only as headers. It is not Carom's code, so it gets no warnings and no sanitizer.
$(BUILD)/stb/%.o:
	@mkdir -p $(@D)
	echo '#include <stb_$*.h>' | $(CC) $(filter-out -fsanitize% -O3 -g,$(COMPILE_FLAGS)) -w \
		-DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION -DSTB_TRUETYPE_IMPLEMENTATION \
		-DSTBI_NO_STDIO -DSTBI_WRITE_NO_STDIO -x c -c -o $@ -

$(BUILD)/manifest.o: engine/os/windows/carom.manifest
	@mkdir -p $(@D)
	echo '1 24 "$<"' | $(WINDRES) -J rc -o $@

$(BUILD)/scripts.c: engine/tools/embed.lua $(SCRIPTS)
	@mkdir -p $(@D)
	$(LUA) $^ > $@

$(BUILD)/scripts.o: $(BUILD)/scripts.c
	$(CC) $(COMPILE_FLAGS) -c -o $@ $<

# Rewritten only when ASSIMP changes, which then makes something newer than the programs.
$(call objects,$(call sources,$(lastword $(ASSIMP_FOLDERS)))): $(BUILD)/assimp-setting
$(BUILD)/assimp-setting: always
	@mkdir -p $(@D) && echo $(ASSIMP) | cmp -s - $@ || echo $(ASSIMP) > $@

# What is installed decides how the rest is built. Remaking a file that is included makes `make` do
# that first, and then read this file again.
ifeq ($(filter deps,$(MAKECMDGOALS))$(MAKE_RESTARTS),deps)
include $(BUILD)/deps.mk
$(BUILD)/deps.mk: always
	@sh engine/tools/deps.sh && mkdir -p $(@D) && touch $@
endif

deps always:
	@:

run: all
	$(BUILD)/carom scripts/examples/terrain.lua

SPECS ?= scripts/spec scripts/examples
TEST_FLAGS ?= --exclude-tags window --timeout 120
RUN_SPECS = $(BUILD)/carom test $(SPECS) --pictures $(BUILD)/failures $(TEST_FLAGS)

test: all examples $(C_TESTS)
	@CAROM=$(BUILD)/carom $(LUA) engine/tools/tally.lua \
		'$(RUN_SPECS) --shard 1/2' '$(RUN_SPECS) --shard 2/2' $(C_TESTS)

# Drives the real window, under Xvfb with xdotool.
test-window: all
	CAROM=$(BUILD)/carom $(BUILD)/carom test scripts --tags window

screenshot: all
	$(BUILD)/carom scripts/tools/screenshot.lua -- docs/viewer.png

# engine/fuzz/NAME.c is a libFuzzer target, which starts from the files in engine/fuzz/NAME/.
# `make fuzz FUZZ=obj FUZZ_SECONDS=600` runs one. What it finds is left in build/fuzz/.
FUZZ ?= $(basename $(notdir $(wildcard engine/fuzz/*.c)))
FUZZ_SECONDS ?= 60
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' ASSIMP=no $(FUZZ:%=$(BUILD)/fuzz/%-fuzzer)
	set -e; for name in $(FUZZ); do mkdir -p $(BUILD)/fuzz/$$name-corpus; \
		$(BUILD)/fuzz/$$name-fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 \
		-artifact_prefix=$(BUILD)/fuzz/$$name- $(BUILD)/fuzz/$$name-corpus engine/fuzz/$$name; done

$(BUILD)/%-fuzzer: $(BUILD)/engine/fuzz/%.o $(CORE)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

# Carom beside Embree and Bullet, which nothing else needs. `make bench MAP=level.obj` adds a map, and
# BENCH_FLAGS=--help lists the rest.
BENCH := $(call objects,$(call sources,bench)) $(BUILD)/engine/bench/bullet_world.o

bench: $(BUILD)/carom-bench
	$< engine/bench/compare.lua --chart $(BUILD)/performance.svg $(BENCH_FLAGS) $(MAP)

$(BUILD)/carom-bench: $(BENCH) $(MODULE)
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lembree3 $(LUA_LIBS) $(call package_libs,bullet) $(CORE_LIBS)

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -Iengine $(call package_cflags,bullet) -Wall -Wextra $(CFLAGS) -MMD -MP -c -o $@ $<

# Recordings are read in Lua.
$(BUILD)/recording-fuzzer: $(MODULE)
$(BUILD)/recording-fuzzer: CORE_LIBS += $(LUA_LIBS)

BIN_DIR = $(DESTDIR)$(PREFIX)/bin
INCLUDE_DIR = $(DESTDIR)$(PREFIX)/include
LIB_DIR = $(DESTDIR)$(PREFIX)/lib
LOADED_DIR = $(if $(EXE),$(BIN_DIR),$(LIB_DIR))
MODULE_DIR = $(LIB_DIR)/lua/5.4
SHARE_DIR = $(DESTDIR)$(PREFIX)/share/carom
SHARED := scripts/examples scripts/types engine/examples maps docs

install: all
	install -d "$(BIN_DIR)" "$(INCLUDE_DIR)" "$(MODULE_DIR)" "$(LIB_DIR)/pkgconfig"
	install -m 644 engine/include/carom.h "$(INCLUDE_DIR)"
	install -m 644 $(BUILD)/libcarom.a "$(LIB_DIR)"
	install -m 755 $(BUILD)/$(SHARED_LIBRARY) "$(LOADED_DIR)"
	$(if $(EXE),cp $(BUILD)/$(LINKED_LIBRARY),ln -sf $(SHARED_LIBRARY)) "$(LIB_DIR)/$(LINKED_LIBRARY)"
	{ echo "prefix=$(PREFIX)" | sed 's/ /\\ /g'; sed 's/@VERSION@/$(VERSION)/' engine/tools/carom.pc.in; } \
		> "$(LIB_DIR)/pkgconfig/carom.pc"
	install -m 755 $(BUILD)/carom$(EXE) "$(BIN_DIR)"
	$(if $(LUA_MODULE),install -m 644 $(LUA_MODULE) "$(MODULE_DIR)")
	find $(SHARED) -type d | while read -r path; do install -d "$(SHARE_DIR)/$$path" || exit; done
	find $(SHARED) -type f | while read -r path; do install -m 644 "$$path" "$(SHARE_DIR)/$$path" || exit; done

# Whatever else was put among the examples stays, and so do the folders that hold it.
uninstall:
	rm -f "$(BIN_DIR)/carom$(EXE)" "$(MODULE_DIR)/carom.so" "$(INCLUDE_DIR)/carom.h" "$(LIB_DIR)/pkgconfig/carom.pc" \
		"$(LIB_DIR)/libcarom.a" "$(LIB_DIR)/$(LINKED_LIBRARY)" "$(LOADED_DIR)/$(SHARED_LIBRARY)"
	find $(SHARED) -type f | while read -r path; do rm -f "$(SHARE_DIR)/$$path"; done
	[ ! -d "$(SHARE_DIR)" ] || find "$(SHARE_DIR)" -depth -type d -empty -delete

RELEASE := carom-$(VERSION)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --owner=0 --group=0 --sort=name --transform 's,^,$(RELEASE)/,' \
		Makefile README.md engine scripts maps docs .ci .busted .clang-* .gitignore .luacheckrc .luarc.json

# Cross-builds, on Debian. Each installs its compiler, and builds its libraries from Debian's sources.
windows: $(BUILD)/sources
	sh engine/tools/deps.sh gcc-mingw-w64-x86-64-posix zip
	$(MAKE) CROSS=x86_64-w64-mingw32 SOURCES=$< BUILD=$(BUILD)/windows LDFLAGS='-s $(LDFLAGS)' all
	sh engine/tools/pack_windows.sh $(BUILD) $(RELEASE) $(SHARED)

arm: $(BUILD)/sources
	sh engine/tools/deps.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross
	$(MAKE) CROSS=aarch64-linux-gnu SOURCES=$< BUILD=$(BUILD)/arm $(BUILD)/arm/carom

$(BUILD)/sources:
	sh engine/tools/deps.sh dpkg-dev
	sh engine/tools/sources.sh $@

reference: all
	$(BUILD)/carom scripts/tools/reference.lua -- docs/reference.md

compile-flags:
	@echo $(COMPILE_FLAGS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/engine/*.d $(BUILD)/engine/*/*.d $(BUILD)/engine/*/*/*.d $(BUILD)/engine/*/*/*/*.d)
