/* With an auditor, glibc sizes the static thread-local block before it has seen the program's libraries. One
 * that needs much of it, as jemalloc and the thread sanitizer do, would then not load. Such a program starts
 * afresh without the auditor, before any of its code has run. */
#include "audit_tls.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* glibc keeps 1,664 bytes spare, and `hone run` asks for this many more. */
enum { MOST_BYTES = 1024 };

static char **words;
static size_t needed_bytes;

__attribute__((constructor)) static void keep_words(int argc, char **argv) {
    (void)argc;
    words = argv;
}

static bool has_static_tls(const struct link_map *map) {
    const Elf64_Dyn *entry = map->l_ld;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != DT_FLAGS)
        entry++;
    return entry && entry->d_tag == DT_FLAGS && entry->d_un.d_val & DF_STATIC_TLS;
}

static size_t tls_bytes_in(int file) {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    const bool has_header = pread(file, &header, sizeof header, 0) == sizeof header;
    for (size_t i = 0; has_header && i < header.e_phnum; i++)
        if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            segment.p_type == PT_TLS)
            return segment.p_memsz + segment.p_align;
    return 0;
}

/* Without AT_BASE the loader was run by its own name, and has taken its words out. */
static void start_without_auditor(void) {
    char path[PATH_MAX] = "";
    if (words && getauxval(AT_BASE) && readlink("/proc/self/exe", path, sizeof path - 1) > 0 &&
        getenv("LD_AUDIT") && unsetenv("LD_AUDIT") == 0)
        execv(path, words);
}

void make_room_for_tls(const struct link_map *map) {
    const int file = *map->l_name && has_static_tls(map) ? open(map->l_name, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    needed_bytes += tls_bytes_in(file);
    close(file);
    if (needed_bytes > MOST_BYTES)
        start_without_auditor();
}
