/* One DPP move serves each step within a row of 16 lanes. The rows meet in scalar registers, so the compiler
 * knows that all lanes have one result. It is spared the search for these patterns, which is slow. */
#ifdef HONE_HAS_LANE_PATTERNS
#define hone_read_partner(number, mask) hone_permute<0, mask>(number)
#define hone_read_lane(number, lane) __builtin_amdgcn_readlane(number, lane)
#else
#define hone_read_partner(number, mask) hone_wave_read_int(number, hone_thread() % HONE_WAVE ^ (mask))
#define hone_read_lane(number, lane) hone_wave_read_int(number, lane)
#endif

HONE_FUNCTION int hone_larger(int first, int second) {
    return first > second ? first : second;
}

HONE_FUNCTION int hone_wave_max(int number) {
    number = hone_larger(number, hone_read_partner(number, 1));
    number = hone_larger(number, hone_read_partner(number, 2));
    number = hone_larger(number, hone_read_partner(number, 7));
    number = hone_larger(number, hone_read_partner(number, 15));
    int largest = hone_read_lane(number, 0);
    HONE_UNROLL
    for (int first = 16; first < HONE_WAVE; first += 16)
        largest = hone_larger(largest, hone_read_lane(number, first));
    return largest;
}
