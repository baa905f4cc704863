/* Makes one call of potrf from the command line. The addresses are only numbers, so this is for the HIP
 * double. On failure it prints the status and the message, and exits with 1. */
#include <hone.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTION = 1, UPPER, N, A, LDA, STRIDE, INFO, BATCH, STREAM, WORDS };

union word {
    int64_t number;
    void *address;
};

static hone_status call(hone_handle handle, const char *function, const union word *words) {
    const hone_fill uplo = words[UPPER].number ? HONE_UPPER : HONE_LOWER;
    hone_set_stream(handle, words[STREAM].address);
    if (strcmp(function, "zpotrf_batched") == 0)
        return hone_zpotrf_batched(handle, uplo, words[N].number, words[A].address, words[LDA].number,
                                   words[INFO].address, words[BATCH].number);
    return hone_spotrf_strided_batched(handle, uplo, words[N].number, words[A].address, words[LDA].number,
                                       words[STRIDE].number, words[INFO].address, words[BATCH].number);
}

int main(int argc, char **argv) {
    if (argc != WORDS) {
        puts(
            "usage: call_potrf spotrf_strided_batched|zpotrf_batched UPPER N A LDA STRIDE INFO BATCH STREAM");
        return 2;
    }
    union word words[WORDS];
    for (int i = UPPER; i < WORDS; i++)
        words[i].number = strtoll(argv[i], NULL, 10);
    hone_handle handle;
    hone_status status = hone_create(&handle);
    if (status == HONE_SUCCESS)
        status = call(handle, argv[FUNCTION], words);
    if (status != HONE_SUCCESS)
        printf("%s: %s\n", hone_status_name(status), hone_last_error(handle));
    if (handle)
        hone_destroy(handle);
    return status != HONE_SUCCESS;
}
