uniform vec2 at; // = vec2(0.5, -1)
uniform bool on /* = true */;
vec4 transition(vec2 uv) { return on ? getToColor(uv + at) : getFromColor(uv) * progress * ratio; }
