/* Scores the search by replaying exhaustively measured spaces, recorded in the T4 results format. */
#include "tuner/search.h"

#include <errno.h>
#include <getopt.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

enum { EXIT_USAGE = 2, MAX_OPTION = 1000000 };

static const char USAGE[] = "usage: search_bench [--seeds N] [--evaluations N] [--in-flight N] FILE...\n";

struct options {
    size_t seeds;
    size_t evaluations;
    size_t in_flight;
};

struct recording {
    const char *path;
    size_t count;
    size_t dimensions;
    double *points;
    double *times; /* INFINITY for an invalid configuration. */
    double best_time;
};

struct row {
    size_t configurations;
    double random_score;
    double search_score;
    double proposal_seconds;
    size_t proposals;
};

/* Always returns false. */
__attribute__((format(printf, 2, 3))) static bool fail(const char *path, const char *format, ...) {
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

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Returns the best time found. `queue` has room for `in_flight` proposals; the oldest is reported first. */
static double replay(const struct recording *recording, const struct options *options, struct search *search,
                     size_t *queue, struct row *row) {
    double best_time = INFINITY;
    for (size_t step = 0; step < options->evaluations; step++) {
        size_t *slot = &queue[step % options->in_flight];
        if (step >= options->in_flight)
            search_report(search, *slot, recording->times[*slot]);
        double start = cpu_seconds();
        ptrdiff_t index = search_propose(search);
        if (index < 0)
            break;
        row->proposal_seconds += cpu_seconds() - start;
        row->proposals++;
        *slot = (size_t)index;
        best_time = fmin(best_time, recording->times[index]);
    }
    return best_time;
}

static bool score_search(const struct recording *recording, const struct options *options, struct row *row) {
    for (size_t seed = 1; seed <= options->seeds; seed++) {
        struct search *search =
            search_create(recording->count, recording->dimensions, recording->points, seed);
        size_t *queue = calloc(options->in_flight, sizeof *queue);
        bool allocated = search && queue;
        if (allocated)
            row->search_score += recording->best_time / replay(recording, options, search, queue, row);
        search_destroy(search);
        free(queue);
        if (!allocated)
            return fail(recording->path, "out of memory");
    }
    row->search_score /= (double)options->seeds;
    return true;
}

static int compare_times(const void *left, const void *right) {
    double first = *(const double *)left;
    double second = *(const double *)right;
    return (first > second) - (first < second);
}

/* The exact expected score of drawing without replacement. Sorts `times`. */
static double score_random(double *times, size_t count, size_t draws) {
    qsort(times, count, sizeof *times, compare_times);
    double score = 0;
    double all_faster_missed = 1;
    for (size_t rank = 0; rank < count; rank++) {
        double drawn = fmin(1, (double)draws / (double)(count - rank));
        score += all_faster_missed * drawn * times[0] / times[rank];
        all_faster_missed *= 1 - drawn;
    }
    return score;
}

static bool score_file(const char *path, const struct options *options, struct row *row) {
    struct recording recording = {.path = path, .best_time = INFINITY};
    json_t *root = load_json(path);
    bool loaded = root && read_results(&recording, json_object_get(root, "results"));
    json_decref(root);
    bool scored = loaded && score_search(&recording, options, row);
    if (scored) {
        row->configurations = recording.count;
        row->random_score = score_random(recording.times, recording.count, options->evaluations);
    }
    free(recording.points);
    free(recording.times);
    return scored;
}

static bool print_table(char **paths, int count, const struct options *options) {
    double random_total = 0;
    double search_total = 0;
    for (int i = 0; i < count; i++) {
        struct row row = {0};
        if (!score_file(paths[i], options, &row))
            return false;
        if (i == 0)
            printf("%-36s %14s %7s %7s %12s\n", "space", "configurations", "random", "search", "ms/proposal");
        printf("%-36s %14zu %7.3f %7.3f %12.2f\n", basename(paths[i]), row.configurations, row.random_score,
               row.search_score, 1e3 * row.proposal_seconds / (double)row.proposals);
        random_total += row.random_score;
        search_total += row.search_score;
    }
    printf("%-36s %14s %7.3f %7.3f\n", "mean", "", random_total / count, search_total / count);
    return true;
}

static bool parse_count(const char *name, const char *text, size_t *count) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end != '\0' || value < 1 || value > MAX_OPTION)
        return fail(name, "\"%s\" is not a whole number from 1 to %d", text, MAX_OPTION);
    *count = (size_t)value;
    return true;
}

static bool parse_options(int argc, char **argv, struct options *options) {
    static const struct option known[] = {{"seeds", required_argument, NULL, 's'},
                                          {"evaluations", required_argument, NULL, 'e'},
                                          {"in-flight", required_argument, NULL, 'i'},
                                          {0}};
    for (bool valid = true; valid;)
        switch (getopt_long(argc, argv, "", known, NULL)) {
        case 's':
            valid = parse_count("--seeds", optarg, &options->seeds);
            break;
        case 'e':
            valid = parse_count("--evaluations", optarg, &options->evaluations);
            break;
        case 'i':
            valid = parse_count("--in-flight", optarg, &options->in_flight);
            break;
        case -1:
            return optind < argc;
        default:
            valid = false;
        }
    return false;
}

int main(int argc, char **argv) {
    struct options options = {.seeds = 20, .evaluations = 200, .in_flight = 1};
    if (!parse_options(argc, argv, &options)) {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    return print_table(argv + optind, argc - optind, &options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
