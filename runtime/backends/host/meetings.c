/* The wave operations of HIP and CUDA, in which only some lanes may take part.
 *
 * With a mask, a meeting waits for every lane of it that has not ended. Without one, it takes the lanes that
 * have stopped at the same site. */
#include "executor_state.h"

#include <inttypes.h>

#define FOR_EACH_LANE(lane, lanes)                                                                           \
    for (uint64_t left_of_##lane = (lanes), lane;                                                            \
         left_of_##lane && ((lane) = (uint64_t)__builtin_ctzll(left_of_##lane), true);                       \
         left_of_##lane &= left_of_##lane - 1)

/* What a shuffle gives from a lane that takes no part: NaN, or -1. */
#define UNDEFINED UINT64_MAX

struct wave {
    struct lane *lanes;
    uint32_t first, width;
    uint64_t present, waiting, stepping, ended;
};

static uint64_t bit(uint64_t lane) {
    return UINT64_C(1) << lane;
}

static uint64_t lowest(uint64_t lanes) {
    return (uint64_t)__builtin_ctzll(lanes);
}

static uint64_t source_of(const struct wave *wave, uint64_t lane) {
    return (uint32_t)wave->lanes[lane].meeting.source & (wave->width - 1);
}

static uint64_t group_of(const struct wave *wave, uint64_t leader) {
    const struct lane *one = &wave->lanes[leader];
    uint64_t group = 0;
    FOR_EACH_LANE (lane, wave->waiting) {
        const struct lane *other = &wave->lanes[lane];
        if (other->meeting.mask == one->meeting.mask && other->meeting.kind == one->meeting.kind &&
            (one->meeting.mask != CONVERGED_LANES || other->site == one->site))
            group |= bit(lane);
    }
    return group;
}

static uint64_t missing_from(const struct wave *wave, uint64_t group) {
    return wave->lanes[lowest(group)].meeting.mask & wave->present & ~wave->ended & ~group;
}

/* Whether a group without a mask gets the same results however many other lanes join it. */
static bool is_self_contained(const struct wave *wave, uint64_t group) {
    uint64_t sources = 0;
    FOR_EACH_LANE (lane, group)
        sources |= bit(source_of(wave, lane));
    return wave->lanes[lowest(group)].meeting.kind == MEETING_SHUFFLE && (sources & ~group) == 0;
}

/* A lane comes after whatever any other of its group came after. */
static void share_times(uint32_t times[][WIDEST_MASK], const struct wave *wave, uint64_t group,
                        uint32_t now) {
    FOR_EACH_LANE (other, wave->present) {
        uint32_t latest = group & bit(other) ? now : 0;
        FOR_EACH_LANE (lane, group)
            latest = times[lane][other] > latest ? times[lane][other] : latest;
        FOR_EACH_LANE (lane, group)
            times[lane][other] = latest;
    }
}

/* A shuffle or a vote is no fence. But what a lane has read has arrived before it offers its value. */
static void order_accesses(struct executor *executor, const struct wave *wave, uint64_t group) {
    struct lane_order *order = &executor->lane_order;
    const bool orders_writes = wave->lanes[lowest(group)].meeting.kind == MEETING_SYNC;
    const uint32_t now = executor->clock.meeting = executor->clock.now + 1;
    order->is_used = true;
    if (group == wave->present && orders_writes) {
        executor->clock.turn = now;
    } else if (group == wave->present) {
        order->all_reads = now;
    } else {
        share_times(order->reads, wave, group, now);
        if (orders_writes)
            share_times(order->writes, wave, group, now);
    }
}

static uint64_t hold(struct executor *executor, const struct wave *wave, uint64_t group) {
    uint64_t votes = 0;
    FOR_EACH_LANE (lane, group)
        votes |= wave->lanes[lane].meeting.value ? bit(lane) : 0;
    FOR_EACH_LANE (lane, group) {
        struct meeting *meeting = &wave->lanes[lane].meeting;
        const uint64_t source = source_of(wave, lane);
        meeting->result = meeting->kind != MEETING_SHUFFLE ? votes
                          : group & bit(source)            ? wave->lanes[source].meeting.value
                                                           : UNDEFINED;
        executor->waiting_to_meet--;
    }
    order_accesses(executor, wave, group);
    return group;
}

static uint64_t refuse_outsider(struct executor *executor, const struct wave *wave, uint64_t lane) {
    note_divergence(executor, &wave->lanes[lane], &wave->lanes[lane]);
    failure_describe(executor->failure,
                     "thread %" PRIu64 " is not in the mask 0x%" PRIx64 " that it gives on %s",
                     wave->first + lane, wave->lanes[lane].meeting.mask, lane_place(&wave->lanes[lane]).text);
    return 0;
}

static uint64_t refuse_deadlock(struct executor *executor, const struct wave *wave) {
    const uint64_t lane = lowest(wave->waiting), missing = lowest(missing_from(wave, group_of(wave, lane)));
    note_divergence(executor, &wave->lanes[lane], &wave->lanes[missing]);
    failure_describe(executor->failure,
                     "thread %" PRIu64 " waits on %s for the lanes of the mask 0x%" PRIx64
                     ", but thread %" PRIu64 " waits on %s",
                     wave->first + lane, lane_place(&wave->lanes[lane]).text, wave->lanes[lane].meeting.mask,
                     wave->first + missing, lane_place(&wave->lanes[missing]).text);
    return 0;
}

/* Lanes that have parted meet again if those that are further on in the code wait. */
static uint64_t take_step(struct executor *executor, const struct wave *wave, uint64_t stepping) {
    uint64_t group = bit(lowest(stepping));
    FOR_EACH_LANE (lane, stepping) {
        const int place = wave->lanes[lane].site, least = wave->lanes[lowest(group)].site;
        group = place < least ? bit(lane) : place == least ? group | bit(lane) : group;
    }
    executor->waiting_to_meet -= (uint32_t)__builtin_popcountll(group);
    executor->clock.turn = executor->clock.now + 1;
    return group;
}

uint64_t meetings_hold(struct executor *executor, uint32_t first, uint32_t count) {
    struct wave wave = {.lanes = executor->lanes + first, .first = first, .width = executor->variant->wave};
    for (uint32_t lane = 0; lane < count; lane++) {
        const enum stop stop = wave.lanes[lane].stop;
        wave.present |= bit(lane);
        wave.waiting |= stop == STOP_MEETING ? bit(lane) : 0;
        wave.stepping |=
            stop == STOP_MEETING && wave.lanes[lane].meeting.kind == MEETING_STEP ? bit(lane) : 0;
        wave.ended |= stop == STOP_END || stop == STOP_RETURNED ? bit(lane) : 0;
    }
    if (wave.stepping)
        return take_step(executor, &wave, wave.stepping);
    uint64_t earliest = 0, rival = 0;
    for (uint64_t left = wave.waiting, group; left; left &= ~group) {
        group = group_of(&wave, lowest(left));
        const struct lane *leader = &wave.lanes[lowest(group)];
        const bool is_masked = leader->meeting.mask != CONVERGED_LANES;
        if (is_masked && group & ~leader->meeting.mask)
            return refuse_outsider(executor, &wave, lowest(group & ~leader->meeting.mask));
        if (is_masked ? !missing_from(&wave, group) : is_self_contained(&wave, group))
            return hold(executor, &wave, group);
        if (is_masked)
            continue;
        const bool is_earlier =
            !earliest || line_of(leader->site) < line_of(wave.lanes[lowest(earliest)].site);
        rival = is_earlier ? earliest : group;
        earliest = is_earlier ? group : earliest;
    }
    /* Whether one of two groups goes on to join the other is up to the GPU's compiler. */
    if (rival && !*executor->doubt.text)
        failure_describe(&executor->doubt, "whether lanes of one wave that are on %s and on %s come together",
                         lane_place(&wave.lanes[lowest(earliest)]).text,
                         lane_place(&wave.lanes[lowest(rival)]).text);
    return earliest ? hold(executor, &wave, earliest) : refuse_deadlock(executor, &wave);
}

bool executor_lanes_order(const struct executor *executor, uint32_t thread, uint32_t time, bool is_read) {
    const struct lane_order *order = &executor->lane_order;
    if (!order->is_used || time < executor->clock.wave || time > executor->clock.now)
        return false;
    const uint32_t last = executor->variant->wave - 1;
    const uint32_t own = (uint32_t)executor->block.thread & last, other = thread & last;
    return own == other || time < order->writes[own][other] ||
           (is_read && (time < order->all_reads || time < order->reads[own][other]));
}

const char *executor_doubt(const struct executor *executor) {
    return *executor->doubt.text ? executor->doubt.text : NULL;
}
