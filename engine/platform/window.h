/* A resizable window that shows pixels, and the keyboard and mouse. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Window Window;

/* Fails where there is no display. */
Window *window_open(const char *title, int width, int height, Error *error);
void window_close(Window *window);

void window_size(const Window *window, int *width, int *height);

/* Pixels are 0xRRGGBB, in rows that are `stride` pixels apart. */
bool window_show(Window *window, const uint32_t *pixels, int width, int height, ptrdiff_t stride,
                 Error *error);

/* A captured mouse is hidden, and moves without limit. */
void window_capture_mouse(Window *window, bool captured);

void window_sleep(double seconds);

typedef enum { EVENT_QUIT, EVENT_DOWN, EVENT_UP, EVENT_TEXT, EVENT_MOTION, EVENT_WHEEL } EventKind;

typedef struct {
    EventKind kind;
    char text[256]; /* What was typed or pasted; or the name of a key or button, in lower case. */
    bool repeated;  /* The key was down already. */
    int x, y;       /* Where the mouse moved to. */
    int dx, dy;     /* How far it or its wheel moved. */
} Event;

/* False when no event is waiting. */
bool window_next_event(Window *window, Event *event);
