local carom = require "carom"
local export = require "support.export"
local maps = require "support.maps"
local range = require "support.range"
local shell = require "support.shell"
local system = require "carom.system"

local SCENE = [[
import bpy, os
def cube(name, location, scale):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    bpy.context.object.name, bpy.context.object.scale = name, scale
    return bpy.context.object
bpy.data.objects.remove(bpy.data.objects['Cube'])
wall = cube('Wall', (0, 0, 1.5), (10, 0.2, 3))
wall.data.materials.append(bpy.data.materials.new('brick'))
hidden, wire = cube('Hidden', (-3, 0, 1), (1, 1, 1)), cube('Wire', (3, 0, 1), (1, 1, 1))
for cutter in hidden, wire: wall.modifiers.new('cut', 'BOOLEAN').object = cutter
hidden.hide_set(True)
wire.display_type = 'WIRE'
door = cube('Door', (5, 2, 1), (1, 1, 1))
door['speed'], door['route'] = 2.5, [1, 2]
kit, rock = bpy.data.collections.new('Kit'), cube('Rock', (0, 0, 1), (1, 1, 1))
rock.users_collection[0].objects.unlink(rock)
kit.objects.link(rock)
bpy.ops.object.collection_instance_add(collection='Kit', location=(20, 0, 0))
bpy.ops.object.empty_add(location=(1, 2, 0), rotation=(0, 0, 0.5))
bpy.context.object.name = 'spawn'
bpy.ops.curve.primitive_bezier_curve_add()
bpy.context.object.name = 'Path'
script = bpy.data.texts.new('on_load.py')
script.write("import bpy; open(bpy.path.abspath('//ran'), 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath('-my level.blend'))
]]

describe("a .blend file", function()
  local folder <close> = shell.folder()
  local has_blender = folder:shell("command -v blender").status == 0

  it("says how to export where there is no Blender", function()
    local project <close> = shell.folder { ["a.blend"] = "BLENDER" }
    local result = project:shell("CAROM_BLENDER=./none " .. system.command_line { shell.program, "check", "a.blend" })
    assert.are.equal(2, result.status)
    assert.matches("a.blend: cannot run './none'.*export it from Blender as .glb", result.err)
  end)

  it("is read again when it is saved", function()
    -- In place of Blender, a program that sends the file itself as the .glb.
    local project <close> = shell.folder {
      ["blender"] = '#!/bin/sh\nfor path; do :; done\necho carom:glb\ncat "$path"\n',
      ["a.blend"] = export.glb { export.box("old", "stone", { 0, 0, 0 }, { 9, 1, 9 }) },
      ["next.blend"] = export.glb { export.box("new", "stone", { 0, 0, 0 }, { 9, 1, 9 }) },
      ["watch.lua"] = [[
        local session = assert(require("carom.viewer.session").open("a.blend", function() end))
        print(session.run.map.bodies[1].name)
        os.rename("next.blend", "a.blend")
        local deadline = os.time() + 20
        repeat session:update() until session.run.map.bodies.new or os.time() > deadline
        print(session.run.map.bodies[1].name)
      ]],
    }
    local command = system.command_line { shell.program, "run", "watch.lua", "--headless" }
    assert.are.equal("old\nnew\n", project:shell("chmod +x blender && CAROM_BLENDER=./blender " .. command).out)
  end)

  if not has_blender then return pending "needs Blender #blender" end

  it("loads as the viewport shows it, and runs none of its scripts #blender", function()
    local project <close> = shell.folder { ["make.py"] = SCENE }
    project:shell "blender --background --factory-startup --python make.py"
    local world = carom.world()
    local map = world:load(project:path "-my level.blend")
    assert.is_nil(system.stat(project:path "ran"))
    assert.are.same({ "Wall", "Door", "Rock" }, maps.names(map.bodies))
    assert.near(10 * 0.2 * 3 - 2 * 0.2, maps.volume(map.bodies.Wall.mesh), 1e-4)
    assert.are.equal("brick", world:raycast({ 0, 1, 5 }, { 0, 1, -5 }).material)
    assert.are.equal(carom.vec3(19.5, 0.5, -0.5), (map.bodies.Rock.mesh:bounds()))
    assert.are.equal(carom.vec3(5, 1, -2), map.bodies.Door.pivot)
    assert.are.same({ speed = 2.5, route = { 1, 2 } }, map.bodies.Door.properties)
    assert.near(0, range.apart({ 1, 0, -2 }, map.markers.spawn.position), 1e-6)
    assert.near(math.deg(0.5), map.markers.spawn.yaw_deg, 1e-4)
    local warnings = table.concat(map.warnings, " ")
    assert.matches("hidden: 'Hidden', 'Wire' .*lines and points: 'Path' .*did not run its scripts", warnings)
  end)
end)
