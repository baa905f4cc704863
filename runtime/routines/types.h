/* The element types, by their BLAS prefixes. */
#ifndef HONE_TYPES_H
#define HONE_TYPES_H

#include <hone.h>

typedef float element_s;
typedef double element_d;
typedef hone_float_complex element_c;
typedef hone_double_complex element_z;

/* The types of their real parts. */
typedef float real_s, real_c;
typedef double real_d, real_z;

#define FOR_EACH_TYPE(X) X(s) X(d) X(c) X(z)

/* What a public function says about itself to the implementation that it shares with its siblings. */
struct entry_point {
    const char *function, *type;
    int64_t element_bytes;
    size_t alignment;
};

#define ENTRY_POINT(prefix)                                                                                  \
    ((struct entry_point){__func__, #prefix, sizeof(element_##prefix), _Alignof(element_##prefix)})

#endif
