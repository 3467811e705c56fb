# Finds the system's libraries, under the names that Debian, Fedora, Arch, MSYS2 and Homebrew give them.

package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
package_libs = $(shell $(PKG_CONFIG) --libs $(1))
first_package = $(shell for name in $(1); do $(PKG_CONFIG) --exists "$$name $(subst NAME,$$name,$(2))" 2>/dev/null && \
	echo $$name && break; done)

LUA ?= $(shell for name in lua5.4 lua-5.4 lua54 lua; do $$name -v 2>&1 | grep -q '^Lua 5\.4' && echo $$name && break; done)
LUA_PACKAGE := $(call first_package,lua5.4 lua-5.4 lua54 lua,>= 5.4 NAME < 5.5)
SDL_PACKAGE := $(call first_package,sdl2)
JANSSON_PACKAGE := $(call first_package,jansson)
ZLIB_PACKAGE := $(call first_package,zlib)
FOUND := $(LUA_PACKAGE) $(SDL_PACKAGE) $(JANSSON_PACKAGE) $(ZLIB_PACKAGE)

# Not every system has a .pc file for stb. STB_DIR names the folder of its headers.
STB_DIR ?= $(patsubst %/stb_image.h,%,$(firstword $(wildcard $(foreach prefix,/usr /usr/local /opt/homebrew \
	$(MINGW_PREFIX),$(prefix)/include/stb/stb_image.h $(prefix)/include/stb_image.h))))

# Naming /usr/include itself would upset the compiler's own order. Carom has its own `main`, and a console.
PACKAGE_FLAGS := $(if $(strip $(FOUND)),$(filter-out -Dmain=%,$(call package_cflags,$(FOUND)))) \
	$(addprefix -isystem ,$(filter-out /usr/include,$(STB_DIR)))
LUA_LIBS = $(call package_libs,$(LUA_PACKAGE))
SDL_LIBS = $(filter-out -mwindows -lSDL2main,$(call package_libs,$(SDL_PACKAGE)))
FORMAT_LIBS = $(call package_libs,$(JANSSON_PACKAGE) $(ZLIB_PACKAGE))

MISSING = $(strip $(if $(shell command -v $(firstword $(PKG_CONFIG))),,pkg-config) \
	$(if $(and $(LUA),$(LUA_PACKAGE)),,lua) $(if $(SDL_PACKAGE),,sdl2) $(if $(STB_DIR),,stb) \
	$(if $(JANSSON_PACKAGE),,jansson) $(if $(ZLIB_PACKAGE),,zlib))

packages:
	@$(if $(MISSING),sh engine/tools/missing.sh $(MISSING),:)
