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

typedef enum {
    LOSS_HIDDEN,
    LOSS_SURFACES,
    LOSS_PHYSICS,
    LOSS_OTHER_FILES,
    LOSS_OTHER_SCENES,
    LOSS_FANS,
    LOSS_OWN_UNITS,
    LOSS_LONG_AXES,
    LOSS_COUNT
} Loss;

static const char *const WARNINGS[LOSS_COUNT] = {
    [LOSS_HIDDEN] = HIDDEN_OBJECTS,
    [LOSS_SURFACES] = "left out the splines, B-reps and convex meshes, which must be plain meshes",
    [LOSS_PHYSICS] = "left out the shapes of rigid bodies",
    [LOSS_OTHER_FILES] = "left out what is placed from other files",
    [LOSS_OTHER_SCENES] = OTHER_SCENES,
    [LOSS_FANS] = "the triangle fans of these are read as polygons, and may be misshapen",
    [LOSS_OWN_UNITS] = "these have a unit or an up axis of their own, which is not applied",
    [LOSS_LONG_AXES] = "these turn about an axis whose length is not 1, and are misshapen",
};

typedef struct {
    Preparation *preparation;
    OpenNode nodes[NESTING_LIMIT];
    int depth;
    Slice geometry; /* The name of the one that is open. Outside any it starts at NULL. */
    ARRAY(XmlTag) scenes;
    ARRAY(XmlTag) hidden; /* Each reaches to the end of its node. */
    Mentions losses[LOSS_COUNT];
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

/* Assimp takes an up axis for Y if any blank follows it, so those go behind the closing tag. */
static void close_at_once(char *text) {
    char *blanks = text + strcspn(text, XML_SPACE "<"), *tag = blanks + strspn(blanks, XML_SPACE);
    const char closing[] = "</up_axis>";
    if (strncmp(tag, closing, strlen(closing)) != 0) return;
    memset(tag, ' ', strlen(closing));
    memcpy(blanks, closing, sizeof closing - 1);
}

/* `<rotate>x y z degrees</rotate>`. Assimp takes the axis to be of unit length. */
static bool has_long_axis(const char *text) {
    double numbers[4];
    Scanner rest = {.at = text};
    for (int i = 0; i < 4; i++) {
        rest.at += strspn(rest.at, XML_SPACE);
        if (!scan_decimal(&rest, true, &numbers[i])) return false;
    }
    return numbers[3] != 0 &&
           fabs(vec3_length(vec3(numbers[0], numbers[1], numbers[2])) - 1) > 1e-3;
}

static bool note_properties(Collada *collada, const OpenNode *node, char *text, Error *error) {
    Preparation *preparation = collada->preparation;
    text += strspn(text, XML_SPACE);
    bool is_cdata = !strncmp(text, "<![CDATA[", strlen("<![CDATA["));
    if (is_cdata) text += strlen("<![CDATA[");
    const char *end = strstr(text, is_cdata ? "]]>" : "<");
    if (!end) return true;
    uint32_t *number =
        table_number_of_name(&preparation->nodes, 0, attribute(&node->tag, "id"), error);
    if (!number) return false;
    *number = preparation->property_texts.count + 1;
    return ARRAY_PUSH(&preparation->property_texts, slice_between(text, end)) || fail_memory(error);
}

static bool close_node(Collada *collada, const XmlTag *tag, Error *error) {
    const OpenNode *node = &collada->nodes[--collada->depth];
    if (!node->is_hidden) return true;
    mention(&collada->losses[LOSS_HIDDEN], node->name);
    return ARRAY_PUSH(&collada->hidden, (XmlTag){.start = node->tag.start, .end = tag->end}) ||
           fail_memory(error);
}

static Slice name_or_id(const XmlTag *tag) {
    Slice name = attribute(tag, "name");
    return name.length ? name : attribute(tag, "id");
}

static bool states_unit(Slice name) {
    return slice_is(name, "unit") || slice_is(name, "up_axis");
}

static bool note_in_geometry(Collada *collada, Slice name, Error *error) {
    Slice geometry = collada->geometry;
    if (slice_is(name, "/geometry")) collada->geometry = (Slice){0};
    if (slice_is(name, "spline") || slice_is(name, "brep") || slice_is(name, "convex_mesh"))
        mention(&collada->losses[LOSS_SURFACES], geometry);
    if (slice_is(name, "trifans")) mention(&collada->losses[LOSS_FANS], geometry);
    if (states_unit(name)) mention(&collada->losses[LOSS_OWN_UNITS], geometry);
    return !slice_is(name, "ph") ||
           fail(error, "'%.*s' has polygons with holes, which are not read: export triangles",
                EXCERPT(geometry));
}

/* Assimp passes over a node from another file, and refuses all of this one for a mesh from there.
 * So the address is bent to one in this file, where nothing has that name. */
static void note_address(Collada *collada, const XmlTag *tag) {
    Slice url = attribute(tag, "url");
    if (!url.length || *url.start == '#') return;
    mention(&collada->losses[LOSS_OTHER_FILES], collada->nodes[collada->depth - 1].name);
    tag->start[url.start - tag->start] = '#';
}

static bool note_in_node(Collada *collada, const XmlTag *tag, Error *error) {
    OpenNode *node = &collada->nodes[collada->depth - 1];
    Slice name = tag->name;
    if (slice_is(name, "skew"))
        return fail(error, "'%.*s' has a <skew>, which is not read: export baked matrices",
                    EXCERPT(node->name));
    if (states_unit(name)) mention(&collada->losses[LOSS_OWN_UNITS], node->name);
    if (slice_is(name, "rotate") && has_long_axis(tag->end))
        mention(&collada->losses[LOSS_LONG_AXES], node->name);
    if (slice_is(name, "instance_node") || slice_is(name, "instance_geometry") ||
        slice_is(name, "instance_controller"))
        note_address(collada, tag);
    /* 3ds Max and Maya write these two among a node's <extra>. */
    double visibility;
    if (slice_is(name, "visibility") &&
        scan_decimal(&(Scanner){.at = tag->end}, false, &visibility))
        node->is_hidden = visibility == 0;
    if (slice_is(name, "user_properties") && tag->end[-2] != '/')
        return note_properties(collada, node, tag->end, error);
    return !slice_is(name, "/node") || close_node(collada, tag, error);
}

static void note_other_scenes(Collada *collada, Slice url) {
    for (size_t i = 0; url.length && i < collada->scenes.count; i++)
        if (!slice_equal(attribute(&collada->scenes.items[i], "id"), slice_after(url, 1)))
            mention(&collada->losses[LOSS_OTHER_SCENES], name_or_id(&collada->scenes.items[i]));
    collada->scenes.count = 0;
}

static bool note_tag(Collada *collada, const XmlTag *tag, Error *error) {
    Slice name = tag->name;
    bool is_open = tag->end[-2] != '/';
    move_blanks_to_end(tag->end);
    if (slice_is(name, "up_axis")) close_at_once(tag->end);
    if (slice_is(name, "geometry") && is_open) collada->geometry = name_or_id(tag);
    if (slice_is(name, "rigid_body")) mention(&collada->losses[LOSS_PHYSICS], name_or_id(tag));
    if (slice_is(name, "instance_visual_scene")) note_other_scenes(collada, attribute(tag, "url"));
    if (slice_is(name, "visual_scene") && !ARRAY_PUSH(&collada->scenes, *tag))
        return fail_memory(error);
    if (slice_is(name, "node") && is_open) {
        if (collada->depth == NESTING_LIMIT)
            return fail(error, "objects nest deeper than the limit of %d", NESTING_LIMIT);
        collada->nodes[collada->depth++] = (OpenNode){*tag, name_or_id(tag), false};
    }
    return (!collada->geometry.start || note_in_geometry(collada, name, error)) &&
           (!collada->depth || note_in_node(collada, tag, error));
}

/* Hidden nodes are wiped last, since the warnings take names from them. */
bool prepare_collada(Preparation *preparation, Error *error) {
    Collada collada = {.preparation = preparation};
    bool done = undo_byte_order_mark(preparation->file, error);
    for (XmlTag tag = {.end = preparation->file->items}; done && next_tag(tag.end, &tag);)
        done = note_tag(&collada, &tag, error);
    for (int loss = 0; done && loss < LOSS_COUNT; loss++)
        done = warn_of(preparation->model, &collada.losses[loss], WARNINGS[loss], error);
    for (size_t i = 0; i < collada.hidden.count; i++)
        memset(collada.hidden.items[i].start, ' ',
               collada.hidden.items[i].end - collada.hidden.items[i].start);
    ARRAY_FREE(&collada.scenes);
    ARRAY_FREE(&collada.hidden);
    return done;
}

static Slice collada_name(char *name) {
    return slice_of(strstr(name, "$ColladaAutoName$") ? "" : name);
}

bool read_collada(Source *source, Model *model, Error *error) {
    static const Dialect collada = {.prepare = prepare_collada, .real_name = collada_name};
    return read_with_assimp(&collada, source, model, error);
}
