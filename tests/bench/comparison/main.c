/* Measures the points of a file that measure.lua writes, and prints a line for the machine and one for each.
 */
#include "../bench.h"
#include "gpu.h"
#include "peer.h"
#include "race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const routines[ROUTINES] = {
    "launch", "copy", "product", "potrf", "potrs", "sytrf", "sytrs",        "getrf",
    "getrs",  "gesv", "inverse", "geqrf", "orgqr", "syev",  "gesvd",        "gemm",
    "trsm",   "asum", "nrm2",    "dot",   "iamax", "rot",   "dense2sparse", "sparse2dense"};
static const char *const types[TYPES] = {"s", "d", "c", "z", "h"};
static const char *const forms[FORMS] = {"plain", "strided", "pointers"};
static const char *const formats[] = {
    [HONE_COO] = "coo", [HONE_COO_AOS] = "coo_aos", [HONE_CSR] = "csr",
    [HONE_CSC] = "csc", [HONE_ELL] = "ell",         [HONE_BLOCKED_ELL] = "blocked_ell"};

static unsigned position(const char *name, const char *const *names, size_t count) {
    for (unsigned i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    bench_fail("reading a name");
}

static bool read_point(FILE *file, struct point *point) {
    char routine[16], type[16], form[16], format[16];
    int upper, row_major, trans_a;
    if (fscanf(file, "%15s %15s %15s %15s %d %d %d %d %d %d %d %d %lf %d", routine, type, form, format,
               &point->m, &point->n, &point->k, &point->lda, &point->nrhs, &point->batch, &upper, &row_major,
               &point->density, &trans_a) != 14)
        return false;
    point->routine = position(routine, routines, ROUTINES);
    point->type = position(type, types, TYPES);
    point->form = position(form, forms, FORMS);
    point->format = position(format, formats, COUNT(formats));
    point->upper = upper;
    point->row_major = row_major;
    point->trans_a = trans_a;
    return true;
}

int main(int argc, char **argv) {
    require(argc == 4 || argc == 5, "reading DEVICE FLUSH_BYTES POINTS [OTHER_PACK]");
    const char *ordinal = strchr(argv[1], ':');
    const char *card = gpu_open(ordinal ? atoi(ordinal + 1) : 0, strtoull(argv[2], NULL, 10));
    FILE *file = fopen(argv[3], "r");
    require(file, "opening the points");
    race_open(argv[1], argv[4]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("@\tcard=%s\tpeer=%s\tversion=%s\n", card, peer_open(), hone_version());
    for (struct point point; read_point(file, &point); gpu_free_all()) {
        /* A point has the same inputs whichever others are measured. */
        srand48(1);
        (point.routine < POTRF          ? measure_limit
         : point.routine < GETRF        ? measure_solver
         : point.routine < GEQRF        ? measure_lu
         : point.routine < SYEV         ? measure_qr
         : point.routine < GEMM         ? measure_spectral
         : point.routine < ASUM         ? measure_level3
         : point.routine < DENSE2SPARSE ? measure_level1
                                        : measure_conversion)(&point);
    }
    require(feof(file), "reading a point");
    fclose(file);
    race_close();
    return 0;
}
