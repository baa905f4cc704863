#include "race.h"

#include "../bench.h"
#include "gpu.h"
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

/* A contender stops early once its calls have taken ENOUGH_US. Where it may be slow, it stops at MOST_US even
 * with fewer than FEWEST_SAMPLES. */
enum { FEWEST_SAMPLES = 5, MOST_SAMPLES = 21, ENOUGH_US = 20000, MOST_US = 200000 };
enum contender { PEER, SECOND_PEER, HONE, BASELINE, OTHER, CONTENDERS };

static const char *const names[] = {"peer", "second_peer", "hone", "baseline", "other"};
static hone_handle handles[CONTENDERS];

struct lane {
    bool runs;
    size_t samples;
    double times[MOST_SAMPLES], total;
};

static hone_handle open_with(const char *device, const char *variable, const char *value) {
    hone_handle handle;
    setenv(variable, value, 1);
    REQUIRE(hone_create_on(&handle, device));
    REQUIRE(hone_set_pointer_mode(handle, HONE_POINTER_DEVICE));
    unsetenv(variable);
    return handle;
}

void race_open(const char *device, const char *other_pack) {
    unsetenv("HONE_PACK");
    handles[BASELINE] = open_with(device, "HONE_VARIANT", "baseline");
    handles[HONE] = open_with(device, "HONE_PACK", "");
    if (other_pack)
        handles[OTHER] = open_with(device, "HONE_PACK", other_pack);
}

void race_close(void) {
    for (enum contender contender = HONE; contender < CONTENDERS; contender++)
        if (handles[contender])
            REQUIRE(hone_destroy(handles[contender]));
}

hone_handle race_library(void) {
    return bench_hone = handles[HONE];
}

static void require_of(enum contender contender, bool condition, const char *what) {
    char subject[80];
    snprintf(subject, sizeof subject, "%s: %s", names[contender], what);
    require(condition, subject);
}

static double time_once(const struct race *race, enum contender contender) {
    if (race->restore)
        race->restore();
    bench_hone = handles[contender];
    gpu_flush_and_start_timer();
    const int status = contender == SECOND_PEER ? race->call_second_peer() : race->call(handles[contender]);
    const double microseconds = gpu_stop_timer();
    require_of(contender, status == 0, "the call");
    return microseconds;
}

/* It is also the warm-up. */
static void check(const struct race *race, enum contender contender, FILE *line) {
    if (race->poison)
        race->poison();
    time_once(race, contender);
    if (contender == HONE || contender == OTHER)
        fprintf(line, "\t%s_variant=%s\t%s_provenance=%s", names[contender],
                hone_last_variant(handles[contender]), names[contender],
                hone_last_provenance(handles[contender]));
    require_of(contender, !race->is_right || race->is_right(handles[contender]), "the check of the result");
}

static bool needs_sample(const struct race *race, const struct lane *lane) {
    if (!lane->runs || (race->may_be_slow && lane->total >= MOST_US))
        return false;
    return lane->samples < FEWEST_SAMPLES || lane->total < ENOUGH_US;
}

void race_run(const struct point *point, const struct race *race) {
    static char text[1024];
    const bool is_routine = point->routine >= POTRF;
    struct lane lanes[CONTENDERS] = {[PEER].runs = race->has_peer && peer_has(point->routine),
                                     [SECOND_PEER].runs = race->call_second_peer != NULL,
                                     [HONE].runs = is_routine,
                                     [BASELINE].runs = is_routine,
                                     [OTHER].runs = is_routine && handles[OTHER]};
    FILE *line = fmemopen(text, sizeof text, "w");
    require(line, "allocating host memory");
    for (enum contender contender = 0; contender < CONTENDERS; contender++)
        if (lanes[contender].runs)
            check(race, contender, line);
    for (int turn = 0; turn < MOST_SAMPLES; turn++)
        for (enum contender contender = 0; contender < CONTENDERS; contender++) {
            struct lane *lane = &lanes[contender];
            if (needs_sample(race, lane))
                lane->total += lane->times[lane->samples++] = time_once(race, contender);
        }
    for (enum contender contender = 0; contender < CONTENDERS; contender++)
        if (lanes[contender].runs)
            fprintf(line, "\t%s_us=%.2f", names[contender],
                    bench_median(lanes[contender].times, lanes[contender].samples));
    if (race->peer_items > 0 && race->peer_items < point->batch)
        fprintf(line, "\tpeer_items=%d", race->peer_items);
    if (race->bytes > 0)
        fprintf(line, "\tbytes=%.0f", race->bytes);
    fclose(line);
    printf("@%s\n", text);
}
