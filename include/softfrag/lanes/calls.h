/* How a name such as `sin` calls its function: with every argument widened to a vfloat. For plain
 * callbacks, overloads.h replaces these with a choice by type, and `kind` names the choices. */
#undef FRAG_CALL1
#undef FRAG_CALL2
#undef FRAG_CALL3
#define FRAG_CALL1(kind, name, a) FRAG_(name)(lanes(a))
#define FRAG_CALL2(kind, name, a, b) FRAG_(name)(lanes(a), lanes(b))
#define FRAG_CALL3(kind, name, a, b, c) FRAG_(name)(lanes(a), lanes(b), lanes(c))
