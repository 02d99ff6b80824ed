#version 100
// Draws the empty board on its backdrop: straight-grained wood or felt, with or without a rim.
precision highp float;

varying vec2 pixel;
// The backdrop colour, with premultiplied alpha.
varying vec4 colour;

// Left, top, right and bottom of the playing area, in pixels.
uniform vec4 Field;
// x is the margin in pixels, y is 1 if the margin is a raised rim, and z is 1 for felt.
uniform vec3 Style;
uniform vec3 FieldColour;
uniform vec3 RimColour;

float hash_cell(vec2 cell) {
    vec3 mixed = fract(cell.xyx * vec3(0.1371, 0.1193, 0.1619));
    mixed += dot(mixed, mixed.yzx + 27.17);
    return fract((mixed.x + mixed.y) * mixed.z);
}

// Returns value noise in the range from -0.5 to 0.5.
float sample_noise(vec2 position) {
    vec2 cell = floor(position);
    vec2 weight = smoothstep(0.0, 1.0, fract(position));
    float upper = mix(hash_cell(cell), hash_cell(cell + vec2(1.0, 0.0)), weight.x);
    float lower = mix(hash_cell(cell + vec2(0.0, 1.0)), hash_cell(cell + 1.0), weight.x);
    return mix(upper, lower, weight.y) - 0.5;
}

// Returns the signed distance to the playing area, expanded by `growth` and rounded with the radius `corner`.
float measure_distance(vec2 position, float growth, float corner) {
    vec2 excess = max(Field.xy - position, position - Field.zw) - growth + corner;
    return length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0) - corner;
}

float compute_coverage(float distance) {
    return clamp(0.5 - distance, 0.0, 1.0);
}

// Returns the brightness offset of the wood grain at `position`. Detail finer than a pixel fades out.
float compute_grain(vec2 position, float side) {
    float drift = sample_noise(position * vec2(3.0, 1.3) + 7.0);
    float x = position.x + 0.014 * drift;
    float broad = sample_noise(vec2(x * 11.0, position.y * 0.5) + 20.0);
    float rings = 0.5 + 0.5 * sin(x * 520.0 + 16.0 * broad + 5.0 * sin(x * 61.0));
    float streaks = sample_noise(vec2(x * 130.0, position.y * 1.6) + 40.0);
    float pores = sample_noise(vec2(x * 520.0, position.y * 26.0) + 90.0);
    float fine = smoothstep(120.0, 520.0, side);
    return 0.05 * drift + 0.07 * broad + 0.06 * streaks
        + fine * (0.045 * pores - 0.06 * rings * rings * (0.7 - streaks));
}

void main() {
    float side = Field.z - Field.x;
    float margin = Style.x;
    float corner = 0.008 * side;
    float thickness = 0.013 * side;
    vec2 position = (pixel - Field.xy) / side;

    float in_field = compute_coverage(measure_distance(pixel, 0.0, 0.0));
    float on_rim = Style.y * (1.0 - in_field);
    // The grain of a rim runs along each of its four pieces.
    vec2 from_middle = abs(position - 0.5);
    vec2 wood_position = on_rim > 0.5 && from_middle.y > from_middle.x ? position.yx : position;
    vec3 wood = 1.0 + compute_grain(wood_position, side) * vec3(0.62, 0.95, 1.5) * (1.0 + 1.2 * on_rim);
    float felt = 1.0 + 0.07 * (hash_cell(floor(pixel)) - 0.5) - 0.3 * dot(from_middle, from_middle);
    vec3 top = mix(RimColour * wood, FieldColour * mix(wood, vec3(felt), Style.z), in_field);
    top *= 1.025 - 0.035 * (position.x + position.y);

    float rim_shadow = smoothstep(-0.011 * side, 0.002 * side, measure_distance(pixel - 0.003 * side, 0.0, 0.0));
    top *= 1.0 - 0.24 * Style.y * in_field * rim_shadow * rim_shadow;
    float edge = measure_distance(pixel, margin, corner);
    top += 0.09 * smoothstep(-0.003 * side, 0.0, edge);

    float shadow = measure_distance(pixel - vec2(0.004, 0.022) * side, margin, 4.0 * corner);
    vec4 background = vec4(colour.rgb * (0.5 + 0.5 * smoothstep(-0.025 * side, 0.03 * side, shadow)), colour.a);
    vec3 flank = RimColour * wood * vec3(0.62, 0.55, 0.46);
    float flank_distance = measure_distance(pixel - vec2(0.0, thickness), margin, corner);
    background = mix(background, vec4(flank, 1.0), compute_coverage(flank_distance));
    gl_FragColor = mix(background, vec4(top, 1.0), compute_coverage(edge));
}
