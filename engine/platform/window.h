/* A resizable window that shows pixels, and the keyboard and mouse. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Window Window;

/* Fails where there is no display. */
Window *window_open(const char *title, int width, int height, Error *error);
void window_close(Window *window);

/* In pixels, which on a high-density screen are more than were asked for. */
void window_size(const Window *window, int *width, int *height);

/* Pixels are 0xRRGGBB, in rows that are `stride` pixels apart. */
bool window_show(Window *window, const uint32_t *pixels, int width, int height, ptrdiff_t stride,
                 Error *error);

void window_set_title(Window *window, const char *title);

/* Minimised, or otherwise off the screen. */
bool window_is_hidden(const Window *window);

/* A captured mouse is hidden, and moves without limit. */
void window_capture_mouse(Window *window, bool captured);

void window_sleep(double seconds);

typedef enum {
    EVENT_QUIT,
    EVENT_DOWN,
    EVENT_UP,
    EVENT_TEXT,
    EVENT_MOTION,
    EVENT_WHEEL,
    EVENT_BLUR,
    EVENT_DROP
} EventKind;

typedef struct {
    EventKind kind;
    char text[4096]; /* What was typed or pasted, a dropped file, or a key's or button's name. */
    char alias[8];   /* The character on a key that goes by another name, unless it is A to Z. */
    int code;        /* Tells keys and buttons apart, whatever the layout. */
    bool repeated;   /* The key was down already. */
    int x, y;        /* The pixel that the mouse moved to. */
    int dx, dy;      /* How far it or its wheel moved. */
} Event;

/* False when no event is waiting. */
bool window_next_event(Window *window, Event *event);
