/* Scores the search by replaying exhaustively measured spaces, from cold or with the others as history. */
#include "recording.h"
#include "tuner/search.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EXIT_USAGE = 2, MAX_OPTION = 1000000 };

static const char USAGE[] =
    "usage: search_bench [--seeds N] [--first-seed N] [--evaluations N] [--in-flight N]\n"
    "                    [--history none|winners|true|shuffled|inverted] [--history-evaluations N] FILE...\n";

enum history { NO_HISTORY, ONLY_WINNERS, TRUE_HISTORY, SHUFFLED_HISTORY, INVERTED_HISTORY, HISTORIES };

static const char *const HISTORY_NAMES[HISTORIES] = {"none", "winners", "true", "shuffled", "inverted"};

struct options {
    size_t seeds;
    size_t first_seed;
    size_t evaluations;
    size_t in_flight;
    enum history history;
    size_t history_evaluations; /* 0 for the whole of each space. */
};

struct space {
    struct recording recording;
    double *told; /* Its times as the other spaces get them, for the present seed. */
    double score_sum;
    double square_sum;
    double proposal_seconds;
    size_t proposals;
};

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Returns the best time found, or NaN when memory runs out. The oldest proposal is reported first. Each time
 * that is measured also goes into `seen`, unless that is NULL. */
static double replay(struct space *space, const struct options *options, struct search *search,
                     double *seen) {
    const double *times = space->recording.times;
    size_t *queue = calloc(options->in_flight, sizeof *queue);
    if (!queue)
        return NAN;
    double best_time = INFINITY;
    for (size_t step = 0; step < options->evaluations; step++) {
        size_t *slot = &queue[step % options->in_flight];
        if (step >= options->in_flight)
            search_report(search, *slot, times[*slot]);
        double start = cpu_seconds();
        ptrdiff_t index = search_propose(search);
        if (index < 0)
            break;
        space->proposal_seconds += cpu_seconds() - start;
        space->proposals++;
        *slot = (size_t)index;
        best_time = fmin(best_time, times[index]);
        if (seen)
            seen[index] = times[index];
    }
    free(queue);
    return best_time;
}

static struct search *create_search(const struct recording *recording, uint64_t seed) {
    return search_create(recording->count, recording->dimensions, recording->points, seed);
}

/* Leaves in `told` what a cold search measures, as in the database of a device that hone has tuned. */
static bool tell_searched(const struct space *space, size_t evaluations, uint64_t seed) {
    for (size_t i = 0; i < space->recording.count; i++)
        space->told[i] = NAN;
    struct space uncounted = *space;
    const struct options options = {.evaluations = evaluations, .in_flight = 1};
    struct search *search = create_search(&space->recording, seed);
    bool searched = search && !isnan(replay(&uncounted, &options, search, space->told));
    search_destroy(search);
    return searched;
}

static void shuffle(double *times, size_t count, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)(seed >> 32), (unsigned short)seed,
                               (unsigned short)(seed >> 16)};
    for (size_t left = count; left > 1; left--) {
        size_t other = (size_t)nrand48(state) % left;
        double time = times[other];
        times[other] = times[left - 1];
        times[left - 1] = time;
    }
}

static bool tell(const struct space *space, const struct options *options, uint64_t seed) {
    size_t count = space->recording.count;
    memcpy(space->told, space->recording.times, count * sizeof *space->told);
    if (options->history_evaluations > 0 && !tell_searched(space, options->history_evaluations, seed))
        return fail(space->recording.path, "out of memory");
    if (options->history == SHUFFLED_HISTORY)
        shuffle(space->told, count, seed);
    for (size_t i = 0; options->history == INVERTED_HISTORY && i < count; i++)
        space->told[i] = 1 / space->told[i];
    return true;
}

static void hint_winner(struct search *search, const double *times) {
    size_t winner = 0;
    for (size_t i = 0; i < search_count(search); i++)
        if (times[i] < times[winner] || isnan(times[winner]))
            winner = i;
    search_hint(search, winner);
}

/* A space never gets its own times. */
static bool add_history(struct search *search, const struct space *own, const struct space *spaces,
                        size_t count, enum history history) {
    double *times = calloc(own->recording.count, sizeof *times);
    bool added = times != NULL;
    for (const struct space *other = spaces; added && other < spaces + count; other++) {
        if (other == own || recording_align(&other->recording, other->told, &own->recording, times) == 0)
            continue;
        if (history == ONLY_WINNERS)
            hint_winner(search, times);
        else
            added = search_add_history(search, times);
    }
    free(times);
    return added;
}

