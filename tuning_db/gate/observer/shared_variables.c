/* The shared memory of a source. Each __shared__ variable of its twin is thread-local, and lies far from the
 * next; the twin's symbol table says where. */
#include "state.h"

#include <ctype.h>
#include <dlfcn.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DYNAMIC "hone_dynamic_shared"
#define ENTRY "hone_entry"
#define GUARD "_ZGV" /* says that a variable's constructor has run, which a GPU never does */

enum { POISON = 0xff };

static size_t first_region, end_region;

struct symbols {
    Elf *elf;
    Elf_Data *table;
    size_t names;
};

static struct symbols open_symbols(int descriptor) {
    elf_version(EV_CURRENT);
    struct symbols symbols = {.elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(symbols.elf, section)) && gelf_getshdr(section, &header);)
        if (header.sh_type == SHT_SYMTAB) {
            symbols.table = elf_getdata(section, NULL);
            symbols.names = header.sh_link;
        }
    return symbols;
}

/* NULL past the last. */
static const char *read_symbol(const struct symbols *symbols, int position, GElf_Sym *symbol) {
    return gelf_getsym(symbols->table, position, symbol)
               ? elf_strptr(symbols->elf, symbols->names, symbol->st_name)
               : NULL;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A mangled name ends in the variable's own, after its length, and perhaps a short discriminator. */
static void name_region(struct region *region, const char *kind, const char *symbol) {
    const char *name = symbol;
    size_t length = strlen(symbol);
    for (const char *at = symbol; starts_with(symbol, "_Z") && *at && name == symbol; at++) {
        char *after;
        const size_t counted = isdigit((unsigned char)*at) ? strtoul(at, &after, 10) : 0;
        if (counted == 0 || counted > strlen(after))
            continue;
        const char *rest = after + counted;
        if (strspn(rest, "E_0123456789") == strlen(rest) && !isdigit((unsigned char)*rest)) {
            name = after;
            length = counted;
        }
    }
    snprintf(region->name, sizeof region->name, "the %s `%.*s`", kind, (int)length, name);
}

static bool add_variable(const char *symbol, unsigned char *start, size_t bytes) {
    struct region region = region_of_bytes("the dynamic shared memory", start, bytes, REGION_SHARED);
    region.word_bytes = 16;
    if (starts_with(symbol, GUARD)) {
        region.use = REGION_INPUT;
        *start = 1;
    } else if (strcmp(symbol, DYNAMIC) != 0) {
        name_region(&region, "shared array", symbol);
    }
    shadow_forget(&observer.shadow, (uintptr_t)start, bytes);
    return observer_add_region(region) != NULL;
}

hone_status shared_variables_begin(struct device *device, const struct geometry *geometry) {
    unsigned char *dynamic = dlsym(observer.kernel->module, DYNAMIC), *base = NULL;
    first_region = end_region = observer.shadow.region_count;
    observer.is_source = dynamic != NULL;
    if (!dynamic)
        return HONE_SUCCESS;
    const struct symbols symbols = open_symbols(observer.kernel->descriptor);
    GElf_Sym symbol;
    const char *name;
    size_t kernels = 0, total = 0;
    for (int i = 0; (name = read_symbol(&symbols, i, &symbol)); i++) {
        base = strcmp(name, DYNAMIC) == 0 ? dynamic - symbol.st_value : base;
        kernels += starts_with(name, ENTRY);
    }
    bool has_room = base != NULL;
    for (int i = 0; has_room && (name = read_symbol(&symbols, i, &symbol)); i++) {
        const size_t bytes = strcmp(name, DYNAMIC) == 0 ? geometry->shared_bytes : symbol.st_size;
        if (GELF_ST_TYPE(symbol.st_info) == STT_TLS && symbol.st_size > 0) {
            has_room = add_variable(name, base + symbol.st_value, bytes);
            total += starts_with(name, GUARD) ? 0 : bytes;
        }
    }
    elf_end(symbols.elf);
    end_region = observer.shadow.region_count;
    /* The variables of several kernels cannot be told apart, and the target's compiler counts them too. */
    if (kernels == 1 && total > observer.kernel->variant->shared_limit)
        REJECT(&observer.finding, "over_limit", "it has %zu bytes of shared memory; the limit is %u", total,
               observer.kernel->variant->shared_limit);
    return has_room ? HONE_SUCCESS
                    : FAIL(&device->failure, HONE_MEMORY_ERROR,
                           "the host cannot observe so many shared variables");
}

void static_variables_narrow(struct region *variable, uintptr_t address) {
    const struct symbols symbols = open_symbols(observer.kernel->descriptor);
    GElf_Sym symbol;
    const char *name;
    for (int i = 0; (name = read_symbol(&symbols, i, &symbol)); i++)
        if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT &&
            address - observer.code - symbol.st_value < symbol.st_size) {
            *variable =
                region_of_bytes("", variable->start + symbol.st_value, symbol.st_size, REGION_UPDATED);
            name_region(variable, "variable", name);
            break;
        }
    elf_end(symbols.elf);
}

void shared_variables_poison(void) {
    for (size_t i = first_region; i < end_region; i++)
        if (observer.regions[i].use == REGION_SHARED)
            memset(observer.regions[i].start, POISON, observer.regions[i].rows);
}

/* NULL if memory runs out. */
static struct access *write_of(const unsigned char *byte) {
    const uintptr_t within = (uintptr_t)byte % PAGE_BYTES;
    const struct shadow_page *page = shadow_page(&observer.shadow, (uintptr_t)byte - within, PAGE_BYTES);
    return page ? &page->cells[within >> page->shift].write : NULL;
}

struct saved_byte {
    unsigned char value;
    bool is_written;
};

void *shared_variables_save(void) {
    size_t bytes = 1;
    for (size_t i = first_region; i < end_region; i++)
        bytes += observer.regions[i].rows;
    struct saved_byte *saved = malloc(bytes * sizeof *saved), *next = saved;
    for (size_t i = first_region; saved && i < end_region; i++)
        for (size_t at = 0; at < observer.regions[i].rows; at++) {
            const struct access *write = write_of(observer.regions[i].start + at);
            *next++ = (struct saved_byte){observer.regions[i].start[at],
                                          write && write->time >= observer.clock->block};
        }
    return saved;
}

void shared_variables_restore(const void *saved) {
    const struct saved_byte *next = saved;
    for (size_t i = first_region; i < end_region; i++)
        for (size_t at = 0; at < observer.regions[i].rows; at++, next++) {
            observer.regions[i].start[at] = next->value;
            struct access *write = next->is_written ? write_of(observer.regions[i].start + at) : NULL;
            if (write)
                write->time = observer.clock->block;
        }
}

void shared_variables_end(void) {
    for (size_t i = first_region; i < end_region; i++)
        shadow_forget(&observer.shadow, (uintptr_t)observer.regions[i].start, observer.regions[i].rows);
    observer.shadow.region_count -= end_region - first_region;
    end_region = first_region;
}
