/* Loading code, which must suit the current device and the version, and then belongs to that device. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static struct module *modules;

/* The link to the module, which holds NULL if there is no such module. */
static struct module **link_to(const void *module) {
    struct module **link = &modules;
    while (*link && *link != module)
        link = &(*link)->next;
    return link;
}

const struct module *module_of(const void *function) {
    for (const struct module *module = modules; module; module = module->next)
        for (size_t i = 0; i < module->object.kernel_count; i++)
            if (function == &module->object.kernels[i])
                return module;
    return NULL;
}

/* Code runs on its own processor, if that has each feature that the code names, as in gfx90a:xnack-. */
static bool runs_on(const char *target, const char *device) {
    const size_t length = strcspn(target, ":");
    if (length != strcspn(device, ":") || strncmp(target, device, length) != 0)
        return false;
    for (const char *feature = strchr(target, ':'); feature; feature = strchr(feature + 1, ':'))
        if (!memmem(device, strlen(device), feature, 1 + strcspn(feature + 1, ":")))
            return false;
    return true;
}

static int check_object(const struct code_object *object) {
    char device[ARCHITECTURE_BYTES];
    device_architecture(hip_double_thread.device, device);
    REQUIRE(object->version >= 4 && object->version <= (hip_double_version == 5 ? 5 : 6),
            hipErrorInvalidImage, "HIP %d does not load code objects of version %d", hip_double_version,
            object->version);
    REQUIRE(runs_on(object->target, device), hipErrorNoBinaryForGpu, "code for %s does not run on %s",
            object->target, device);
    REQUIRE(!setting("HIP_DOUBLE_FULL", 0), hipErrorOutOfMemory, "out of memory");
    return hipSuccess;
}

static int add_module(void **module, struct code_object object) {
    CHECK(check_object(&object));
    struct module *added = malloc(sizeof *added);
    REQUIRE(added, hipErrorOutOfMemory, "out of memory");
    *added = (struct module){modules, hip_double_thread.device, object, NULL};
    *module = modules = added;
    hip_double.modules++;
    hip_double.devices[added->device].loads++;
    return hipSuccess;
}

int hipModuleLoadData(void **module, const void *image) {
    BEGIN_CALL();
    struct code_object object;
    const char *fault = code_object_read(&object, image);
    REQUIRE(!fault, hipErrorInvalidImage, "%s", fault);
    const int code = add_module(module, object);
    if (code != hipSuccess)
        code_object_free(&object);
    return code;
}

int hipModuleUnload(void *module) {
    BEGIN_CALL();
    struct module **link = link_to(module), *found = *link;
    REQUIRE(found, hipErrorNotFound, "%p is no module", module);
    *link = found->next;
    for (struct variable *variable = found->variables, *next; variable; variable = next) {
        next = variable->next;
        remove_allocation(&variable->allocation);
        free(variable);
    }
    code_object_free(&found->object);
    free(found);
    hip_double.modules--;
    return hipSuccess;
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
    BEGIN_CALL();
    const struct module *found = *link_to(module);
    REQUIRE(found, hipErrorNotFound, "%p is no module", module);
    const struct code_object *object = &found->object;
    size_t i = 0;
    while (i < object->kernel_count && strcmp(object->kernels[i].name, name) != 0)
        i++;
    REQUIRE(i < object->kernel_count, hipErrorNotFound, "the code object has no kernel %s", name);
    *function = &object->kernels[i];
    FILE *record = open_record(name, ".hsaco", "wb");
    if (record) {
        fwrite(object->image, 1, object->bytes, record);
        fclose(record);
    }
    return hipSuccess;
}

int hipModuleGetGlobal(void **address, size_t *bytes, void *module, const char *name) {
    BEGIN_CALL();
    struct module *found = *link_to(module);
    REQUIRE(found, hipErrorNotFound, "%p is no module", module);
    *bytes = code_object_variable_bytes(&found->object, name);
    REQUIRE(*bytes > 0, hipErrorNotFound, "the code object has no variable %s", name);
    struct variable *variable = found->variables;
    while (variable && strcmp(variable->name, name) != 0)
        variable = variable->next;
    if (!variable) {
        variable = calloc(1, sizeof *variable + *bytes);
        REQUIRE(variable, hipErrorOutOfMemory, "out of memory");
        snprintf(variable->name, sizeof variable->name, "%s", name);
        variable->allocation =
            (struct allocation){NULL, (char *)(variable + 1), *bytes, found->device, false};
        add_allocation(&variable->allocation);
        variable->next = found->variables;
        found->variables = variable;
    }
    *address = variable->allocation.memory;
    return hipSuccess;
}

int hipFuncGetAttribute(int *value, int attribute, void *function) {
    BEGIN_CALL();
    REQUIRE(module_of(function), hipErrorInvalidHandle, "%p is no loaded kernel", function);
    REQUIRE(attribute == HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, hipErrorInvalidValue,
            "the double has no function attribute %d", attribute);
    *value = setting("HIP_DOUBLE_SCRATCH", 0);
    return hipSuccess;
}
