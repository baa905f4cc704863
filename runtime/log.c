#include "log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Written whole, so that the lines of several threads or processes do not mix. */
struct line {
    char text[2048];
};

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...) {
    const size_t length = strlen(line->text);
    va_list values;
    va_start(values, format);
    vsnprintf(line->text + length, sizeof line->text - length, format, values);
    va_end(values);
}

static void write_line(FILE *file, hone_handle handle, const char *text) {
    fprintf(file, "hone: %s: %s\n", handle->device.facts.name, text);
    fflush(file);
}

hone_status log_open_file(FILE **file, struct failure *failure) {
    const char *place = secure_getenv("HONE_LOG");
    if (!place || !*place || strcmp(place, "0") == 0)
        return HONE_SUCCESS;
    *file = strcmp(place, "1") == 0 || strcmp(place, "stderr") == 0 ? stderr : fopen(place, "ae");
    if (!*file)
        return FAIL(failure, HONE_INVALID_VALUE,
                    "HONE_LOG is '%.300s'; expected 0, 1 or a file that can be written: %s", place,
                    strerror(errno));
    return HONE_SUCCESS;
}

hone_status log_open(hone_handle handle) {
    return log_open_file(&handle->log, &handle->device.failure);
}

void log_close(hone_handle handle) {
    if (handle->log && handle->log != stderr)
        fclose(handle->log);
}

void log_device(hone_handle handle) {
    if (!handle->log)
        return;
    const struct device_facts *facts = &handle->device.facts;
    struct line line = {""};
    append(&line, "libhone %s on %s (%s, %d units, driver %d), with %s", hone_version(), facts->model,
           facts->architecture, facts->units, facts->driver_version,
           handle->packs.count ? "code from" : "no code");
    for (size_t i = 0; i < handle->packs.count; i++)
        append(&line, "%s %s", i > 0 ? ", then" : "",
               pack_set_source(&handle->packs, &handle->packs.packs[i]));
    write_line(handle->log, handle, line.text);
}

static const char *reason_for(const struct choice *choice) {
    static const char *const origins[] = {
        [PACK_SAME_ARCHITECTURE] = "its parameters won on another device of this architecture",
        [PACK_OTHER_BUILD] = "its parameters won on this device with another template, compiler or gate",
        [PACK_RELATED_ARCHITECTURE] =
            "its parameters won on a related architecture, or stand in for that winner",
        [PACK_WRITTEN_DOWN] = "its family's file says that its parameters are good on this architecture",
        [PACK_IMPORTED] = "its parameters did best on this architecture in another tuner's results"};
    if (choice->provenance == PACK_BASELINE && choice->avoided)
        return "no other variant is left";
    if (!choice->rule)
        return "HONE_VARIANT names it";
    return choice->provenance == PACK_MEASURED  ? "it passed the gate and won on this device"
           : choice->provenance == PACK_CARRIED ? origins[choice->rule->origin]
                                                : "no tuned variant covers this shape on this device";
}

static void append_conditions(struct line *line, const struct choice *choice) {
    for (uint32_t i = 0; choice->rule && i < choice->rule->conditions.count; i++) {
        const struct pack_condition *range = &choice->pack->conditions[choice->rule->conditions.first + i];
        append(line, "%s %s %" PRId64, i == 0 ? ", for" : ",",
               pack_arguments(choice->pack, choice->family)[range->argument].name, range->low);
        if (range->high == INT64_MAX)
            append(line, " or more");
        else if (range->high > range->low)
            append(line, " to %" PRId64, range->high);
    }
}

void describe_reason(const struct choice *choice, char *text, size_t size) {
    struct line line = {""};
    append(&line, "%s", reason_for(choice));
    append_conditions(&line, choice);
    if (choice->rule && choice->rule->yields)
        append(&line, "; `hone run` leaves this call to the vendor's library");
    if (choice->avoided)
        append(&line, "; %s gave a wrong result and is not used", choice->avoided->name);
    snprintf(text, size, "%s", line.text);
}

void log_choice(const struct job *job, const struct choice *choice) {
    hone_handle handle = job->handle;
    if (!handle->log)
        return;
    const struct pack_argument *declared = job->declared->arguments;
    struct line line = {""};
    append(&line, "%s", job->function);
    for (uint32_t i = 0; i < job->declared->given; i++)
        if (declared[i].direction == PACK_SCALAR)
            append(&line, " %s=%" PRId64, declared[i].name, job->arguments[i].scalar);
    char reason[1024];
    describe_reason(choice, reason, sizeof reason);
    append(&line, " -> %s (%s, from %s): %s: %s", choice->variant->name, choice->variant->id,
           pack_set_source(&handle->packs, choice->pack), provenance_name(choice->provenance), reason);
    write_line(handle->log, handle, line.text);
}

void log_warning(hone_handle handle, const char *text) {
    write_line(stderr, handle, text);
    if (handle->log && handle->log != stderr)
        write_line(handle->log, handle, text);
}
