/* softfrag renders fragment shaders on the CPU, with the same pixels on every machine.
 *
 * The library never prints, never exits and keeps no mutable global state. Any function may be
 * called from several threads at once, so long as no two calls change the same object. */
#ifndef SOFTFRAG_H
#define SOFTFRAG_H

#include <softfrag/camera.h>
#include <softfrag/clip.h>
#include <softfrag/compare.h>
#include <softfrag/convert.h>
#include <softfrag/effects.h>
#include <softfrag/error.h>
#include <softfrag/feed.h>
#include <softfrag/files.h>
#include <softfrag/glsl.h>
#include <softfrag/graph.h>
#include <softfrag/inspect.h>
#include <softfrag/mesh.h>
#include <softfrag/noise.h>
#include <softfrag/program.h>
#include <softfrag/project.h>
#include <softfrag/reader.h>
#include <softfrag/render.h>
#include <softfrag/scene.h>
#include <softfrag/sound.h>
#include <softfrag/text.h>
#include <softfrag/texture.h>
#include <softfrag/writer.h>

#endif
