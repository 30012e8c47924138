/* Describes the members of the file's `params` type, for FRAG_SHADER. */
#ifndef SOFTFRAG_LANES_TABLE_H
#define SOFTFRAG_LANES_TABLE_H

#define FRAG_PARAMS(...)                                                        \
    .params_size = sizeof(params), .params = (const frag_param[]){__VA_ARGS__}, \
    .param_count = (int)(sizeof((const frag_param[]){__VA_ARGS__}) / sizeof(frag_param))

/* clang-format off */
/* A float, frag_vec2 to frag_vec4, int, uint32_t or bool, with its range and its default. */
#define FRAG_PARAM(member, help, low, high, ...)                                                   \
    {#member, help, FRAG_MEMBER_TYPE(((params *)0)->member),                                       \
     (int)(sizeof(((params *)0)->member) + 3) / 4, offsetof(params, member), low, high,            \
     (const double[4]){__VA_ARGS__}, .choices = NULL}

#define FRAG_MEMBER_TYPE(member)                                                                   \
    _Generic((member), int: FRAG_PARAM_INT, uint32_t: FRAG_PARAM_UINT, bool: FRAG_PARAM_BOOL,      \
             float: FRAG_PARAM_FLOAT, frag_vec2: FRAG_PARAM_FLOAT, frag_vec3: FRAG_PARAM_FLOAT,    \
             frag_vec4: FRAG_PARAM_FLOAT)

/* An enum, with its names as "first|second". The first is the default. */
#define FRAG_CHOICE(member, help, names)                                                           \
    {#member, help, FRAG_PARAM_CHOICE, 1, offsetof(params, member), .choices = (names)}

/* A pointer: `kind` is TEXTURE, CUBEMAP, VOLUME, TEXTURE_ARRAY or MESH. */
#define FRAG_INPUT(member, help, kind)                                                             \
    {#member, help, FRAG_PARAM_##kind, 1, offsetof(params, member), .initial = NULL}
/* clang-format on */

#endif
