#include "code_object.h"

#include <elf.h>
#include <msgpack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From LLVM's guide to its AMDGPU back end. */
enum { METADATA_NOTE = 32, VERSION_OF_ABI_0 = 2 };
static const char note_owner[] = "AMDGPU", target_prefix[] = "amdgcn-amd-amdhsa--";

/* Nil if the key is missing, or its value of another type. */
static msgpack_object field(msgpack_object map, const char *key, msgpack_object_type type) {
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++) {
        const msgpack_object_kv *pair = &map.via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == strlen(key) &&
            memcmp(pair->key.via.str.ptr, key, strlen(key)) == 0 && pair->val.type == type)
            return pair->val;
    }
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL, .via.array = {0, NULL}};
}

static uint64_t number(msgpack_object map, const char *key) {
    const msgpack_object value = field(map, key, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return value.type == MSGPACK_OBJECT_NIL ? 0 : value.via.u64;
}

static void read_text(msgpack_object map, const char *key, char *text, size_t room) {
    const msgpack_object_str value = field(map, key, MSGPACK_OBJECT_STR).via.str;
    snprintf(text, room, "%.*s", (int)value.size, value.size ? value.ptr : "");
}

static const char *read_kernel(struct kernel_metadata *kernel, msgpack_object map) {
    read_text(map, ".name", kernel->name, sizeof kernel->name);
    kernel->most_threads = number(map, ".max_flat_workgroup_size");
    kernel->shared_bytes = number(map, ".group_segment_fixed_size");
    const msgpack_object_array arguments = field(map, ".args", MSGPACK_OBJECT_ARRAY).via.array;
    for (uint32_t i = 0; i < arguments.size; i++) {
        char kind[64];
        read_text(arguments.ptr[i], ".value_kind", kind, sizeof kind);
        if (strstr(kind, "hidden_") == kind)
            continue;
        if (kernel->argument_count == HIP_DOUBLE_MOST_ARGUMENTS)
            return "a kernel has more arguments than the double has room for";
        kernel->arguments[kernel->argument_count++] =
            (struct argument_metadata){number(arguments.ptr[i], ".offset"), number(arguments.ptr[i], ".size"),
                                       strcmp(kind, "global_buffer") == 0};
    }
    return NULL;
}

static const char *read_metadata(struct code_object *object, msgpack_object map) {
    char target[sizeof target_prefix - 1 + sizeof object->target];
    read_text(map, "amdhsa.target", target, sizeof target);
    if (strstr(target, target_prefix) != target)
        return "the metadata names no target";
    snprintf(object->target, sizeof object->target, "%s", target + sizeof target_prefix - 1);
    const msgpack_object_array kernels = field(map, "amdhsa.kernels", MSGPACK_OBJECT_ARRAY).via.array;
    object->kernel_count = kernels.size;
    object->kernels = calloc((size_t)kernels.size + 1, sizeof *object->kernels);
    const char *fault = object->kernels ? NULL : "out of memory";
    for (uint32_t i = 0; !fault && i < kernels.size; i++)
        fault = read_kernel(&object->kernels[i], kernels.ptr[i]);
    return fault;
}

static const char *unpack_metadata(struct code_object *object, const char *bytes, size_t size) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const char *fault = msgpack_unpack_next(&unpacked, bytes, size, NULL) == MSGPACK_UNPACK_SUCCESS
                            ? read_metadata(object, unpacked.data)
                            : "the metadata is not MessagePack";
    msgpack_unpacked_destroy(&unpacked);
    return fault;
}

static size_t padded(size_t bytes) {
    return (bytes + 3) / 4 * 4;
}

static const char *read_notes(struct code_object *object) {
    const char *image = object->image;
    const Elf64_Ehdr *header = object->image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++)
        for (size_t at = 0; section->sh_type == SHT_NOTE && at + sizeof(Elf64_Nhdr) <= section->sh_size;) {
            const Elf64_Nhdr *note = (const void *)(image + section->sh_offset + at);
            const char *owner = (const char *)(note + 1);
            if (note->n_type == METADATA_NOTE && strcmp(owner, note_owner) == 0)
                return unpack_metadata(object, owner + padded(note->n_namesz), note->n_descsz);
            at += sizeof *note + padded(note->n_namesz) + padded(note->n_descsz);
        }
    return "the image has no metadata note";
}

/* From AMD's manuals for gfx9. Two high bits mark an instruction of two words; the 64-bit atomics follow the
 * others' order. */
enum { TWO_WORDS = 3, FLAT_OR_GLOBAL = 0x37, SUBTRACT = 67, DECREMENT = 76, WIDER = 32 };

static bool is_local_atomic(uint32_t word) {
    const uint32_t operation = word >> 18 & 0x7f & ~(uint32_t)WIDER;
    return word >> 26 == FLAT_OR_GLOBAL && operation >= SUBTRACT && operation <= DECREMENT;
}

static bool has_local_atomics(const struct code_object *object) {
    const Elf64_Ehdr *header = object->image;
    const Elf64_Shdr *sections = (const void *)((const char *)object->image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        const uint32_t *words = (const void *)((const char *)object->image + section->sh_offset);
        const size_t count = section->sh_flags & SHF_EXECINSTR ? section->sh_size / sizeof *words : 0;
        for (size_t i = 0; i < count; i += words[i] >> 30 == TWO_WORDS ? 2 : 1)
            if (is_local_atomic(words[i]))
                return true;
    }
    return false;
}

const char *code_object_read(struct code_object *object, const void *image) {
    const Elf64_Ehdr *header = image;
    if (memcmp(image, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_AMDGPU)
        return "the image is no AMD code object";
    /* HIP is not told an image's size either: the section headers come last. */
    *object = (struct code_object){.version = VERSION_OF_ABI_0 + header->e_ident[EI_ABIVERSION],
                                   .bytes = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize};
    object->image = malloc(object->bytes);
    if (!object->image)
        return "out of memory";
    memcpy(object->image, image, object->bytes);
    const char *fault = read_notes(object);
    if (fault)
        code_object_free(object);
    else
        object->has_local_atomics = strncmp(object->target, "gfx9", 4) == 0 && has_local_atomics(object);
    return fault;
}

size_t code_object_variable_bytes(const struct code_object *object, const char *name) {
    const char *image = object->image;
    const Elf64_Ehdr *header = object->image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        const Elf64_Sym *symbols = (const void *)(image + section->sh_offset);
        const size_t count = section->sh_type == SHT_DYNSYM ? section->sh_size / sizeof *symbols : 0;
        for (size_t i = 0; i < count; i++)
            if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT &&
                strcmp(image + sections[section->sh_link].sh_offset + symbols[i].st_name, name) == 0)
                return symbols[i].st_size;
    }
    return 0;
}

void code_object_free(struct code_object *object) {
    free(object->kernels);
    free(object->image);
}
