/* Starts the backend on the HIP library at a path, and prints what came of it. The linker routes the
 * backend's dlsym() here, so what is reported is what it really looked up. */
#include "../unit/stream_calls.h"
#include "backends/backend.h"

#include <dlfcn.h>
#include <stdio.h>

static void *library;

void *__real_dlsym(void *from, const char *name);

void *__wrap_dlsym(void *from, const char *name) {
    void *address = __real_dlsym(from, name);
    printf("%s %s\n", address && from == library ? "found" : "missing", name);
    return address;
}

#define LOOK_UP(member, in_cuda, in_hip) (void)dlsym(library, #in_hip);

int main(int argc, char **argv) {
    library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) {
        puts(argc == 2 ? dlerror() : "usage: hip_library PATH");
        return 2;
    }
    int count, current, (*init)(unsigned flags);
    struct failure failure = {""};
    const hone_status status = hip_backend.count_devices(&count, &current, &failure);
    printf("status %d: %s\ndevices %d\n", (int)status, failure.text, count);
    *(void **)&init = __real_dlsym(library, "hipInit");
    printf("hipInit gives %d\n", init ? init(0) : -1);
    STREAM_CALLS(LOOK_UP)
    return 0;
}
