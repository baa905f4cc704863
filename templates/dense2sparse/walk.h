/* What dense2sparse's stages share. Waves work alone, each on every `step`th of `count` tasks. */
enum { MOST_IN_FLIGHT = 8 };

typedef struct {
    i64 first, step, count;
    int lane;
    int marked_at_once, in_flight; /* loads that a lane issues together; constants once all is inlined */
} wave_tasks;

typedef struct {
    const value *elements;
    i64 m, n, row_step, column_step;
} dense_matrix;

/* What the wave's other lanes need to know of a lane's word of marks. */
typedef struct __attribute__((aligned(16))) {
    const value *elements;
    i64 detail;
} word_source;
