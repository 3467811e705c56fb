/* A .blend is opened by the user's own Blender, which sends back a .glb of what its viewport shows.
 * Blender's glTF exporter is not used: its options change from version to version, and it leaves
 * out particles, metaballs and the instances of geometry nodes. */
#include "import/child.h"
#include "import/formats.h"
#include "import/scene.h"

enum { FIRST_SECONDS = 60, BYTES_PER_FURTHER_SECOND = 1 << 20 };

/* Blender prints much else. Each line that is meant for Carom begins with a word of its own, and
 * the .glb follows the last. */
static const char SCRIPT[] =
    "import array, json, os, struct, sys, bpy, mathutils\n"
    "def say(word, text=''):\n"
    "    line = '\\ncarom:%s %s\\n' % (word, ' '.join(str(text).splitlines()))\n"
    "    sys.stdout.buffer.write(line.encode('utf-8', 'replace'))\n"
    "\n"
    "Y_UP = mathutils.Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))\n"
    "SHAPES = {'MESH', 'CURVE', 'SURFACE', 'FONT', 'META'}\n"
    "WIRES = {'CURVE', 'SURFACE', 'CURVES', 'POINTCLOUD', 'GPENCIL', 'VOLUME'}\n"
    "gltf = {key: [] for key in ('nodes', 'meshes', 'materials', 'accessors', 'bufferViews')}\n"
    "buffer, known = bytearray(), {}\n"
    "def add(key, item):\n"
    "    gltf[key].append(item)\n"
    "    return len(gltf[key]) - 1\n"
    "def once(key, make):\n"
    "    if key not in known: known[key] = make()\n"
    "    return known[key]\n"
    "def accessor(values, kind, component, width):\n"
    "    view = {'buffer': 0, 'byteOffset': len(buffer), 'byteLength': 4 * len(values)}\n"
    "    buffer.extend(values.tobytes())\n"
    "    return add('accessors', {'bufferView': add('bufferViews', view), 'type': kind,\n"
    "                             'componentType': component, 'count': len(values) // width})\n"
    "def column(items, name, code, width):\n"
    "    values = array.array(code, bytes(4 * width * len(items)))\n"
    "    items.foreach_get(name, values)\n"
    "    return values\n"
    "\n"
    "def material(source):\n"
    "    nodes = source.node_tree.nodes if source.use_nodes and source.node_tree else []\n"
    "    colors = [n.inputs['Base Color'].default_value for n in nodes if n.type == "
    "'BSDF_PRINCIPLED']\n"
    "    color = {'baseColorFactor': list((colors + [source.diffuse_color])[0])}\n"
    "    return add('materials', {'name': source.name, 'pbrMetallicRoughness': color})\n"
    "def mesh(data, materials):\n"
    "    data.calc_loop_triangles()\n"
    "    points = column(data.vertices, 'co', 'f', 3)\n"
    "    points[1::3], points[2::3] = points[2::3], array.array('f', (-y for y in points[1::3]))\n"
    "    positions, by_slot, primitives = accessor(points, 'VEC3', 5126, 3), {}, []\n"
    "    corners = column(data.loop_triangles, 'vertices', 'i', 3)\n"
    "    for at, slot in enumerate(column(data.loop_triangles, 'material_index', 'i', 1)):\n"
    "        by_slot.setdefault(slot, array.array('i')).extend(corners[3 * at:3 * at + 3])\n"
    "    for slot, indices in sorted(by_slot.items()):\n"
    "        primitives.append({'attributes': {'POSITION': positions},\n"
    "                           'indices': accessor(indices, 'SCALAR', 5125, 1)})\n"
    "        used = materials[min(slot, len(materials) - 1)] if materials else None\n"
    "        if used: primitives[-1]['material'] = once(used.name_full, lambda: material(used))\n"
    "    return add('meshes', {'primitives': primitives})\n"
    "def has_lines(data):\n"
    "    in_faces = len(set(column(data.loops, 'edge_index', 'i', 1)))\n"
    "    return len(data.edges) > in_faces or (len(data.vertices) > 0 and not in_faces)\n"
    "def plain(value):\n"
    "    if hasattr(value, 'name'): return value.name\n"
    "    if hasattr(value, 'keys'): return {key: plain(value[key]) for key in value.keys()}\n"
    "    if isinstance(value, float): return value if abs(value) < float('inf') else None\n"
    "    if value is None or isinstance(value, (str, int)): return value\n"
    "    return [plain(item) for item in value]\n"
    "\n"
    "roots, worlds = [], []\n"
    "def add_node(node, world, parent):\n"
    "    if parent is not None and worlds[parent].determinant() == 0: parent = None\n"
    "    local = world if parent is None else worlds[parent].inverted() @ world\n"
    "    node['matrix'] = [x for axis in (Y_UP @ local @ Y_UP.transposed()).col for x in axis]\n"
    "    siblings = roots if parent is None else gltf['nodes'][parent].setdefault('children', [])\n"
    "    siblings.append(add('nodes', node))\n"
    "    worlds.append(world.copy())\n"
    "    return siblings[-1]\n"
    "def named(source):\n"
    "    keys = [key for key in source.keys() if key not in ('_RNA_UI', 'cycles', "
    "'cycles_visibility')]\n"
    "    return {'name': source.name, 'extras': {key: plain(source[key]) for key in keys}}\n"
    "def object_node(source, graph):\n"
    "    def make():\n"
    "        parent = source.parent and object_node(source.parent, graph)\n"
    "        node = named(source)\n"
    "        if source.type != 'EMPTY' or not source.visible_get():\n"
    "            node['camera'] = 0  # Any node with a camera is no marker.\n"
    "        return add_node(node, source.evaluated_get(graph).matrix_world, parent)\n"
    "    return once(source, make)\n"
    "\n"
    "# A Boolean's cutter that is shown as wire, or is not rendered, is no part of the level.\n"
    "def cutters():\n"
    "    for source in bpy.data.objects:\n"
    "        for step in source.modifiers:\n"
    "            if step.type != 'BOOLEAN': continue\n"
    "            group = getattr(step, 'operand_type', '') == 'COLLECTION' and step.collection\n"
    "            for tool in group.all_objects if group else [step.object]:\n"
    "                if tool and (tool.hide_render or tool.display_type in ('WIRE', 'BOUNDS')): "
    "yield tool\n"
    "def add_scene():\n"
    "    graph, left_out, shown = bpy.context.evaluated_depsgraph_get(), set(cutters()), set()\n"
    "    is_wiry = {}  # A curve that has faces comes up again, as a mesh.\n"
    "    for item in graph.object_instances:\n"
    "        shape, source = item.object, item.object.original\n"
    "        if source in left_out or not (item.is_instance or source.visible_get()): continue\n"
    "        shown.add(source)\n"
    "        if shape.type == 'MESH':\n"
    "            data = shape.data\n"
    "            is_wiry[source] = once(data.as_pointer(), lambda: has_lines(data))\n"
    "        elif shape.type in WIRES: is_wiry.setdefault(source, True)\n"
    "        holder = item.parent.original if item.is_instance else source\n"
    "        if shape.type not in ('MESH', 'EMPTY') and not source.children: continue\n"
    "        number = object_node(holder, graph)\n"
    "        if item.is_instance:\n"
    "            is_own = source == holder or holder.instance_type != 'COLLECTION'\n"
    "            if is_own and shape.type != 'MESH': continue\n"
    "            number = add_node({} if is_own else named(source), item.matrix_world, number)\n"
    "        if shape.type == 'MESH' and shape.data.polygons and item.show_self:\n"
    "            materials = [slot.material for slot in shape.material_slots]\n"
    "            key = (shape.data.as_pointer(), *(used and used.name_full for used in "
    "materials))\n"
    "            gltf['nodes'][number]['mesh'] = once(key, lambda: mesh(shape.data, materials))\n"
    "    for source in filter(is_wiry.get, is_wiry): say('lines', source.name)\n"
    "    for source in bpy.context.scene.objects:\n"
    "        if source not in shown and source.type in SHAPES | {'EMPTY'}: say('hidden', "
    "source.name)\n"
    "\n"
    "try:\n"
    "    bpy.ops.wm.open_mainfile(filepath=os.path.abspath(sys.argv[-1]), load_ui=False, "
    "use_scripts=False)\n"
    "    if bpy.context.mode != 'OBJECT': bpy.ops.object.mode_set(mode='OBJECT')\n"
    "    add_scene()\n"
    "    if bpy.app.autoexec_fail: say('scripts', bpy.app.autoexec_fail_message)\n"
    "    for library in bpy.data.libraries:\n"
    "        path = os.path.normpath(bpy.path.abspath(library.filepath))\n"
    "        say('library', path)\n"
    "        if not os.path.exists(path): say('missing', os.path.basename(path))\n"
    "    gltf.update(asset={'version': '2.0', 'generator': 'Blender'}, scenes=[{'nodes': roots}],\n"
    "                buffers=[{'byteLength': len(buffer)}])\n"
    "    text = json.dumps(gltf).encode()\n"
    "    text += b' ' * (-len(text) % 4)\n"
    "    head = struct.pack('<4sIII4s', b'glTF', 2, 28 + len(text) + len(buffer), len(text), "
    "b'JSON')\n"
    "    say('glb')\n"
    "    sys.stdout.buffer.write(head + text + struct.pack('<I4s', len(buffer), b'BIN') + buffer)\n"
    "except Exception as error:\n"
    "    say('error', error)\n"
    "sys.stdout.buffer.flush()\n"
    "os._exit(0)\n";

