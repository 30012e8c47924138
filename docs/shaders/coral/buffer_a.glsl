#pragma iChannel0 self nearest repeat

vec2 at(vec2 pixel) { return texture(iChannel0, pixel / iResolution.xy).xy; }

void mainImage(out vec4 color, vec2 p) {
    vec2 here = at(p), around = vec2(0);
    for (float y = -1.; y <= 1.; y++)
        for (float x = -1.; x <= 1.; x++)
            around += (at(p + vec2(x, y)) - here) * (x * y == 0. ? 0.2 : 0.05);

    float eaten = here.x * here.y * here.y;
    color.xy = here + around * vec2(1, 0.5) +
               vec2(feed * (1. - here.x) - eaten, eaten - (feed + kill) * here.y);

    if (iFrame == 0) color.xy = vec2(1, sin(p.x / 9. + sin(p.y / 13.)) * sin(p.y / 7.) > 0.9);
    if (iMouse.z > 0. && distance(p, iMouse.xy) < 6.) color.y = 0.5;
}
