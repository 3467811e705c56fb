/* The nesting of a .x file's objects, without their data. */
#pragma once

#include "import/bytes.h"

enum { DIRECTX_HEADER_SIZE = 16 };

/* `Type name { ... }`, or a reference to one: `{ name }`. */
typedef struct {
    Slice type, name;   /* A reference has no type. */
    Slice whole;        /* From its first token to just past its closing brace. */
    const char *opener; /* What follows the name in an object: perhaps blanks, then the brace. */
    uint32_t parent;    /* Object 0 is the file. */
    uint32_t next;      /* The first object that is not within this one. */
} XObject;

typedef ARRAY(XObject) XOutline;

/* `file` is uncompressed. Each object comes before those within it. */
bool directx_outline(const Bytes *file, bool is_binary, XOutline *outline, Error *error);
