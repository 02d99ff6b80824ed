#version 100
// Paints a tinted copy of the bare board, so that shapes do not darken where they overlap.
precision highp float;

varying vec2 pixel;
varying vec2 local;
varying vec2 target_uv;
// The components are as in stroke.frag. Only discs and polygons use this shader.
varying vec4 parameters;
varying vec4 colour;

uniform sampler2D Texture;
uniform vec4 Field;

void main() {
    vec2 inside = step(Field.xy, pixel) * step(pixel, Field.zw);
    float coverage = 1.0 - smoothstep(-parameters.w, parameters.w, length(local) - parameters.z);
    gl_FragColor = vec4(mix(texture2D(Texture, target_uv).rgb, colour.rgb, colour.a), coverage * inside.x * inside.y);
}
