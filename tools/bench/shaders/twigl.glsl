vec2 p = (FC.xy * 2. - r) / r.y;
for (float i = 0.; i < 8.; i++) p = abs(p) / dot(p, p) - .8 + .05 * sin(t);
o = vec4(hsv(length(p), .6, 1.), 1);
