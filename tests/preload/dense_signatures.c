#include "dense_signatures.h"

#include <stdio.h>
#include <string.h>

/* In these lists only the strided form has a parameter with a /, and only a batch one with a +. One with a *
 * is an array of pointers in the form that is neither plain nor strided. */
#define A "*A lda /stride_A "
#define B "*B ldb /stride_B "
#define C "*C ldc /stride_C "
#define PIVOTS "ipiv +stride_ipiv "
#define TAUS "tau +stride_tau "
#define PRODUCT "trans_a trans_b m n k alpha "
#define MIXED PRODUCT "*A type lda /stride_A *B type ldb /stride_B beta *C type ldc /stride_C "
#define ROOM "work bytes host_work bytes info "
#define WORK "work elements info "

/* A part of a name comes before any that is part of it. */
static const struct routine {
    const char *part, *routine, *own;
} routines[] = {
    {"emm", "gemm", PRODUCT A B "beta " C},
    {"trsm", "trsm", "side uplo trans diag m n alpha " A B},
    {"getrf", "getrf", "m n " A PIVOTS "info "},
    {"getrs", "getrs", "trans n nrhs " A PIVOTS B},
    {"getri", "getri", "n " A PIVOTS "info "},
    {"matinv", "inverse", "n " A C "info "},
    {"gesvd", "gesvd", "vectors m n " A "S stride_S U ldu stride_U VH ldvh stride_VH info "},
    {"gesv", "gesv", "n nrhs " A PIVOTS B "info "},
    {"geqrf", "geqrf", "m n " A TAUS},
    {"orgqr", "orgqr", "m n k " A TAUS},
    {"ungqr", "ungqr", "m n k " A TAUS},
    {"ormqr", "ormqr", "side trans m n k " A TAUS C},
    {"unmqr", "unmqr", "side trans m n k " A TAUS C},
    {"gels", "gels", "trans m n nrhs " A B "info "},
    {"syev", "syev", "vectors uplo n " A "W stride_W info "},
    {"heev", "heev", "vectors uplo n " A "W stride_W info "},
};

/* Where the vendor's parameters are not hone's. The name has both parts. F is the input of an inverse that is
 * made out of place. */
static const struct exception {
    const char *start, *part, *theirs;
} exceptions[] = {
    {"rocblas", "_ex", MIXED "*C type ldc /stride_C +batch compute algo zero zero"},
    {"rocsolver", "outofplace", "n *F ldf /stride_F " PIVOTS A "info +batch"},
    {"rocsolver", "ptr_batched", "m n *A lda *tau batch"},
    {"rocsolver", "ev", "evect uplo n " A "W +stride_W work +stride_work info +batch"},
    {"rocsolver", "gesvd",
     "svect svect m n " A
     "S +stride_S U ldu +stride_U VH ldvh +stride_VH work +stride_work workmode info +batch"},
    {"cublas", "Ex", MIXED "+batch compute algo"},
    {"cublas", "getrf", "n *A lda ipiv info batch"},
    {"cublas", "getrs", "trans n nrhs *A lda ipiv *B ldb host_info batch"},
    {"cublas", "getri", "n *F ldf ipiv *A lda info batch"},
    {"cublas", "geqrf", "m n *A lda *tau host_info batch"},
    {"cublas", "gels", "trans m n nrhs *A lda *B ldb host_info info batch"},
    {"DnX", "getrf_bufferSize", "_ _ _ _ _ _ _ bytes_out bytes_out"},
    {"DnX", "geqrf_bufferSize", "_ _ _ _ _ _ _ _ _ bytes_out bytes_out"},
    {"DnX", "gesvd_bufferSize", "_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ bytes_out bytes_out"},
    {"DnX", "bufferSize", "_ _ _ _ _ _ _ _ _ _ bytes_out bytes_out"},
    {"DnX", "getrf", "options m n type A lda ipiv type " ROOM},
    {"DnX", "getrs", "options trans n nrhs type A lda ipiv type B ldb info"},
    {"DnX", "geqrf", "options m n type A lda type tau type " ROOM},
    {"DnX", "syev", "options jobz uplo n type A lda real_type W type " ROOM "+batch"},
    {"DnX", "gesvd", "options job job m n type A lda real_type S type U ldu type VH ldvh type " ROOM},
    {"Dn", "rf_bufferSize", "_ _ _ _ elements_out"},
    {"Dn", "mqr_bufferSize", "_ _ _ _ _ _ _ _ _ _ elements_out"},
    {"Dn", "gesvd_bufferSize", "_ _ elements_out"},
    {"Dn", "gesvdjBatched_bufferSize", "_ _ _ _ _ _ _ _ _ _ elements_out"},
    {"Dn", "bufferSize", "_ _ _ _ _ _ elements_out"},
    {"Dn", "getrf", "m n A lda work ipiv info"},
    {"Dn", "getrs", "trans n nrhs A lda ipiv B ldb info"},
    {"Dn", "geqrf", "m n A lda tau " WORK},
    {"Dn", "gqr", "m n k A lda tau " WORK},
    {"Dn", "mqr", "side trans m n k A lda tau C ldc " WORK},
    {"Dn", "evj", "jobz uplo n A lda W " WORK "params batch"},
    {"Dn", "evd", "jobz uplo n A lda W " WORK},
    {"Dn", "gesvdj", "jobz m n A lda S U ldu V ldv " WORK "params batch"},
    {"Dn", "gesvd", "job job m n A lda S U ldu VH ldvh work elements options info"},
};