static bool score_seed(struct space *spaces, size_t count, const struct options *options, uint64_t seed) {
    bool has_history = options->history != NO_HISTORY;
    /* No seed of a history is that of a scored search. */
    for (size_t i = 0; has_history && i < count; i++)
        if (!tell(&spaces[i], options, seed + ((uint64_t)(i + 1) << 32)))
            return false;
    for (struct space *space = spaces; space < spaces + count; space++) {
        struct search *search = create_search(&space->recording, seed);
        bool is_ready =
            search && (!has_history || add_history(search, space, spaces, count, options->history));
        double score = is_ready ? space->recording.best_time / replay(space, options, search, NULL) : NAN;
        search_destroy(search);
        if (isnan(score))
            return fail(space->recording.path, "out of memory");
        space->score_sum += score;
        space->square_sum += score * score;
    }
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

static void print_table(const struct space *spaces, size_t count, const struct options *options) {
    double seeds = (double)options->seeds;
    double random_total = 0;
    double search_total = 0;
    printf("%-36s %14s %7s %7s %12s %7s\n", "space", "configurations", "random", "search", "ms/proposal",
           "error");
    for (const struct space *space = spaces; space < spaces + count; space++) {
        const struct recording *recording = &space->recording;
        double random_score = score_random(recording->times, recording->count, options->evaluations);
        double score = space->score_sum / seeds;
        double standard_error = sqrt(fmax(space->square_sum / seeds - score * score, 0) / fmax(seeds - 1, 1));
        printf("%-36s %14zu %7.3f %7.3f %12.2f %7.3f\n", basename(recording->path), recording->count,
               random_score, score, 1e3 * space->proposal_seconds / (double)space->proposals, standard_error);
        random_total += random_score;
        search_total += score;
    }
    printf("%-36s %14s %7.3f %7.3f\n", "mean", "", random_total / (double)count,
           search_total / (double)count);
}

static bool read_space(struct space *space, const char *path) {
    if (!recording_read(&space->recording, path))
        return false;
    space->told = calloc(space->recording.count, sizeof *space->told);
    return space->told || fail(path, "out of memory");
}

static bool score_files(char **paths, size_t count, const struct options *options) {
    struct space *spaces = calloc(count, sizeof *spaces);
    if (!spaces)
        return fail(paths[0], "out of memory");
    bool scored = true;
    for (size_t i = 0; scored && i < count; i++)
        scored = read_space(&spaces[i], paths[i]);
    for (size_t i = 0; scored && i < options->seeds; i++)
        scored = score_seed(spaces, count, options, options->first_seed + i);
    if (scored)
        print_table(spaces, count, options);
    for (size_t i = 0; i < count; i++) {
        recording_free(&spaces[i].recording);
        free(spaces[i].told);
    }
    free(spaces);
    return scored;
}

static bool parse_count(const char *name, const char *text, size_t *count) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end != '\0' || value < 1 || value > MAX_OPTION)
        return fail(name, "\"%s\" is not a whole number from 1 to %d", text, MAX_OPTION);
    *count = (size_t)value;
    return true;
}

static bool parse_history(const char *text, enum history *history) {
    for (*history = NO_HISTORY; *history < HISTORIES; ++*history)
        if (strcmp(text, HISTORY_NAMES[*history]) == 0)
            return true;
    return fail("--history", "\"%s\" is no kind of history", text);
}

static bool parse_options(int argc, char **argv, struct options *options) {
    static const struct option known[] = {{"seeds", required_argument, NULL, 's'},
                                          {"evaluations", required_argument, NULL, 'e'},
                                          {"in-flight", required_argument, NULL, 'i'},
                                          {"first-seed", required_argument, NULL, 'f'},
                                          {"history", required_argument, NULL, 'h'},
                                          {"history-evaluations", required_argument, NULL, 'v'},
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
        case 'f':
            valid = parse_count("--first-seed", optarg, &options->first_seed);
            break;
        case 'h':
            valid = parse_history(optarg, &options->history);
            break;
        case 'v':
            valid = parse_count("--history-evaluations", optarg, &options->history_evaluations);
            break;
        case -1:
            return optind < argc;
        default:
            valid = false;
        }
    return false;
}

int main(int argc, char **argv) {
    struct options options = {.seeds = 20, .first_seed = 1, .evaluations = 200, .in_flight = 1};
    if (!parse_options(argc, argv, &options)) {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    return score_files(argv + optind, (size_t)(argc - optind), &options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
