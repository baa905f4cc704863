/* libhone-audit.so, for LD_AUDIT. It shows what dlsym finds to the preloadable libraries, which may give out
 * a wrapper instead. Without those it changes nothing. */
#include "audit_tls.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

typedef uintptr_t redirector(const char *name, const char *path, uintptr_t address);

static struct {
    const char *name;
    redirector *_Atomic function;
} redirectors[] = {{.name = "hone_redirect_rocm"}, {.name = "hone_redirect_cuda"}};

static bool has_started;

unsigned la_version(unsigned version) {
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

// NOLINTNEXTLINE(readability-non-const-parameter): link.h declares it so
void la_activity(uintptr_t *cookie, unsigned flag) {
    (void)cookie;
    if (flag == LA_ACT_CONSISTENT)
        has_started = true;
}

/* dlsym is audited if either object asks for it, and a call through the PLT only if both do. So ordinary
 * calls stay as they are. */
// NOLINTNEXTLINE(readability-non-const-parameter): link.h declares it so
unsigned la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie) {
    *cookie = (uintptr_t)map;
    if (!has_started)
        make_room_for_tls(map);
    return lmid == LM_ID_BASE ? LA_FLG_BINDTO : 0;
}

// NOLINTBEGIN(readability-non-const-parameter, performance-no-int-to-ptr): likewise
uintptr_t la_symbind64(Elf64_Sym *sym, unsigned ndx, uintptr_t *refcook, uintptr_t *defcook, unsigned *flags,
                       const char *symname) {
    const struct link_map *defining = (const struct link_map *)*defcook;
    uintptr_t address = sym->st_value;
    (void)ndx;
    (void)refcook;
    for (size_t i = 0; *flags & LA_SYMB_DLSYM && i < sizeof redirectors / sizeof *redirectors; i++) {
        redirector *function = redirectors[i].function;
        if (function)
            address = function(symname, defining->l_name, address);
        else if (strcmp(symname, redirectors[i].name) == 0)
            redirectors[i].function = (redirector *)address;
    }
    return address;
}
// NOLINTEND(readability-non-const-parameter, performance-no-int-to-ptr)