static bool is_among(const char *name, const char *names) {
    char spaced[WORD_BYTES + 2];
    snprintf(spaced, sizeof spaced, " %s ", name);
    return strstr(names, spaced);
}

static bool has_32_bits(const char *name, bool is_wide) {
    return is_among(
               name,
               " trans trans_a trans_b side uplo diag evect svect jobz job workmode type real_type compute "
               "algo zero elements ") ||
           (!is_wide && (strncmp(name, "ld", 2) == 0 || is_among(name, " m n k nrhs batch ")));
}

static void add_parameters(struct parameter_list *list, const char *text, bool is_strided, bool is_batch,
                           bool is_wide) {
    char word[WORD_BYTES];
    for (int length; sscanf(text, "%15s%n", word, &length) == 1; text += length) {
        if ((*word == '/' && !is_strided) || (*word == '+' && !is_batch))
            continue;
        struct parameter *added = &list->at[list->count++];
        snprintf(added->name, sizeof added->name, "%s", word + (strchr("/+*", *word) != NULL));
        added->is_pointer_array = *word == '*' && is_batch && !is_strided;
        added->is_int = has_32_bits(added->name, is_wide);
    }
}

struct dense_signature dense_signature_of(const char *name) {
    const struct routine *routine = routines;
    while (!strstr(name, routine->part))
        routine++;
    const char *theirs = NULL;
    for (size_t i = 0; !theirs && i < sizeof exceptions / sizeof *exceptions; i++)
        theirs = strstr(name, exceptions[i].start) && strstr(name, exceptions[i].part) ? exceptions[i].theirs
                                                                                       : NULL;
    struct dense_signature signature = {name, routine->routine, .is_cuda = *name == 'c',
                                        .is_wide = strstr(name, "_64") || strstr(name, "_info32") ||
                                                   strstr(name, "DnX"),
                                        .is_batch = strstr(name, "atched")};
    const bool is_strided = strstr(name, "trided");
    add_parameters(&signature.theirs, theirs ? theirs : routine->own, is_strided, signature.is_batch,
                   signature.is_wide);
    add_parameters(&signature.theirs, theirs ? "" : "+batch", is_strided, signature.is_batch,
                   signature.is_wide);
    add_parameters(&signature.own, routine->own, true, true, true);
    add_parameters(&signature.own, "batch", true, true, true);
    return signature;
}

int parameter_position(const struct parameter_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->at[i].name, name) == 0)
            return i;
    return -1;
}
