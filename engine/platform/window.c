#include "platform/window.h"

#include <SDL.h>
#include <stdlib.h>

struct Window {
    SDL_Window *handle;
};

enum { SMALLEST_WIDTH = 320, SMALLEST_HEIGHT = 200 };

static bool driver_is(const char *name) {
    return !SDL_strcmp(SDL_GetCurrentVideoDriver(), name);
}

/* Without a display SDL settles for a driver that shows nothing, which only a user may choose. */
static bool start_video(Error *error) {
#ifdef __linux__
    if (!SDL_getenv("DISPLAY") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("SDL_VIDEODRIVER"))
        return fail(error, "there is no display");
#endif
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(error, "%s", SDL_GetError());
    if ((driver_is("offscreen") || driver_is("dummy")) && !SDL_getenv("SDL_VIDEODRIVER"))
        return fail(error, "there is no display");
    /* X11 takes pixels as they are. Going through OpenGL is far slower where there is no GPU. */
    if (driver_is("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return true;
}

static bool create(Window *window, const char *title, int width, int height, Error *error) {
    window->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, SDL_WINDOW_RESIZABLE);
    if (!window->handle) return fail(error, "%s", SDL_GetError());
    SDL_SetWindowMinimumSize(window->handle, SDL_min(width, SMALLEST_WIDTH),
                             SDL_min(height, SMALLEST_HEIGHT));
    return true;
}

Window *window_open(const char *title, int width, int height, Error *error) {
    Window *window = calloc(1, sizeof *window);
    if (!window) {
        fail_memory(error);
        return NULL;
    }
    if (start_video(error) && create(window, title, width, height, error)) return window;
    window_close(window);
    return NULL;
}

void window_close(Window *window) {
    if (!window) return;
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
    free(window);
}

void window_size(const Window *window, int *width, int *height) {
    SDL_GetWindowSize(window->handle, width, height);
}

bool window_show(Window *window, const uint32_t *pixels, int width, int height, ptrdiff_t stride,
                 Error *error) {
    SDL_Surface *surface = SDL_GetWindowSurface(window->handle);
    if (!surface ||
        SDL_ConvertPixels(SDL_min(width, surface->w), SDL_min(height, surface->h),
                          SDL_PIXELFORMAT_RGB888, pixels, (int)(stride * sizeof *pixels),
                          surface->format->format, surface->pixels, surface->pitch))
        return fail(error, "%s", SDL_GetError());
    /* This fails only while the window is being resized, and the next frame makes up for it. */
    SDL_UpdateWindowSurface(window->handle);
    return true;
}

void window_capture_mouse(Window *window, bool captured) {
    (void)window;
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

void window_sleep(double seconds) {
    SDL_Delay((Uint32)(seconds * 1000));
}

static bool set_text(Event *event, EventKind kind, const char *text) {
    event->kind = kind;
    return SDL_utf8strlcpy(event->text, text, sizeof event->text) > 0;
}

static bool translate_paste(Event *event) {
    char *pasted = SDL_GetClipboardText();
    bool any = pasted && set_text(event, EVENT_TEXT, pasted);
    SDL_free(pasted);
    return any;
}

static bool translate_key(const SDL_KeyboardEvent *key, Event *event) {
    bool down = key->state == SDL_PRESSED;
    if (down && key->keysym.sym == SDLK_INSERT && key->keysym.mod & KMOD_SHIFT)
        return translate_paste(event);
    event->repeated = key->repeat;
    bool named = set_text(event, down ? EVENT_DOWN : EVENT_UP, SDL_GetKeyName(key->keysym.sym));
    SDL_strlwr(event->text);
    return named;
}

static bool translate_button(const SDL_MouseButtonEvent *button, Event *event) {
    static const char *const names[] = {"", "mouse_left", "mouse_middle", "mouse_right"};
    return button->button < SDL_arraysize(names) &&
           set_text(event, button->state == SDL_PRESSED ? EVENT_DOWN : EVENT_UP,
                    names[button->button]);
}

static bool translate(const SDL_Event *from, Event *event) {
    *event = (Event){.kind = EVENT_QUIT};
    switch (from->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return translate_key(&from->key, event);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return translate_button(&from->button, event);
    case SDL_TEXTINPUT:
        return set_text(event, EVENT_TEXT, from->text.text);
    case SDL_MOUSEMOTION:
        *event = (Event){.kind = EVENT_MOTION,
                         .x = from->motion.x,
                         .y = from->motion.y,
                         .dx = from->motion.xrel,
                         .dy = from->motion.yrel};
        return true;
    case SDL_MOUSEWHEEL:
        *event = (Event){.kind = EVENT_WHEEL, .dx = from->wheel.x, .dy = from->wheel.y};
        return true;
    default:
        return from->type == SDL_QUIT;
    }
}

bool window_next_event(Window *window, Event *event) {
    (void)window;
    for (SDL_Event waiting; SDL_PollEvent(&waiting);)
        if (translate(&waiting, event)) return true;
    return false;
}
