#include "recording.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

bool fail(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "search_bench: %s: ", path);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): clang-tidy 14 loses va_start between files. */
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static size_t read_chunk(void *buffer, size_t size, void *file) {
    int length = gzread(file, buffer, (unsigned)size);
    return length < 0 ? (size_t)-1 : (size_t)length;
}

static json_t *load_json(const char *path) {
    gzFile file = gzopen(path, "rb");
    if (!file) {
        fail(path, "%s", strerror(errno));
        return NULL;
    }
    json_error_t error;
    json_t *root = json_load_callback(read_chunk, file, JSON_DECODE_INT_AS_REAL, &error);
    int status = Z_OK;
    const char *message = gzerror(file, &status);
    if (status != Z_OK) {
        fprintf(stderr, "search_bench: %s\n", message); /* zlib names the file itself. */
        json_decref(root);
        root = NULL;
    } else if (!root) {
        fail(path, "malformed JSON at line %d, column %d: %s", error.line, error.column, error.text);
    }
    gzclose(file);
    return root;
}

/* Returns the position of `value` in `seen`, adding it if it is new, or NaN when memory runs out. */
static double position_among(json_t *seen, json_t *value) {
    size_t position = 0;
    for (; position < json_array_size(seen); position++)
        if (json_equal(json_array_get(seen, position), value))
            return (double)position;
    return json_array_append(seen, value) == 0 ? (double)position : NAN;
}

static json_t *configuration_of(const json_t *results, size_t index) {
    return json_object_get(json_array_get(results, index), "configuration");
}

static bool read_parameter(struct recording *recording, const json_t *results, const char *name,
                           size_t column) {
    bool numeric = true;
    for (size_t i = 0; i < recording->count; i++) {
        const json_t *value = json_object_get(configuration_of(results, i), name);
        if (!value)
            return fail(recording->path, "results[%zu] lacks parameter \"%s\"", i, name);
        if (!json_is_number(value) && !json_is_string(value) && !json_is_boolean(value))
            return fail(recording->path, "results[%zu]: parameter \"%s\" is not a number, string or boolean",
                        i, name);
        numeric = numeric && json_is_number(value);
    }
    json_t *seen = json_array();
    bool stored = true;
    for (size_t i = 0; stored && i < recording->count; i++) {
        json_t *value = json_object_get(configuration_of(results, i), name);
        double coordinate = numeric ? json_number_value(value) : position_among(seen, value);
        recording->points[i * recording->dimensions + column] = coordinate;
        stored = !isnan(coordinate);
    }
    json_decref(seen);
    return stored || fail(recording->path, "out of memory");
}

static bool read_points(struct recording *recording, const json_t *results) {
    json_t *first = configuration_of(results, 0);
    size_t column = 0;
    for (void *entry = json_object_iter(first); entry; entry = json_object_iter_next(first, entry))
        if (!read_parameter(recording, results, json_object_iter_key(entry), column++))
            return false;
    return true;
}

static const json_t *measured_time(const json_t *result) {
    const json_t *measurements = json_object_get(result, "measurements");
    for (size_t i = 0; i < json_array_size(measurements); i++) {
        const json_t *measurement = json_array_get(measurements, i);
        const char *name = json_string_value(json_object_get(measurement, "name"));
        if (name && strcmp(name, "time") == 0)
            return json_object_get(measurement, "value");
    }
    return NULL;
}

static bool read_time(struct recording *recording, const json_t *result, size_t index) {
    const char *invalidity = json_string_value(json_object_get(result, "invalidity"));
    if (!invalidity)
        return fail(recording->path, "not T4: results[%zu] has no \"invalidity\" string", index);
    recording->times[index] = INFINITY;
    if (strcmp(invalidity, "correct") != 0)
        return true;
    double time = json_number_value(measured_time(result));
    if (time <= 0)
        return fail(recording->path, "results[%zu] is correct but has no positive \"time\" measurement",
                    index);
    recording->times[index] = time;
    recording->best_time = fmin(recording->best_time, time);
    return true;
}

static bool check_configurations(const struct recording *recording, const json_t *results) {
    for (size_t i = 0; i < recording->count; i++) {
        size_t size = json_object_size(configuration_of(results, i));
        if (size == 0)
            return fail(recording->path, "not T4: results[%zu] has no \"configuration\" with parameters", i);
        if (size != recording->dimensions)
            return fail(recording->path, "results[%zu] has %zu parameters but results[0] has %zu", i, size,
                        recording->dimensions);
    }
    return true;
}

static bool read_results(struct recording *recording, const json_t *results) {
    if (!json_is_array(results))
        return fail(recording->path, "not T4: no \"results\" array");
    recording->count = json_array_size(results);
    if (recording->count == 0)
        return fail(recording->path, "\"results\" is empty");
    recording->dimensions = json_object_size(configuration_of(results, 0));
    if (!check_configurations(recording, results))
        return false;
    recording->points = calloc(recording->count, recording->dimensions * sizeof *recording->points);
    recording->times = calloc(recording->count, sizeof *recording->times);
    if (!recording->points || !recording->times)
        return fail(recording->path, "out of memory");
    for (size_t i = 0; i < recording->count; i++)
        if (!read_time(recording, json_array_get(results, i), i))
            return false;
    if (isinf(recording->best_time))
        return fail(recording->path, "no configuration is valid");
    return read_points(recording, results);
}

static bool note_positions(struct recording *recording, const json_t *results) {
    recording->positions = json_object();
    for (size_t i = 0; i < recording->count; i++) {
        char *text = json_dumps(configuration_of(results, i), JSON_COMPACT | JSON_SORT_KEYS);
        int status = json_object_set_new(recording->positions, text, json_integer((json_int_t)i));
        free(text);
        if (status != 0)
            return fail(recording->path, "out of memory");
    }
    return true;
}

bool recording_read(struct recording *recording, const char *path) {
    *recording = (struct recording){.path = path, .best_time = INFINITY};
    json_t *root = load_json(path);
    const json_t *results = json_object_get(root, "results");
    bool loaded = root && read_results(recording, results) && note_positions(recording, results);
    json_decref(root);
    return loaded;
}

void recording_free(struct recording *recording) {
    free(recording->points);
    free(recording->times);
    json_decref(recording->positions);
}

size_t recording_align(const struct recording *from, const double *times, const struct recording *to,
                       double *aligned) {
    for (size_t i = 0; i < to->count; i++)
        aligned[i] = NAN;
    size_t shared = 0;
    const char *text = NULL;
    const json_t *position = NULL;
    json_object_foreach (to->positions, text, position) {
        const json_t *other = json_object_get(from->positions, text);
        if (other) {
            aligned[json_integer_value(position)] = times[json_integer_value(other)];
            shared++;
        }
    }
    return shared;
}
