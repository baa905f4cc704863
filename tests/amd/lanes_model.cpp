/* Runs the AMD prelude's lane reads on the host, against a model of the instructions as AMD's manuals give
 * them. The test compiles it once for each generation, with HONE_WAVE and the target's macro. */
#include <stdio.h>
#include <stdlib.h>

#ifndef HONE_WAVE
#define HONE_WAVE 32
#endif

enum { MOST_STEPS = 1024, NOT_READ = -12345 };
#ifdef __gfx908__
static const bool has_row_share = false;
#else
static const bool has_row_share = true;
#endif
static const bool is_rdna = HONE_WAVE == 32;

/* Lanes run in turn, again and again, until what they offer at each step no longer changes. */
static int offers[MOST_STEPS][HONE_WAVE], own_lane, step;
static bool has_changed, compiler_proves, has_bpermute;

static void require(bool holds, const char *what, int number) {
    if (!holds) {
        printf("%s: %d (0x%x), in lane %d\n", what, number, (unsigned)number, own_lane);
        exit(1);
    }
}

static const int *exchange(int word) {
    require(step < MOST_STEPS, "too many steps", step);
    has_changed |= offers[step][own_lane] != word;
    offers[step][own_lane] = word;
    return offers[step++];
}

/* No compiler can prove more than that all lanes agree. */
static bool model_constant(unsigned number) {
    const int *const all = exchange((int)number);
    bool is_same = compiler_proves;
    for (int lane = 0; lane < HONE_WAVE; lane++)
        is_same &= all[lane] == all[0];
    return is_same;
}

static int dpp_source(int control) {
    const int in_row = own_lane % 16, row = own_lane - in_row, amount = control % 16;
    if (control <= 0xff)
        return own_lane / 4 * 4 + (control >> own_lane % 4 * 2) % 4;
    if (control >= 0x121 && control <= 0x12f)
        return row + (in_row + 16 - amount) % 16;
    if (control == 0x140)
        return row + 15 - in_row;
    if (control == 0x141)
        return own_lane / 8 * 8 + 7 - own_lane % 8;
    if (control >= 0x150 && control <= 0x15f && has_row_share)
        return row + amount;
    require(control >= 0x160 && control <= 0x16f && is_rdna, "no such DPP control", control);
    return row + (in_row ^ amount);
}

static int model_dpp(int word, int control, int row_mask, int bank_mask, bool) {
    const bool is_written = (row_mask >> own_lane / 16) & (bank_mask >> own_lane % 16 / 4) & 1;
    const int read = exchange(word)[dpp_source(control)];
    return is_written ? read : NOT_READ;
}

static int model_dpp8(int word, int selectors) {
    require(is_rdna, "no DPP8", selectors);
    return exchange(word)[own_lane / 8 * 8 + (selectors >> own_lane % 8 * 3) % 8];
}

static int model_permlanex16(int, int word, unsigned low, unsigned high, bool, bool) {
    require(is_rdna, "no v_permlanex16", 0);
    const unsigned selector = ((own_lane % 16 < 8 ? low : high) >> own_lane % 8 * 4) % 16;
    return exchange(word)[(own_lane < 16 ? 16 : 0) + selector];
}

static int model_swizzle(int word, int offset) {
    require(offset >= 0 && offset < 0x8000, "a swizzle that is no bit mask", offset);
    const int and_mask = offset % 32, or_mask = offset / 32 % 32, xor_mask = offset / 1024;
    return exchange(word)[own_lane / 32 * 32 + (((own_lane % 32 & and_mask) | or_mask) ^ xor_mask)];
}

static int model_bpermute(int address, int word) {
    const int read = exchange(word)[(unsigned)address / 4 % HONE_WAVE];
    return has_bpermute ? read : NOT_READ;
}

/* Its source is a scalar register, which the first lane fills. */
static int model_readlane(int word, int source) {
    const int lane = exchange(source)[0];
    require(lane >= 0 && lane < HONE_WAVE, "no such lane", lane);
    return exchange(word)[lane];
}

#define __builtin_constant_p model_constant
#define __builtin_amdgcn_mov_dpp model_dpp
#define __builtin_amdgcn_mov_dpp8 model_dpp8
#define __builtin_amdgcn_permlanex16 model_permlanex16
#define __builtin_amdgcn_ds_swizzle model_swizzle
#define __builtin_amdgcn_ds_bpermute model_bpermute
#define __builtin_amdgcn_readlane model_readlane
#define HONE_FUNCTION static inline
#define HONE_UNROLL
#define hone_thread() (own_lane + 3 * HONE_WAVE)
typedef double real;

#include "../../templates/prelude/amd/lanes.h"
#include "../../templates/prelude/amd/wave_max.h"

static int checked;

template <typename Kernel, typename Expected>
static void check(const char *name, Kernel kernel, Expected expected) {
    long long results[HONE_WAVE];
    do {
        has_changed = false;
        for (own_lane = 0; own_lane < HONE_WAVE; own_lane++) {
            step = 0;
            results[own_lane] = kernel(own_lane);
        }
    } while (has_changed);
    for (own_lane = 0; own_lane < HONE_WAVE; own_lane++)
        require(results[own_lane] == expected(own_lane), name, (int)results[own_lane]);
    checked++;
}

static long long held_by(int lane) {
    return (lane + 100LL) << 32 | (lane + 200);
}

/* Where a pattern has an instruction of its own, ds_bpermute is out of order. */
template <typename Source> static void check_read(const char *name, bool has_instruction, Source source) {
    const auto expected = [&](int lane) { return held_by(source(lane) & (HONE_WAVE - 1)); };
    for (int proves = 0; proves < 2; proves++) {
        compiler_proves = proves;
        has_bpermute = !(proves && has_instruction);
        check(
            name, [&](int lane) { return hone_wave_read_index(held_by(lane), source(lane)); }, expected);
        check(
            name, [&](int lane) { return hone_wave_read_int((int)held_by(lane), source(lane)); },
            [&](int lane) { return (int)expected(lane); });
    }
}

static void check_reads(void) {
    for (int constant = -HONE_WAVE; constant < 2 * HONE_WAVE; constant++) {
        const bool is_listed = constant == 7 || constant == 15 || (constant > 0 && 16 % constant == 0);
        check_read("a constant lane", true, [=](int) { return constant; });
        check_read("a partner", is_listed, [=](int lane) { return lane ^ constant; });
        check_read("a shift", false, [=](int lane) { return lane + constant; });
        check_read("a scattering", false, [=](int lane) { return lane * lane * constant + lane / 3; });
        for (int team = 2; team < HONE_WAVE; team *= 2)
            check_read("a team's member", team <= 16 && constant >= 0 && constant < team,
                       [=](int lane) { return lane / team * team + constant; });
    }
}

static void check_maximum(void) {
    compiler_proves = true;
    has_bpermute = false;
    for (int holder = 0; holder < HONE_WAVE; holder++)
        for (int largest = -7; largest <= 7; largest += 14)
            check(
                "the maximum", [=](int lane) { return hone_wave_max(lane == holder ? largest : -8 - lane); },
                [=](int) { return largest; });
}

int main(void) {
    check_reads();
    check_maximum();
    printf("%d waves agree\n", checked);
    return 0;
}
