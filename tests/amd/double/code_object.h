/* What an AMD code object says of itself, in its ELF header and its metadata note. */
#ifndef HONE_DOUBLE_CODE_OBJECT_H
#define HONE_DOUBLE_CODE_OBJECT_H

#include "../hip_double.h"

#include <stddef.h>

struct kernel_metadata {
    char name[128];
    uint64_t most_threads, shared_bytes;
    size_t argument_count; /* without the hidden ones, which HIP supplies */
    struct argument_metadata {
        uint64_t offset, bytes;
        bool is_pointer;
    } arguments[HIP_DOUBLE_MOST_ARGUMENTS];
};

struct code_object {
    int version;
    char target[64];        /* as gfx90a:xnack- */
    bool has_local_atomics; /* on global memory, of a kind that PCIe does not carry */
    size_t kernel_count, bytes;
    struct kernel_metadata *kernels;
    void *image; /* a copy */
};

/* Returns NULL, or what is wrong with the image; then there is nothing to free. */
const char *code_object_read(struct code_object *object, const void *image);

/* Of a variable that the code exports; 0 if there is none. */
size_t code_object_variable_bytes(const struct code_object *object, const char *name);
void code_object_free(struct code_object *object);

#endif
