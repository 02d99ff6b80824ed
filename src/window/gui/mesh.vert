#version 100
// Positions are in points, from the top left corner of the window.
attribute vec2 position;
attribute vec2 texcoord;
attribute vec4 color0;

uniform vec2 WindowSize;

varying vec2 local;
varying vec4 colour;

void main() {
    gl_Position = vec4(vec2(2.0, -2.0) * (position / WindowSize - 0.5), 0.0, 1.0);
    local = texcoord;
    colour = color0 / 255.0;
}