/* Reads the lines that are meant for Carom, and leaves `text` at the .glb. */
static bool read_report(Scanner *text, Model *model, Error *error) {
    Mentions hidden = {0}, missing = {0}, scripts = {0}, lines = {0};
    for (; !scan_is_done(text); scan_next_line(text)) {
        Slice word = scan_word(text, ""), rest = scan_rest_of_line(text);
        if (slice_is(word, "carom:error"))
            return fail(error, "Blender cannot read it: %.*s", (int)rest.length, rest.start);
        if (slice_is(word, "carom:hidden")) mention(&hidden, rest);
        if (slice_is(word, "carom:lines")) mention(&lines, rest);
        if (slice_is(word, "carom:missing")) mention(&missing, rest);
        if (slice_is(word, "carom:scripts")) mention(&scripts, rest);
        if (slice_is(word, "carom:library")) {
            Bytes path = {0};
            bool is_added =
                bytes_append(&path, rest, error) && model_add_file(model, path.items, error);
            ARRAY_FREE(&path);
            if (!is_added) return false;
        }
        if (!slice_is(word, "carom:glb")) continue;
        scan_next_line(text);
        return warn_of(model, &hidden, HIDDEN_OBJECTS, error) &&
               warn_of(model, &lines, LINES_AND_POINTS, error) &&
               warn_of(model, &missing, "left out what is linked from missing files", error) &&
               warn_of(model, &scripts,
                       "did not run its scripts, so what they move may be misplaced", error);
    }
    return fail(error, "Blender stopped before it had read the file, which may be cut short or "
                       "from a newer Blender");
}

