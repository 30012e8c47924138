/* Prints the header of a ported shader: its parameter struct, with each uniform under its name. */
#include "glsl/front/token.h"
#include "glsl/port/print.h"

#include "core/util.h"
#include "render/params.h"

#include <softfrag/glsl.h>

bool frag_is_c_keyword(const char *name) {
    return glsl_among(
        name,
        "alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|char8_t|"
        "char16_t|char32_t|class|co_await|co_return|co_yield|compl|concept|const|const_cast|"
        "consteval|constexpr|constinit|continue|decltype|default|delete|do|double|dynamic_cast|"
        "else|enum|explicit|export|extern|false|float|for|friend|goto|if|inline|int|long|mutable|"
        "namespace|new|noexcept|not|not_eq|nullptr|operator|or|or_eq|private|protected|public|"
        "register|reinterpret_cast|requires|restrict|return|short|signed|sizeof|static|"
        "static_assert|static_cast|struct|switch|template|this|thread_local|throw|true|try|"
        "typedef|typeid|typename|typeof|union|unsigned|using|virtual|void|volatile|wchar_t|while|"
        "xor|xor_eq");
}

typedef GLSL_LIST(const char *) name_list;

static bool is_free(const name_list *taken, const char *name) {
    for (int i = 0; i < taken->count; i++)
        if (strcmp(taken->items[i], name) == 0) return false;
    return !frag_is_c_keyword(name) &&
           !glsl_among(name, "NULL|EOF|errno|linux|unix|stdin|stdout|stderr|int32_t|uint32_t");
}

/* "lights[1].color" becomes lights_1_color. Underscores are added to a name that C cannot take. */
static const char *member_name(glsl_context *context, name_list *taken, const char *uniform) {
    bool is_ours = strncmp(uniform, "frag_", 5) == 0 || strncmp(uniform, "FRAG_", 5) == 0;
    char *name = frag_glsl_format(context, "%s%s", uniform, is_ours ? "_" : ""), *to = name;
    for (const char *from = name; *from; from++)
        if (*from != ']') *to++ = strchr(".[", *from) ? (char)'_' : *from;
    *to = '\0';
    while (!is_free(taken, name)) name = frag_glsl_format(context, "%s_", name);
    GLSL_PUSH(context, *taken, name);
    return name;
}

static void print_member(printer *p, const frag_param *param, const char *name) {
    static const char *const scalars[] = {[FRAG_PARAM_FLOAT] = "float",
                                          [FRAG_PARAM_INT] = "int32_t",
                                          [FRAG_PARAM_UINT] = "uint32_t",
                                          [FRAG_PARAM_BOOL] = "bool"};
    const int rows = frag_param_rows(param);
    const bool is_mat4 = rows == 4 && param->columns == 4;
    const bool has_vector_type = param->type == FRAG_PARAM_FLOAT && rows > 1;
    if (frag_param_is_sampler(param))
        PRINT("const frag_texture *%s", name);
    else if (has_vector_type)
        PRINT("frag_%s%d %s", is_mat4 ? "mat" : "vec", rows, name);
    else
        PRINT("%s %s", scalars[param->type], name);
    if (param->length) PRINT("[%d]", param->length);
    if (param->columns && !is_mat4) PRINT("[%d]", param->columns);
    if (rows > 1 && !has_vector_type) PRINT("[%d]", rows);
    PRINT("; /* %s%s */\n", param->help, param->unused ? ", unused" : "");
}

static void print_padding(printer *p, size_t from, size_t to) {
    PRINT("    char frag_padding_%zu[%zu];\n", from, to - from);
}

/* The shader gives a pointer 8 bytes on any machine, so a pointer and what follows it are aligned
 * by hand. Padding stands for samplers that were left out, and for the struct's last byte. */
static void print_members(printer *p, const frag_shader *shader) {
    name_list taken = {0};
    size_t end = 0;
    bool after_pointer = false;
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *param = &shader->params[i];
        const bool is_pointer = frag_param_is_sampler(param);
        const size_t size = is_pointer ? 8 : param->type == FRAG_PARAM_BOOL ? 1 : 4;
        if (frag_round_up(end, size) < param->offset) print_padding(p, end, param->offset);
        PRINT(is_pointer || after_pointer ? "    alignas(8) " : "    ");
        print_member(p, param, member_name(p->text.context, &taken, param->name));
        end = param->offset + size * (size_t)param->count;
        after_pointer = is_pointer;
    }
    print_padding(p, end, shader->params_size);
}

const char *frag_print_header(glsl_context *context, const frag_shader *shader,
                              const char *symbol) {
    printer *p = &(printer){.text.context = context};
    PRINT(FRAG_PORTED_BANNER
          " " FRAG_VERSION ". */\n"
          "#ifndef PORTED_%s_H\n#define PORTED_%s_H\n\n"
          "#include <softfrag.h>\n\n#include <stdalign.h>\n\n"
          "/* The uniforms, for a job's `params`. frag_params_init gives their defaults. */\n"
          "typedef struct %s_params {\n",
          symbol, symbol, symbol);
    print_members(p, shader);
    PRINT("} %s_params;\n\n"
          "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
          "extern const frag_shader %s;\n"
          "#ifdef __cplusplus\n}\n#endif\n\n#endif\n",
          symbol, symbol);
    return p->text.items;
}
