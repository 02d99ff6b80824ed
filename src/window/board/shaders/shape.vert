#version 100
// Transforms a triangle fan that is given in pixels. Each fragment shader defines `local` and `parameters`.
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;

uniform mat4 Model;
uniform mat4 Projection;

varying vec2 pixel;
varying vec2 local;
varying vec2 target_uv;
varying vec4 parameters;
varying vec4 colour;

void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    pixel = position.xy;
    local = texcoord;
    target_uv = gl_Position.xy * 0.5 + 0.5;
    parameters = normal;
    colour = color0 / 255.0;
}
