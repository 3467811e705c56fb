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
    /* Windows otherwise stretches the picture on a scaled display. The hint is new in SDL 2.24. */
    SDL_SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(error, "%s", SDL_GetError());
    if ((driver_is("offscreen") || driver_is("dummy")) && !SDL_getenv("SDL_VIDEODRIVER"))
        return fail(error, "there is no display");
    /* X11 takes pixels as they are. Going through OpenGL is far slower where there is no GPU. */
    if (driver_is("x11")) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return true;
}

static bool create(Window *window, const char *title, int width, int height, Error *error) {
    window->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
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
    const SDL_Surface *surface = SDL_GetWindowSurface(window->handle);
    SDL_GetWindowSize(window->handle, width, height);
    if (!surface) return;
    *width = surface->w;
    *height = surface->h;
}

void window_set_title(Window *window, const char *title) {
    SDL_SetWindowTitle(window->handle, title);
}

bool window_is_hidden(const Window *window) {
    return SDL_GetWindowFlags(window->handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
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

static bool is_latin_letter(SDL_Keycode key) {
    return key >= 'a' && key <= 'z';
}

static bool is_movement_letter(SDL_Keycode key) {
    return is_latin_letter(key) && SDL_strchr("wasdqe", key);
}

/* The character that a US keyboard has in that place, or 0. */
static SDL_Keycode us_key_at(SDL_Scancode place) {
    const char *name = SDL_GetScancodeName(place);
    return name[0] && !name[1] ? SDL_tolower(name[0]) : 0;
}

/* The movement keys and the digits go by their place, as does a key whose character is not ASCII.
 * The others go by their character. One that bears a movement letter takes over the character of
 * the key that has its name, so that no letter is lost: on a French keyboard, W answers to "z". */
static SDL_Keycode script_key(SDL_Keysym pressed) {
    SDL_Keycode by_place = us_key_at(pressed.scancode), key = pressed.sym;
    if (!by_place || key & SDLK_SCANCODE_MASK) return key;
    if (is_movement_letter(by_place) || SDL_isdigit(by_place)) return by_place;
    for (int swaps = 0; swaps < 6 && is_movement_letter(key); swaps++)
        key = SDL_GetKeyFromScancode((SDL_Scancode)(SDL_SCANCODE_A + key - 'a'));
    return key > ' ' && key < 127 && !is_movement_letter(key) ? key : by_place;
}

static bool translate_key(const SDL_KeyboardEvent *key, Event *event) {
    bool down = key->state == SDL_PRESSED;
    if (down && key->keysym.sym == SDLK_INSERT && key->keysym.mod & KMOD_SHIFT)
        return translate_paste(event);
    SDL_Keycode name = script_key(key->keysym), character = key->keysym.sym;
    if (character != name && !is_latin_letter(character))
        SDL_utf8strlcpy(event->alias, SDL_GetKeyName(character), sizeof event->alias);
    event->repeated = key->repeat;
    event->code = key->keysym.scancode;
    bool named = set_text(event, down ? EVENT_DOWN : EVENT_UP, SDL_GetKeyName(name));
    SDL_strlwr(event->text);
    return named || !down;
}

static bool translate_button(const SDL_MouseButtonEvent *button, Event *event) {
    static const char *const names[] = {"", "mouse_left", "mouse_middle", "mouse_right"};
    event->code = SDL_NUM_SCANCODES + button->button;
    return button->button < SDL_arraysize(names) &&
           set_text(event, button->state == SDL_PRESSED ? EVENT_DOWN : EVENT_UP,
                    names[button->button]);
}

/* SDL gives the mouse in screen coordinates. A captured one turns a camera, and is not scaled. */
static bool translate_motion(Window *window, const SDL_MouseMotionEvent *motion, Event *event) {
    int pixels, points, height;
    window_size(window, &pixels, &height);
    SDL_GetWindowSize(window->handle, &points, &height);
    double density = SDL_GetRelativeMouseMode() ? 1 : (double)pixels / SDL_max(points, 1);
    event->kind = EVENT_MOTION;
    event->x = (int)SDL_lround(motion->x * density);
    event->y = (int)SDL_lround(motion->y * density);
    event->dx = (int)SDL_lround(motion->xrel * density);
    event->dy = (int)SDL_lround(motion->yrel * density);
    return true;
}

static bool translate_drop(const SDL_DropEvent *drop, Event *event) {
    bool is_file = drop->type == SDL_DROPFILE && set_text(event, EVENT_DROP, drop->file);
    SDL_free(drop->file);
    return is_file;
}

static bool translate(Window *window, const SDL_Event *from, Event *event) {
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
        return translate_motion(window, &from->motion, event);
    case SDL_MOUSEWHEEL:
        *event = (Event){.kind = EVENT_WHEEL, .dx = from->wheel.x, .dy = from->wheel.y};
        return true;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        return translate_drop(&from->drop, event);
    case SDL_WINDOWEVENT:
        event->kind = EVENT_BLUR;
        return from->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
    default:
        return from->type == SDL_QUIT;
    }
}

bool window_next_event(Window *window, Event *event) {
    for (SDL_Event waiting; SDL_PollEvent(&waiting);)
        if (translate(window, &waiting, event)) return true;
    return false;
}
