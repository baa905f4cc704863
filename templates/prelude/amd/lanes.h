/* Reading another lane. ds_bpermute serves any read, but goes through the unit of shared memory. Where the
 * optimiser can prove that the source lane follows a pattern, an instruction for that pattern serves instead.
 * A template claims nothing, so it cannot claim wrongly. */

/* The gate has every lane of a wave take part. But a block may lack some, and ds_bpermute gives 0 for those,
 * where v_readlane and DPP would give what a register happens to hold. */
#ifndef HONE_HAS_PARTIAL_WAVES
#define HONE_HAS_LANE_PATTERNS
#endif

/* row_share on RDNA, whose waves have 32 lanes, and row_newbcast from CDNA 2 on. They have one encoding. */
#if HONE_WAVE == 32 || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#define HONE_HAS_ROW_BROADCAST 1
#else
#define HONE_HAS_ROW_BROADCAST 0
#endif

/* DPP's controls. A row is 16 lanes. */
enum {
    HONE_ROW_ROTATE = 0x120,
    HONE_ROW_MIRROR = 0x140,
    HONE_ROW_HALF_MIRROR = 0x141,
    HONE_ROW_BROADCAST = 0x150,
    HONE_ROW_XOR = 0x160
};

/* With bound_ctrl, clang would fold the move into the instruction that uses it. It does so wrongly for some,
 * such as v_subrev, in which the hardware permutes the other operand. */
template <int control> HONE_FUNCTION int hone_dpp(int word) {
    return __builtin_amdgcn_mov_dpp(word, control, 0xf, 0xf, false);
}

/* The source of each of the first lanes, in a field of `bits` bits. */
constexpr int hone_list_sources(int bits, int kept, int flipped) {
    int list = 0;
    for (int lane = 0; lane < 1 << bits; lane++)
        list |= ((lane & kept) ^ flipped) << lane * bits;
    return list;
}

/* Each lane gets the word of lane `(lane & ~cleared) ^ flipped`. Both are below 32. */
template <int cleared, int flipped> HONE_FUNCTION int hone_permute(int word) {
    constexpr int changed = cleared | flipped;
    constexpr bool is_rdna = HONE_WAVE == 32;
    if constexpr (changed < 4) {
        return hone_dpp<hone_list_sources(2, ~cleared, flipped)>(word);
    } else if constexpr (cleared == 15 && flipped < 16 && HONE_HAS_ROW_BROADCAST) {
        return hone_dpp<HONE_ROW_BROADCAST + flipped>(word);
    } else if constexpr (cleared == 0 && flipped < 16 && is_rdna) {
        return hone_dpp<HONE_ROW_XOR + flipped>(word);
    } else if constexpr (cleared == 0 && flipped == 7) {
        return hone_dpp<HONE_ROW_HALF_MIRROR>(word);
    } else if constexpr (cleared == 0 && flipped == 8) {
        return hone_dpp<HONE_ROW_ROTATE + 8>(word);
    } else if constexpr (cleared == 0 && flipped == 15) {
        return hone_dpp<HONE_ROW_MIRROR>(word);
#if HONE_WAVE == 32
    } else if constexpr (changed < 8) {
        constexpr int sources = hone_list_sources(3, ~cleared, flipped);
        return __builtin_amdgcn_mov_dpp8(word, sources);
    } else if constexpr (cleared == 0 && flipped == 16) {
        return __builtin_amdgcn_permlanex16(word, word, 0x76543210, 0xfedcba98, false, true);
#endif
    } else {
        constexpr int and_mask = 31 & ~cleared, or_mask = flipped & cleared, xor_mask = flipped & ~cleared;
        return __builtin_amdgcn_ds_swizzle(word, and_mask | or_mask << 5 | xor_mask << 10);
    }
}

/* A control is a part of its instruction, so a read is a choice among them all, of which the optimiser leaves
 * one. The choices are selections: it would take minutes over as many branches. */
HONE_FUNCTION int hone_choose(bool is_first, int first, int second) {
    return is_first ? first : second;
}

template <int lanes, int member = 0>
HONE_FUNCTION int hone_member_or(int otherwise, int word, unsigned proofs, unsigned source) {
    if constexpr (member + 1 < lanes)
        otherwise = hone_member_or<lanes, member + 1>(otherwise, word, proofs, source);
    const bool is_chosen = (proofs == lanes) & (source % lanes == member);
    return hone_choose(is_chosen, hone_permute<lanes - 1, member>(word), otherwise);
}

enum { HONE_PROVEN_PARTNER = 1, HONE_PROVEN_UNIFORM = 64 };

template <int... masks>
HONE_FUNCTION int hone_partner_or(int otherwise, int word, unsigned proofs, unsigned mask) {
    const bool is_proven = proofs == HONE_PROVEN_PARTNER;
    ((otherwise = hone_choose(is_proven & (mask == masks), hone_permute<0, masks>(word), otherwise)), ...);
    return otherwise;
}

/* Gives `lanes` if each aligned team of so many is proven to read one constant member of its own, or 0. */
HONE_FUNCTION unsigned hone_proven_team(unsigned lanes, unsigned own, unsigned source) {
    const unsigned member = source % lanes, team_bits = HONE_WAVE - lanes;
    const unsigned distance = (source & team_bits) - (own & team_bits);
    const bool is_proven = __builtin_constant_p(member) & __builtin_constant_p(distance) & (distance == 0);
    return lanes < HONE_WAVE && is_proven ? lanes : 0;
}

/* A bit for each pattern. A proof that fails does so only late in the optimiser, but in this form one that
 * succeeds rules out the other patterns at once. That is all that a team of 32 gains from its proof. */
HONE_FUNCTION unsigned hone_proofs(unsigned own, unsigned source) {
    const unsigned mask = source ^ own;
    return __builtin_constant_p(source) * HONE_PROVEN_UNIFORM |
           __builtin_constant_p(mask) * HONE_PROVEN_PARTNER | hone_proven_team(2, own, source) |
           hone_proven_team(4, own, source) | hone_proven_team(8, own, source) |
           hone_proven_team(16, own, source) | hone_proven_team(32, own, source);
}

HONE_FUNCTION int hone_read_word(int word, int source) {
    int read = __builtin_amdgcn_ds_bpermute(source * 4, word);
#ifdef HONE_HAS_LANE_PATTERNS
    const unsigned own = hone_thread() % HONE_WAVE, proofs = hone_proofs(own, source);
    read = hone_choose(proofs == HONE_PROVEN_UNIFORM,
                       __builtin_amdgcn_readlane(word, source & (HONE_WAVE - 1)), read);
    read = hone_partner_or<1, 2, 4, 7, 8, 15, 16>(read, word, proofs, source ^ own);
    read = hone_member_or<2>(read, word, proofs, source);
    read = hone_member_or<4>(read, word, proofs, source);
    read = hone_member_or<8>(read, word, proofs, source);
    read = hone_member_or<16>(read, word, proofs, source);
#endif
    return read;
}

template <typename T> HONE_FUNCTION T hone_wave_read_number(T value, int source) {
    int words[2];
    __builtin_memcpy(words, &value, sizeof value);
    words[0] = hone_read_word(words[0], source);
    if constexpr (sizeof value > sizeof(int))
        words[1] = hone_read_word(words[1], source);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

#define hone_wave_read_real(value, lane) hone_wave_read_number<real>(value, lane)
#define hone_wave_read_index(value, lane) hone_wave_read_number<long long>(value, lane)
#define hone_wave_read_int(value, lane) hone_wave_read_number<int>(value, lane)
