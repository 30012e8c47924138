o = texture(b, FC.xy / r) + snoise2D(m + t);
