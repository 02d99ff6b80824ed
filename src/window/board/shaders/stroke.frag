#version 100
// Draws a disc, ring or line from its signed distance field, so that its edge is antialiased at any size.
precision highp float;

varying vec2 local;
// The components are the half length, the ring's radius, the half width and the half blur, in pixels.
varying vec4 parameters;
varying vec4 colour;

void main() {
    float distance = abs(length(vec2(max(abs(local.x) - parameters.x, 0.0), local.y)) - parameters.y) - parameters.z;
    gl_FragColor = vec4(colour.rgb, colour.a * (1.0 - smoothstep(-parameters.w, parameters.w, distance)));
}
