/* Machine code for Windows's calling convention, which any x86-64 system can run. */
#ifdef __x86_64__
#include "check.h"
#include "glsl_run.h"

#include "core/util.h"
#include "glsl/runtime/compiled.h"
#include "system/memory.h"

#define WINDOWS __attribute__((ms_abi))
typedef WINDOWS int windows_entry(machine_run *run);

/* What a callee must preserve: rbx, rbp, rsi, rdi and r12 to r15, and xmm6 to xmm15. */
static const unsigned general[] = {3, 5, 6, 7, 12, 13, 14, 15};
enum { FIRST_XMM = 6, XMMS = 10 };

static struct {
    uint32_t registers[2 * FRAG_COUNT(general) + 4 * XMMS];
    char *code;
    size_t size;
    int probes[IR_ENTRIES], calls, requests, faults;
} windows;

static void put_bytes(assembler *a, const char *bytes) {
    while (*bytes) put_byte(a, (uint8_t)*bytes++);
}

/* An instruction on a register and [rax + offset]. */
static void put_access(assembler *a, unsigned rex, const char *opcode, unsigned reg, int offset) {
    put_byte(a, rex | reg >> 3 << 2);
    put_bytes(a, opcode);
    put_byte(a, 0x80 | (reg & 7) << 3);
    put_word(a, (uint32_t)offset);
}

/* Trades the preserved registers for windows.registers, and keeps rax. */
static void put_exchange(assembler *a) {
    const uintptr_t address = (uintptr_t)windows.registers;
    int offset = 0;
    put_bytes(a, "\x50\x48\xb8"); /* push rax; mov rax, address */
    put_word(a, (uint32_t)address), put_word(a, (uint32_t)(address >> 32));
    for (int i = 0; i < FRAG_COUNT(general); i++, offset += 8)
        put_access(a, 0x48, "\x87", general[i], offset); /* xchg */
    for (unsigned xmm = FIRST_XMM; xmm < FIRST_XMM + XMMS; xmm++, offset += 16) {
        put_access(a, 0x40, "\x0f\x10", 0, offset); /* movups, by way of xmm0 */
        put_access(a, 0x40, "\x0f\x11", xmm, offset);
        put_byte(a, 0x40 | xmm >> 3 << 2), put_bytes(a, "\x0f\x10");
        put_byte(a, 0xc0 | (xmm & 7) << 3);
    }
    put_bytes(a, "\x58"); /* pop rax */
}

/* C cannot say what is in a register, so a few more instructions call the entry for it. */
static void put_probe(assembler *a, int entry) {
    put_exchange(a);
    put_bytes(a, "\x48\x83\xec\x28\xe8"); /* sub rsp, 40; call */
    put_word(a, (uint32_t)(entry - a->code.count - 4));
    put_bytes(a, "\x48\x83\xc4\x28"); /* add rsp, 40 */
    put_exchange(a);
    put_bytes(a, "\xc3"); /* ret */
}

static void generate(glsl_context *context, const lir_program *program, void *isa) {
    const machine_target *target = frag_machine_for(*(frag_isa *)isa);
    const machine_code code = frag_machine_generate(context, target, ABI_WINDOWS_X64, program);
    assembler a = {.context = context};
    GLSL_RESERVE(context, a.code, (int)code.size + 2 * IR_ENTRIES * MACHINE_LONGEST);
    memcpy(a.code.items, code.bytes, code.size);
    a.code.count = (int)code.size;
    for (int i = 0; i < IR_ENTRIES; i++) {
        windows.probes[i] = a.code.count;
        put_probe(&a, code.entries[i]);
    }
    windows.size = (size_t)a.code.count;
    windows.code = frag_executable_create(a.code.items, windows.size);
}

