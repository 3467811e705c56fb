/* COLLADA. Its tags are gone through first, for what Assimp refuses or drops without a word. */
#include "import/assimp/dialect.h"
#include "import/encoding.h"
#include "import/scene.h"

#define XML_SPACE " \t\r\n"

typedef struct {
    char *start, *end; /* Its '<', and just past its '>'. */
    Slice name;        /* That of a closing tag begins with '/'. */
} XmlTag;

typedef struct {
    XmlTag tag;
    Slice name;
    bool is_hidden;
} OpenNode;

typedef struct {
    Preparation *preparation;
    OpenNode nodes[NESTING_LIMIT];
    int depth;
    Slice geometry; /* The name of the last one. */
    Mentions hidden, surfaces;
} Collada;

static char *past(char *text, const char *mark) {
    char *found = strstr(text, mark);
    return found ? found + strlen(mark) : text + strlen(text);
}

static bool next_tag(char *at, XmlTag *tag) {
    while ((at = strchr(at, '<')) && at[1] == '!')
        at = past(at, at[2] == '-' ? "-->" : at[2] == '[' ? "]]>" : ">");
    if (!at) return false;
    char *end = at;
    while (*(end += strcspn(end, ">\"'")) && *end != '>') end = past(end + 1, (char[]){*end, 0});
    size_t slash = at[1] == '/';
    *tag = (XmlTag){at, end + 1, {at + 1, slash + strcspn(at + 1 + slash, XML_SPACE "/>")}};
    return *end;
}

static Slice attribute(const XmlTag *tag, const char *name) {
    for (char *at = tag->start + 1 + tag->name.length; at < tag->end;) {
        at += strspn(at, XML_SPACE);
        Slice key = {at, strcspn(at, XML_SPACE "=>")};
        at += strcspn(at, ">\"'");
        if (*at == '>') break;
        char *value = at + 1;
        at = past(value, (char[]){*at, 0});
        if (slice_is(key, name)) return slice_between(value, at - 1);
    }
    return slice_of("");
}

/* Assimp refuses a colour that begins with a blank, and crashes on such a list of weights. */
static void move_blanks_to_end(char *text) {
    size_t blanks = strspn(text, XML_SPACE), length = strcspn(text + blanks, "<");
    memmove(text, text + blanks, length);
    memset(text + length, ' ', blanks);
}

static bool note_properties(Collada *collada, const OpenNode *node, char *text, Error *error) {
    Preparation *preparation = collada->preparation;
    text += strspn(text, XML_SPACE);
    bool is_cdata = !strncmp(text, "<![CDATA[", strlen("<![CDATA["));
    if (is_cdata) text += strlen("<![CDATA[");
    const char *end = strstr(text, is_cdata ? "]]>" : "<");
    if (!end) return true;
    /* A hidden node's text is wiped, so the table keeps a copy of the id. */
    char *id = decode_name(attribute(&node->tag, "id"), NULL, error);
    uint32_t *number =
        id ? table_number_of_name(&preparation->nodes, 0, slice_of(id), error) : NULL;
    if (!number) return false;
    *number = preparation->property_texts.count + 1;
    return ARRAY_PUSH(&preparation->property_texts, slice_between(text, end)) || fail_memory(error);
}

/* Wipes a hidden node from the file. */
static bool close_node(Collada *collada, const XmlTag *tag, Error *error) {
    const OpenNode *node = &collada->nodes[--collada->depth];
    if (!node->is_hidden) return true;
    char *name = decode_name(node->name, NULL, error);
    if (name) mention(&collada->hidden, slice_of(name));
    memset(node->tag.start, ' ', tag->end - node->tag.start);
    return name;
}

static Slice name_or_id(const XmlTag *tag) {
    Slice name = attribute(tag, "name");
    return name.length ? name : attribute(tag, "id");
}

static bool note_tag(Collada *collada, const XmlTag *tag, Error *error) {
    Slice name = tag->name;
    move_blanks_to_end(tag->end);
    if (slice_is(name, "geometry")) collada->geometry = name_or_id(tag);
    if (slice_is(name, "spline") || slice_is(name, "brep"))
        mention(&collada->surfaces, collada->geometry);
    if (slice_is(name, "ph"))
        return fail(error, "'%.*s' has polygons with holes, which are not read: export triangles",
                    EXCERPT(collada->geometry));
    if (slice_is(name, "node") && tag->end[-2] != '/') {
        if (collada->depth == NESTING_LIMIT)
            return fail(error, "objects nest deeper than the limit of %d", NESTING_LIMIT);
        collada->nodes[collada->depth++] = (OpenNode){*tag, name_or_id(tag), false};
    }
    if (!collada->depth) return true;
    OpenNode *node = &collada->nodes[collada->depth - 1];
    if (slice_is(name, "skew"))
        return fail(error, "'%.*s' has a <skew>, which is not read: export baked matrices",
                    EXCERPT(node->name));
    /* 3ds Max and Maya write these two among a node's <extra>. */
    double visibility;
    if (slice_is(name, "visibility") &&
        scan_decimal(&(Scanner){.at = tag->end}, false, &visibility))
        node->is_hidden = visibility == 0;
    if (slice_is(name, "user_properties") && tag->end[-2] != '/')
        return note_properties(collada, node, tag->end, error);
    return !slice_is(name, "/node") || close_node(collada, tag, error);
}

/* Nothing is freed, since this runs in the child. */
static bool prepare_collada(Preparation *preparation, Error *error) {
    Collada collada = {.preparation = preparation, .geometry = slice_of("")};
    Model *model = preparation->model;
    if (!undo_byte_order_mark(preparation->file, error)) return false;
    for (XmlTag tag = {.end = preparation->file->items}; next_tag(tag.end, &tag);)
        if (!note_tag(&collada, &tag, error)) return false;
    return warn_of(model, &collada.hidden, HIDDEN_OBJECTS, error) &&
           warn_of(model, &collada.surfaces,
                   "left out the splines and B-reps, which must be converted to polygons", error);
}

static Slice collada_name(char *name) {
    return slice_of(strstr(name, "$ColladaAutoName$") ? "" : name);
}

bool read_collada(Source *source, Model *model, Error *error) {
    static const Dialect collada = {.prepare = prepare_collada, .real_name = collada_name};
    return read_with_assimp(&collada, source, model, error);
}
