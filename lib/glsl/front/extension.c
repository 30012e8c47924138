/* #extension. A supported extension is always enabled, so the directive only checks that it is
 * supported. */
#include "glsl/front/preprocess.h"

#include "core/names.h"
#include "core/util.h"

/* Each has a macro in the versions that it extends. */
static const struct {
    const char *versions, *names;
} extensions[] = {
    {"none|100", "GL_OES_standard_derivatives|GL_EXT_shader_texture_lod|GL_EXT_frag_depth|"
                 "GL_EXT_draw_buffers|GL_OES_texture_3D|GL_OES_EGL_image_external"},
    {"300|310|320", "GL_OES_EGL_image_external_essl3"},
    {"310|320", "GL_EXT_shader_io_blocks|GL_OES_shader_io_blocks|GL_EXT_gpu_shader5|"
                "GL_OES_gpu_shader5|GL_EXT_texture_buffer|GL_EXT_texture_cube_map_array|"
                "GL_EXT_shader_implicit_conversions|GL_OES_sample_variables|"
                "GL_OES_shader_multisample_interpolation"},
    {GLSL_DESKTOP_VERSIONS,
     "GL_ARB_arrays_of_arrays|GL_ARB_compatibility|GL_ARB_conservative_depth|"
     "GL_ARB_derivative_control|GL_ARB_draw_buffers|GL_ARB_draw_instanced|GL_ARB_enhanced_layouts|"
     "GL_ARB_explicit_attrib_location|GL_ARB_explicit_uniform_location|"
     "GL_ARB_fragment_coord_conventions|GL_ARB_gpu_shader5|GL_ARB_sample_shading|"
     "GL_ARB_separate_shader_objects|GL_ARB_shader_bit_encoding|GL_ARB_shader_draw_parameters|"
     "GL_ARB_shader_group_vote|GL_ARB_shader_subroutine|GL_ARB_shader_texture_lod|"
     "GL_ARB_shading_language_420pack|GL_ARB_shading_language_packing|"
     "GL_ARB_texture_cube_map_array|GL_ARB_texture_gather|GL_ARB_texture_multisample|"
     "GL_ARB_texture_query_levels|GL_ARB_texture_query_lod|GL_ARB_texture_rectangle|"
     "GL_ARB_uniform_buffer_object|GL_EXT_texture_array"},
    /* These have no macro, so that a shader that tests for one takes its fallback. */
    {"", "GL_ARB_gpu_shader_fp64|GL_ARB_vertex_attrib_64bit|GL_ARB_shader_atomic_counters|"
         "GL_ARB_shader_atomic_counter_ops|GL_ARB_shader_image_load_store|GL_ARB_shader_image_size|"
         "GL_EXT_shader_image_load_store|GL_EXT_shader_image_load_formatted|"
         "GL_ARB_shader_storage_buffer_object|GL_ARB_cull_distance|GL_EXT_gpu_shader4|"
         "GL_ARB_shader_texture_image_samples|GL_ARB_shading_language_include|"
         "GL_GOOGLE_include_directive|GL_GOOGLE_cpp_style_line_directive|GL_KHR_vulkan_glsl|"
         "GL_EXT_scalar_block_layout|GL_EXT_multiview|GL_EXT_nonuniform_qualifier|"
         "GL_EXT_samplerless_texture_functions|GL_EXT_texture_shadow_lod|"
         "GL_EXT_control_flow_attributes|GL_EXT_debug_printf"},
};

void frag_glsl_set_extensions(glsl_preprocessor *pp, const char *version, bool defined) {
    for (int i = 0; i < FRAG_COUNT(extensions); i++) {
        if (!glsl_among(version, extensions[i].versions)) continue;
        for (frag_word w = frag_first_word(extensions[i].names); w.text; w = frag_next_in_list(w)) {
            const char *name = frag_glsl_format(pp->context, "%.*s", w.length, w.text);
            if (defined)
                frag_glsl_define_text(pp, name, GLSL_PREDEFINED);
            else
                frag_glsl_word(pp->words, GLSL_IDENTIFIER, name)->macro = NULL;
        }
    }
}

void frag_glsl_extension(glsl_preprocessor *pp, glsl_place at, glsl_tokens line) {
    if (line.count != 3 || !glsl_is(&line.items[1], ":") ||
        !glsl_among(line.items[2].word->text, "require|enable|warn|disable"))
        GLSL_ERROR(pp->context, at, "expected '#extension NAME : enable'");
    const char *name = line.items->word->text;
    for (int i = 0; i < FRAG_COUNT(extensions); i++)
        if (glsl_among(name, extensions[i].names)) return;
    if (glsl_is(&line.items[2], "require"))
        frag_glsl_fail(pp->context, FRAG_ERROR_UNSUPPORTED, line.items->at,
                       "the extension %s is not supported", name);
    if (glsl_is(&line.items[2], "enable") && !pp->result->missing_extension)
        pp->result->missing_extension = name;
}
