BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
LUA ?= lua5.4

package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# These follow CFLAGS so that they win: every build must round every operation alike.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
COMPILE_FLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -Iengine $(call package_cflags,lua5.4 stb sdl2) \
	-Wall -Wextra -fPIC -fvisibility=hidden -pthread $(CPPFLAGS) $(CFLAGS) $(EXACT)
CORE_LIBS = $(call package_libs,stb) -lm -pthread

sources = $(sort $(wildcard $(1:%=engine/%/*.c)))
objects = $(1:%.c=$(BUILD)/%.o)

HOST_SOURCES := engine/main.c $(call sources,platform) $(wildcard engine/bindings/window*.c)
CORE := $(call objects,$(call sources,base math geometry index world import render))
MODULE := $(CORE) $(call objects,$(filter-out $(HOST_SOURCES),$(call sources,bindings))) $(BUILD)/scripts.o
HOST := $(MODULE) $(call objects,$(HOST_SOURCES))
SCRIPTS := $(sort $(shell find scripts/carom -name '*.lua'))
C_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard engine/tests/*_test.c))

.PHONY: all test clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/carom $(BUILD)/carom.so

$(BUILD)/carom: $(HOST)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_libs,lua5.4 sdl2) $(CORE_LIBS)

$(BUILD)/carom.so: $(MODULE)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(CORE_LIBS)

$(BUILD)/engine/tests/%_test: $(BUILD)/engine/tests/%_test.o $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/scripts.c: engine/tools/embed.lua $(SCRIPTS)
	@mkdir -p $(@D)
	$(LUA) $^ > $@

$(BUILD)/scripts.o: $(BUILD)/scripts.c
	$(CC) $(COMPILE_FLAGS) -c -o $@ $<

test: all $(C_TESTS)
	@set -e; for program in $(C_TESTS); do $$program; done
	$(BUILD)/carom test scripts

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/engine/*.d $(BUILD)/engine/*/*.d)
