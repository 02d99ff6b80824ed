#version 100
// Egui multiplies and blends colours in gamma space, so nothing is converted.
precision highp float;

varying vec2 local;
varying vec4 colour;
uniform sampler2D Texture;

void main() {
    gl_FragColor = colour * texture2D(Texture, local);
}
