# Takes the place of packages.mk in a cross-build. CROSS is the compiler's prefix, and SOURCES the folder that
# sources.sh filled. The libraries are built from there, and linked into the program.

FOR_WINDOWS := $(findstring mingw,$(CROSS))
override CC := $(CROSS)-gcc$(if $(FOR_WINDOWS),-posix)
override AR := $(CROSS)-ar
override OBJCOPY := $(CROSS)-objcopy
override WINDRES := $(CROSS)-windres
override ASSIMP := no
LUA ?= lua5.4

BUILT := $(BUILD)/libraries
PACKAGE_FLAGS := $(addprefix -isystem ,$(BUILT)/include $(SOURCES)/lua5.4/src $(SOURCES)/libsdl2/include \
	$(SOURCES)/jansson/src $(SOURCES)/zlib /usr/include/stb)
LUA_LIBS := $(BUILT)/lua.a
FORMAT_LIBS := $(BUILT)/formats.a
SDL_LIBS := $(BUILT)/sdl.a \
	$(if $(FOR_WINDOWS),-static -lgdi32 -limm32 -lole32 -loleaut32 -luuid -lversion -lwinmm -lsetupapi)

packages: $(BUILT)/include/jansson_config.h
$(BUILD)/carom $(BUILD)/carom.exe: | $(BUILT)/lua.a $(BUILT)/formats.a $(BUILT)/sdl.a

built_from = $(patsubst $(SOURCES)/%.c,$(BUILT)/%.o,$(wildcard $(1:%=$(SOURCES)/%.c)))

# SDL is only asked for a window to copy pixels into. Elsewhere than on Windows it gets no real one.
SDL_FOLDERS := . atomic cpuinfo events file libm stdlib thread timer video video/dummy video/yuv2rgb render \
	render/software $(if $(FOR_WINDOWS),$(addsuffix /windows,core loadso thread timer video), \
	loadso/dummy thread/generic timer/dummy)

$(BUILT)/lua.a: $(filter-out %/lua.o %/luac.o,$(call built_from,lua5.4/src/*))
$(BUILT)/formats.a: $(call built_from,jansson/src/* $(addprefix zlib/,adler32 crc32 inf* uncompr zutil))
$(BUILT)/sdl.a: $(call built_from,$(SDL_FOLDERS:%=libsdl2/src/%/*) libsdl2/src/thread/generic/SDL_syscond)

$(BUILT)/%.a:
	rm -f $@ && $(AR) qcs $@ $^

# Scripts spend their time in Lua, so it alone is worth the time that full optimisation takes.
$(BUILT)/zlib/%.o: OWN_FLAGS = -O1
$(BUILT)/jansson/%.o: OWN_FLAGS = -O1 -DHAVE_CONFIG_H
$(BUILT)/lua5.4/%.o: OWN_FLAGS = -O2 -DLUA_COMPAT_5_3 $(if $(FOR_WINDOWS),,-DLUA_USE_POSIX)
$(BUILT)/libsdl2/%.o: OWN_FLAGS = $(if $(FOR_WINDOWS),-O1,-O0) -include engine/tools/sdl_config.h

$(BUILT)/%.o: $(SOURCES)/%.c | packages
	@mkdir -p $(@D)
	$(CC) -w -D__USE_MINGW_ANSI_STDIO=1 $(PACKAGE_FLAGS) $(OWN_FLAGS) $(EXACT) -c -o $@ $<

# The headers that the configure scripts of jansson and of Debian's Lua would write.
$(BUILT)/include/jansson_config.h: $(SOURCES)/jansson/src/jansson_config.h.in
	@mkdir -p $(@D)
	echo '#define DEB_HOST_MULTIARCH "$(CROSS)"' > $(@D)/lua5.4-deb-multiarch.h
	printf '#define %s 1\n' HAVE_STDINT_H HAVE_UNISTD_H USE_WINDOWS_CRYPTOAPI > $(@D)/jansson_private_config.h
	sed -e 's/@json_inline@/inline/' -e 's/@json_have_[a-z_]*@/1/' $< > $@
