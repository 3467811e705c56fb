-- Writes a list of objects as each editor's exporter would: in that format's own axes, units and winding.
-- An object is { name =, material =, vertices = { {x, y, z}, ... }, faces = { {1, 2, 3, ...}, ... } } in Carom's axes.
local carom = require "carom"
local json = require "carom.json"

local export = {}

local function each(list, show, separator)
  local texts = {}
  for number, item in ipairs(list) do
    texts[number] = show(item, number)
  end
  return table.concat(texts, separator or "")
end

local function indices(face, offset, separator)
  return each(face, function(corner) return tostring(corner + offset) end, separator or " ")
end

local function reversed(face)
  local result = {}
  for at, corner in ipairs(face) do
    result[#face + 1 - at] = corner
  end
  return result
end

local function triangles_of(object)
  local mesh, list = carom.mesh.new { vertices = object.vertices, faces = object.faces }, {}
  for number = 1, mesh:triangle_count() do
    list[number] = { mesh:triangle(number) }
  end
  return list
end

local function all_triangles(objects)
  local list = {}
  for _, object in ipairs(objects) do
    local own = triangles_of(object)
    table.move(own, 1, #own, #list + 1, list)
  end
  return list
end

local function packed(vectors)
  return each(vectors, function(v) return string.pack("<fff", carom.vec3(v):unpack()) end)
end

function export.box(name, material, min, max)
  local vertices = {}
  for corner = 0, 7 do
    vertices[corner + 1] =
      { (corner & 1 > 0 and max or min)[1], (corner & 2 > 0 and max or min)[2], (corner & 4 > 0 and max or min)[3] }
  end
  local faces = { { 1, 5, 7, 3 }, { 2, 4, 8, 6 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 3, 4, 2 }, { 5, 6, 8, 7 } }
  return { name = name, material = material, vertices = vertices, faces = faces }
end

function export.obj(objects)
  return each(objects, function(object)
    return ("o %s\nusemtl %s\n"):format(object.name, object.material)
      .. each(object.vertices, function(v) return ("v %f %f %f\n"):format(table.unpack(v)) end)
      .. each(object.faces, function(face) return ("f %s\n"):format(indices(face, -#object.vertices - 1)) end)
  end)
end

function export.mqo(objects)
  local function show(object, number)
    return ('Object "%s" {\n\tvertex %d {\n%s\t}\n\tface %d {\n%s\t}\n}\n'):format(
      object.name,
      #object.vertices,
      each(object.vertices, function(v) return ("\t\t%f %f %f\n"):format(table.unpack(v)) end),
      #object.faces,
      each(
        object.faces,
        function(face) return ("\t\t%d V(%s) M(%d)\n"):format(#face, indices(reversed(face), -1), number - 1) end
      )
    )
  end
  local materials = each(objects, function(object) return ('\t"%s" col(1.0 0.5 0.0 1.0)\n'):format(object.material) end)
  return ("Metasequoia Document\nFormat Text Ver 1.1\n\nMaterial %d {\n%s}\n%sEof\n"):format(
    #objects,
    materials,
    each(objects, show)
  )
end

-- The faces of a convex object, as a Quake brush.
function export.brush(object)
  local function point(v)
    return ("( %.17g %.17g %.17g ) "):format(32 * v[1], -32 * v[3], 32 * v[2])
  end
  local function plane(face)
    local vertices = object.vertices
    return point(vertices[face[1]])
      .. point(vertices[face[3]])
      .. point(vertices[face[2]])
      .. object.material
      .. " 0 0 0 1 1\n"
  end
  return "{\n" .. each(object.faces, plane) .. "}\n"
end

-- An object that is not convex lists its convex `pieces`.
function export.map(objects)
  return '{\n"classname" "worldspawn"\n}\n'
    .. each(
      objects,
      function(object)
        return ('{\n"classname" "func_wall"\n"targetname" "%s"\n%s}\n'):format(
          object.name,
          each(object.pieces or { object }, export.brush)
        )
      end
    )
end

function export.x_mesh(object)
  return ("Mesh %s {\n%d;\n%s;\n%d;\n%s;\nMeshMaterialList { 1; 1; 0;;\n%s}\n}\n"):format(
    object.name,
    #object.vertices,
    each(object.vertices, function(v) return ("%f;%f;%f;"):format(v[1], v[2], -v[3]) end, ",\n"),
    #object.faces,
    each(object.faces, function(face) return ("%d;%s;"):format(#face, indices(reversed(face), -1, ",")) end, ",\n"),
    ("Material %s { 1.0;0.5;0.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; }\n"):format(object.material)
  )
end

function export.x(objects)
  return "xof 0303txt 0032\n" .. each(objects, export.x_mesh)
end

function export.stl(objects)
  local function facet(corners)
    local points = each(corners, function(v) return ("vertex %f %f %f\n"):format(v:unpack()) end)
    return ("facet normal 0 0 0\nouter loop\n%sendloop\nendfacet\n"):format(points)
  end
  return "solid level\n" .. each(all_triangles(objects), facet) .. "endsolid level\n"
end

function export.binary_stl(objects)
  local triangles = all_triangles(objects)
  return string.pack("<c80I4", "solid, yet binary", #triangles)
    .. each(triangles, function(corners) return packed { { 0, 0, 0 }, table.unpack(corners) } .. "\0\0" end)
end

function export.ply(objects, is_binary)
  local vertices, faces = {}, {}
  for _, object in ipairs(objects) do
    for _, face in ipairs(object.faces) do
      faces[#faces + 1] = is_binary
          and string.char(#face) .. each(face, function(corner) return string.pack("<i4", #vertices + corner - 1) end)
        or ("%d %s\n"):format(#face, indices(face, #vertices - 1))
    end
    table.move(object.vertices, 1, #object.vertices, #vertices + 1, vertices)
  end
  return ("ply\nformat %s 1.0\nelement vertex %d\n"):format(is_binary and "binary_little_endian" or "ascii", #vertices)
    .. "property float x\nproperty float y\nproperty float z\n"
    .. ("element face %d\nproperty list uchar int vertex_indices\nend_header\n"):format(#faces)
    .. (is_binary and packed(vertices) or each(vertices, function(v) return ("%f %f %f\n"):format(table.unpack(v)) end))
    .. table.concat(faces)
end

function export.binary_ply(objects)
  return export.ply(objects, true)
end

-- Returns the document and its buffer. `node` adds fields to an object's node, and one without faces is an empty.
function export.gltf_parts(objects, children_only)
  local document = { asset = { version = "2.0" }, scene = 0, scenes = { { nodes = {} } } }
  document.nodes, document.meshes, document.materials, document.accessors, document.bufferViews = {}, {}, {}, {}, {}
  local buffer = ""
  for number, object in ipairs(objects) do
    local node, mesh = object.node or {}, #document.meshes
    node.name, document.nodes[number] = object.name, node
    if not (children_only or {})[number] then table.insert(document.scenes[1].nodes, number - 1) end
    if object.faces then
      local data = each(triangles_of(object), packed)
      node.mesh = mesh
      document.meshes[mesh + 1] = { primitives = { { attributes = { POSITION = mesh }, material = mesh } } }
      document.materials[mesh + 1] =
        { name = object.material, pbrMetallicRoughness = { baseColorFactor = { 1, 0.214041, 0, 1 } } }
      document.accessors[mesh + 1] = { bufferView = mesh, componentType = 5126, count = #data // 12, type = "VEC3" }
      document.bufferViews[mesh + 1] = { buffer = 0, byteOffset = #buffer, byteLength = #data }
      buffer = buffer .. data
    end
  end
  document.buffers = { { byteLength = #buffer } }
  return document, buffer
end

function export.glb_of(document, buffer)
  local text = json.encode(document)
  text = text .. (" "):rep(-#text % 4)
  local chunks = string.pack("<I4", #text) .. "JSON" .. text .. string.pack("<I4", #buffer) .. "BIN\0" .. buffer
  return "glTF" .. string.pack("<I4I4", 2, 12 + #chunks) .. chunks
end

function export.glb(objects, children_only)
  return export.glb_of(export.gltf_parts(objects, children_only))
end

local function z_up_centimetres(vertices, separator)
  return each(
    vertices,
    function(v) return table.concat({ 100 * v[1], -100 * v[3], 100 * v[2] }, separator) end,
    separator
  )
end

local FBX_HEADER = [[
; FBX 7.4.0 project file
FBXHeaderExtension: { FBXHeaderVersion: 1003
 FBXVersion: 7400 }
GlobalSettings: { Version: 1000
 Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",1
 }
}
]]

local FBX_MESH = [[
Geometry: $1, "Geometry::", "Mesh" {
 Vertices: *$vertex_count { a: $vertices }
 PolygonVertexIndex: *$corner_count { a: $corners }
 LayerElementMaterial: 0 { MappingInformationType: "AllSame"
  ReferenceInformationType: "IndexToDirect"
  Materials: *1 { a: 0 } }
 Layer: 0 { LayerElement: { Type: "LayerElementMaterial"
  TypedIndex: 0 } }
}
Material: $2, "Material::$material", "" { ShadingModel: "lambert"
 Properties70: { P: "DiffuseColor", "Color", "", "A",1,0.5,0 } }
]]

-- Z up and in centimetres, as 3ds Max writes it. `fbx` holds lines for an object's Properties70.
function export.fbx(objects)
  local function corners(face)
    return indices({ table.unpack(face, 1, #face - 1) }, -1, ",") .. "," .. -face[#face]
  end
  local function show(object, number)
    local form = 'Model: %d3, "Model::%s", "%s" { Version: 232\n Properties70: {\n%s\n}\n}\n'
    local model = form:format(number, object.name, object.faces and "Mesh" or "Null", object.fbx or "")
    if not object.faces then return model end
    local fields = { ["1"] = number .. 1, ["2"] = number .. 2, material = object.material }
    fields.vertices, fields.corners = z_up_centimetres(object.vertices, ","), each(object.faces, corners, ",")
    fields.vertex_count, fields.corner_count = 3 * #object.vertices, select(2, fields.corners:gsub(",", "")) + 1
    return model .. FBX_MESH:gsub("%$([%w_]+)", fields)
  end
  local function connect(object, number)
    return (('C: "OO",#3,0\n' .. (object.faces and 'C: "OO",#1,#3\nC: "OO",#2,#3\n' or "")):gsub("#", number))
  end
  return ("%sObjects: {\n%s}\nConnections: {\n%s}\n"):format(FBX_HEADER, each(objects, show), each(objects, connect))
end

local COLLADA_OBJECT = [[
<library_effects><effect id="e$id"><profile_COMMON><technique sid="common"><lambert>
<diffuse><color>1 0.5 0 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m$id" name="$material"><instance_effect url="#e$id"/></material></library_materials>
<library_geometries><geometry id="g$id"><mesh>
<source id="s$id"><float_array id="a$id" count="$numbers">$vertices</float_array>
<technique_common><accessor source="#a$id" count="$vertex_count" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v$id"><input semantic="POSITION" source="#s$id"/></vertices>
<polylist material="m" count="$face_count"><input semantic="VERTEX" source="#v$id" offset="0"/>
<vcount>$sizes</vcount><p>$corners</p></polylist></mesh></geometry></library_geometries>
]]

local COLLADA_NODE = [[
<node id="n$id" name="$name"><instance_geometry url="#g$id"><bind_material><technique_common>
<instance_material symbol="m" target="#m$id"/></technique_common></bind_material></instance_geometry></node>
]]

-- Z up and in centimetres.
function export.dae(objects)
  local function show(object, number)
    local fields = { id = number, material = object.material, vertices = z_up_centimetres(object.vertices, " ") }
    fields.numbers, fields.vertex_count, fields.face_count = 3 * #object.vertices, #object.vertices, #object.faces
    fields.sizes = each(object.faces, function(face) return #face end, " ")
    fields.corners = each(object.faces, function(face) return indices(face, -1) end, " ")
    return (COLLADA_OBJECT:gsub("%$([%w_]+)", fields))
  end
  local function node(object, number)
    return (COLLADA_NODE:gsub("%$(%w+)", { id = number, name = object.name }))
  end
  return '<?xml version="1.0" encoding="utf-8"?>\n<COLLADA version="1.4.1">\n'
    .. '<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>\n'
    .. each(objects, show)
    .. ('<library_visual_scenes><visual_scene id="scene">\n%s</visual_scene>'):format(each(objects, node))
    .. '</library_visual_scenes>\n<scene><instance_visual_scene url="#scene"/></scene>\n</COLLADA>\n'
end

return export