/* A callee may count on an aligned stack, and write the 32 bytes above its return address. */
static WINDOWS __attribute__((noinline, no_sanitize_address)) int
serve(machine_run *run, uint32_t request, uint32_t detail) {
    const int outcome = frag_compiled_serve(run, request, detail);
    volatile uint64_t *home = __builtin_dwarf_cfa();
    windows.faults += (uintptr_t)home % 16 != 0;
    windows.requests++;
    for (int i = 0; i < 4; i++) home[i] = UINT64_MAX;
    return outcome;
}

static int enter(machine_run *run, ir_entry entry) {
    uint32_t before[FRAG_COUNT(windows.registers)];
    for (int i = 0; i < FRAG_COUNT(before); i++) before[i] = windows.registers[i] = random_bits();
    run->serve = (__typeof__(run->serve))(void *)serve;
    const int outcome = ((windows_entry *)(windows.code + windows.probes[entry]))(run);
    windows.faults += memcmp(before, windows.registers, sizeof before) != 0;
    windows.calls++;
    return outcome;
}

static int enter_fragment(machine_run *run) { return enter(run, IR_FRAGMENT); }
static int enter_along_x(machine_run *run) { return enter(run, IR_ALONG_X); }
static int enter_along_y(machine_run *run) { return enter(run, IR_ALONG_Y); }

/* The two conventions lay out their data alike, so only the code need be swapped. */
static frag_status run_as_windows(const char *source, frag_isa isa, run_pixels pixels) {
    frag_glsl glsl = glsl_of(source);
    glsl.isa = isa;
    memset(&windows, 0, sizeof windows);
    read_linear_form(glsl, &frag_machine_for(isa)->passes, generate, &isa);
    frag_job job = {.cpu = {.threads = 1, .isa = isa}};
    CHECK_OK(frag_glsl_compile(&job.shader, &glsl, &test_error));
    compiled_shader *compiled = job.shader->data;
    void *own = compiled->executable;
    CHECK(own && windows.code);
    compiled->executable = (void *)enter_fragment;
    compiled->entries[IR_FRAGMENT] = 0;
    compiled->entries[IR_ALONG_X] = (int)((intptr_t)enter_along_x - (intptr_t)enter_fragment);
    compiled->entries[IR_ALONG_Y] = (int)((intptr_t)enter_along_y - (intptr_t)enter_fragment);
    const frag_status status = run_shader(job, pixels);
    compiled->executable = own;
    frag_glsl_free(job.shader);
    frag_pages_free(windows.code, windows.size);
    CHECK(windows.calls > 0 && windows.requests > 0 && windows.faults == 0);
    return status;
}

/* It has calls, requests of each kind but WATCH, and more values than registers. */
static const char busy[] =
    "vec4 field(vec4 v) { v = sin(v) + cos(v) + exp(-v * v) + tan(v);"
    "    return tanh(v) + vec4(ivec4(v * 99.) / (ivec4(v.yzwx * v.yzwx) + 1)); }"
    "void mainImage(out vec4 o, vec2 p) { float a[99]; mat4 m = outerProduct(p.xyxy, p.yyxx + 1.);"
    "    for (int i = 0; i < int(p.x); i++) m = m * m / 9999. + .1, a[i * 4] = m[i & 3].x;"
    "    o = field(field(field(field(m[0])))) + m[3] + a[int(p.y)] + texture(iChannel0, p); }";

static const char endless[] = "void mainImage(out vec4 o, vec2 p) { o.x = float(int(p.x) / "
                              "int(p.y)); while (o.x > -2.) o++; }";

TEST(code_for_windows_gives_the_same_pixels_and_preserves_registers) {
    static run_pixels expected, found;
    run_glsl_every_way(busy, expected);
    for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++) {
        if (!frag_isa_supported(isa) || !frag_machine_for(isa)) continue;
        CHECK_OK(run_as_windows(busy, isa, found));
        CHECK(memcmp((char *)expected, (char *)found, sizeof found) == 0);
        CHECK_FAILS(run_as_windows(endless, isa, found), FRAG_ERROR_LIMIT, "has not ended");
    }
}
#endif
