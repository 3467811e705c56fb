---@meta

---@class carom
local carom = {}

---Wherever a vector is wanted, `{1, 2, 3}` and `{ x = 1, y = 2, z = 3 }` work too.
---@alias carom.Vector carom.Vec3|number[]|{ x: number, y: number, z: number }

---Makes a vector from three numbers or from any other form of vector. With no arguments it is zero.
---@param x number
---@param y number
---@param z number
---@return carom.Vec3
---@overload fun(vector?: carom.Vector): carom.Vec3
function carom.vec3(x, y, z) end

---A unit vector, with the same bits on every machine. Yaw 0 looks along -Z, yaw 90 along -X, and pitch 90 up.
---@param yaw_deg number
---@param pitch_deg? number 0 if left out
---@return carom.Vec3
function carom.direction(yaw_deg, pitch_deg) end

---An immutable vector of doubles, with `+`, `-`, `*`, `/`, `==` and `tostring`.
---`*` and `/` take a number, or a vector to work axis by axis.
---@class carom.Vec3
---@field x number
---@field y number up
---@field z number
---@operator add(carom.Vector): carom.Vec3
---@operator sub(carom.Vector): carom.Vec3
---@operator mul(number|carom.Vector): carom.Vec3
---@operator div(number|carom.Vector): carom.Vec3
---@operator unm: carom.Vec3
local vec3 = {}

---The dot product.
---@param other carom.Vector
---@return number
function vec3:dot(other) end

---The cross product, by the right-hand rule.
---@param other carom.Vector
---@return carom.Vec3
function vec3:cross(other) end

---The Euclidean length.
---@return number
function vec3:length() end

---The same direction at length 1. Zero stays zero.
---@return carom.Vec3
function vec3:normalized() end

---The distance between two points.
---@param other carom.Vector
---@return number
function vec3:distance(other) end

---The point that lies `fraction` of the way to `other`.
---@param other carom.Vector
---@param fraction number
---@return carom.Vec3
function vec3:lerp(other, fraction) end

---The mirror image in a surface with this normal, which may have any length.
---@param normal carom.Vector
---@return carom.Vec3
function vec3:reflect(normal) end

---The three components.
---@return number x
---@return number y
---@return number z
function vec3:unpack() end
