/* One DPP move serves each step within a row of 16 lanes. The rows meet in scalar registers, so the compiler
 * knows that all lanes have one result. */
HONE_FUNCTION int hone_wave_max(int number) {
    const int lane = hone_thread() % HONE_WAVE, partners[] = {lane ^ 1, lane ^ 2, lane ^ 7, lane ^ 15};
    HONE_UNROLL
    for (int step = 0; step < 4; step++) {
        const int other = hone_wave_read_int(number, partners[step]);
        number = other > number ? other : number;
    }
    int largest = hone_wave_read_int(number, 0);
    HONE_UNROLL
    for (int first = 16; first < HONE_WAVE; first += 16) {
        const int other = hone_wave_read_int(number, first);
        largest = other > largest ? other : largest;
    }
    return largest;
}