/* Leaves only the .glb in `output`. */
static bool convert(const Source *source, Model *model, Bytes *output, Error *error) {
    const char *program = getenv("CAROM_BLENDER");
    const char *words[] = {program && *program ? program : "blender",
                           "--background",
                           "--factory-startup",
                           "--disable-autoexec",
                           "-noaudio",
                           "--python-expr",
                           SCRIPT,
                           "--",
                           source->path,
                           NULL};
    unsigned seconds = FIRST_SECONDS + source->bytes.count / BYTES_PER_FURTHER_SECOND;
    if (!run_program(words, seconds, MESH_FILE_SIZE_LIMIT, output, error)) return false;
    Scanner text = scanner_of(output);
    if (!read_report(&text, model, error)) return false;
    output->count = text.end - text.at;
    memmove(output->items, text.at, output->count + 1);
    return true;
}

bool read_blend(Source *source, Model *model, Error *error) {
    Source glb = {.path = source->path};
    Error cause;
    bool done =
        convert(source, model, &glb.bytes, &cause)
            ? read_gltf(&glb, model, error)
            : fail(error,
                   "%.300s. Carom opens a .blend with the Blender on the PATH, or the one that "
                   "CAROM_BLENDER names. Otherwise, export it from Blender as .glb (File > Export "
                   "> glTF 2.0)",
                   cause.message);
    ARRAY_FREE(&glb.bytes);
    return done;
}
