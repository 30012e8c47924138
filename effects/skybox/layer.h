/* One of the two skies that are cross-faded: a cubemap, or a generated day or night. */
SKY_STEP void paint_layer(vec3 *restrict colors, const span *all, const params *p,
                          const sky_layer *layer) {
    switch (layer->source) {
    case SKY_MAP: paint_map(colors, all, layer); break;
    case SKY_DAY: paint_day(colors, all, layer); break;
    case SKY_NIGHT: paint_night(colors, all, layer); break;
    }
    if (!layer->needs_conversion) return;
    FOR_EACH_VECTOR (all->count)
        colors[i] = p->linear ? to_linear(colors[i]) : to_display(scale3(colors[i], p->gain));
}
