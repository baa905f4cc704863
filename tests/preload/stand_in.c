/* Built once for each library, with IS_rocblas or the like, and a VERSION. */
#include "stand_in.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    int triangle, size, pointer;
} refusals[] = {
    [ROCBLAS] = {0, 0, 3}, [ROCSOLVER] = {11, 4, 3}, [HIPSOLVER] = {10, 3, 3}, [CUSOLVER] = {3, 3, 3}};

static int setting(const char *name) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static int check(const struct signature *signature, const int64_t *words, int pointer_mode) {
    const enum library library = signature->library;
    const int64_t lower = library == CUSOLVER ? 0 : 122, upper = library == CUSOLVER ? 1 : 121;
    bool bad_choice = false, bad_size = false, is_empty = false, has_null = false;
    int64_t n = 0, type = -1;
    for (int i = 0; signature->letters[i]; i++) {
        const char letter = signature->letters[i];
        const int64_t word = words[i];
        n = letter == 'n' ? word : n;
        bad_choice |=
            (letter == 'u' && word != lower && word != upper) || (letter == 'y' && type >= 0 && word != type);
        type = letter == 'y' ? word : type;
        bad_size |= (strchr("nrb", letter) && word < 0) || (letter == 'l' && word < n);
        bad_size |= library == CUSOLVER && ((strchr("ez", letter) && word < STAND_IN_WORKSPACE) ||
                                            (letter == 'r' && signature->is_indirect && word > 1));
        is_empty |= strchr("nrb", letter) && word <= 0;
        has_null |= !word && (strchr("xcRPIEZ", letter) || (letter == 'w' && library == CUSOLVER));
    }
    if (bad_choice || (bad_size && library != ROCBLAS))
        return bad_choice ? refusals[library].triangle : refusals[library].size;
    if (has_null && !is_empty)
        return refusals[library].pointer;
    return strstr(signature->name, "rotm_") && strchr(signature->letters, 'b') && pointer_mode == 0 ? 2 : 0;
}

static int answer_query(const struct signature *signature, void *const *pointers) {
    for (int i = 0; signature->letters[i]; i++) {
        if (signature->letters[i] == 'E')
            *(int *)pointers[i] = STAND_IN_WORKSPACE;
        if (signature->letters[i] == 'Z')
            *(size_t *)pointers[i] = STAND_IN_WORKSPACE;
    }
    return 0;
}

static int finish(void) {
    const clock_t end = clock() + setting("STAND_IN_MILLISECONDS") * (CLOCKS_PER_SEC / 1000);
    while (clock() < end) {
    }
    return setting("STAND_IN_STATUS");
}

static int answer_dense(const char *name, struct stand_in_handle *handle, va_list values) {
    const struct parameter_list list = dense_signature_of(name).theirs;
    int64_t words[MOST_PARAMETERS] = {0};
    if (!handle || handle->version != VERSION)
        return handle ? STAND_IN_FOREIGN_HANDLE : 1;
    for (int i = 0; i < list.count; i++) {
        void *word = va_arg(values, void *);
        words[i] = list.at[i].is_int ? (int)(intptr_t)word : (intptr_t)word;
        if (strcmp(list.at[i].name, "elements_out") == 0)
            *(int *)word = STAND_IN_WORKSPACE;
        if (strcmp(list.at[i].name, "bytes_out") == 0)
            *(size_t *)word = STAND_IN_WORKSPACE;
    }
    if (strstr(name, "bufferSize"))
        return 0;
    handle->calls++;
    handle->function = name;
    memcpy(handle->words, words, sizeof words);
    return finish();
}

/* cuBLAS has none of the functions of signatures.h. */
__attribute__((unused)) static int answer(const struct signature *signature, struct stand_in_handle *handle,
                                          void *const *pointers) {
    if (!handle || handle->version != VERSION)
        return handle ? STAND_IN_FOREIGN_HANDLE : 1;
    if (strstr(signature->name, "bufferSize"))
        return answer_query(signature, pointers);
    int64_t words[MOST_WORDS] = {0};
    for (int i = 0; signature->letters[i]; i++)
        words[i] =
            is_int(signature, signature->letters[i]) ? (int)(intptr_t)pointers[i] : (intptr_t)pointers[i];
    /* The real hipSOLVER is a layer over rocSOLVER. */
    int (*beneath)(void *handle, int uplo, int n, void *a, int lda, void *info, int batch);
    *(void **)&beneath = dlsym(RTLD_DEFAULT, "rocsolver_spotrf_batched");
    if (strcmp(signature->name, "hipsolverDnSpotrfBatched") == 0 && getenv("STAND_IN_LAYERED"))
        return beneath(handle, (int)words[0], (int)words[1], handle, (int)words[3], handle, (int)words[5]);
    handle->calls++;
    handle->function = signature->name;
    memcpy(handle->words, words, sizeof words);
    if (handle->is_size_query)
        return ROCBLAS_SIZE_UNCHANGED;
    const int status = check(signature, words, handle->pointer_mode);
    return status ? status : finish();
}

/* Integers and pointers reach a variadic function just as they reach any other. */
#define DEFINE(name)                                                                                         \
    int name(struct stand_in_handle *handle, ...) {                                                          \
        const struct signature signature = signature_of(#name);                                              \
        va_list values;                                                                                      \
        va_start(values, handle);                                                                            \
        void *pointers[MOST_WORDS] = {0};                                                                    \
        for (int i = 0; signature.letters[i]; i++)                                                           \
            pointers[i] = va_arg(values, void *);                                                            \
        va_end(values);                                                                                      \
        return answer(&signature, handle, pointers);                                                         \
    }

#define DEFINE_DENSE(name)                                                                                   \
    int name(struct stand_in_handle *handle, ...) {                                                          \
        va_list values;                                                                                      \
        va_start(values, handle);                                                                            \
        const int status = answer_dense(#name, handle, values);                                              \
        va_end(values);                                                                                      \
        return status;                                                                                       \
    }

#define DEFINE_SORTING(name)                                                                                 \
    int name(struct stand_in_handle *params, int sorts) {                                                    \
        params->calls++;                                                                                     \
        return sorts < 0;                                                                                    \
    }

#define DEFINE_POINTER_MODE(get, set)                                                                        \
    int get(const struct stand_in_handle *handle, int *mode) {                                               \
        *mode = handle->pointer_mode;                                                                        \
        return 0;                                                                                            \
    }                                                                                                        \
    int set(struct stand_in_handle *handle, int mode) {                                                      \
        handle->pointer_mode = mode;                                                                         \
        return 0;                                                                                            \
    }

#define DEFINE_HANDLE(create, get_stream)                                                                    \
    int create(struct stand_in_handle **handle) {                                                            \
        *handle = calloc(1, sizeof **handle);                                                                \
        if (*handle)                                                                                         \
            (*handle)->version = VERSION;                                                                    \
        return *handle ? 0 : 2;                                                                              \
    }                                                                                                        \
    int get_stream(const struct stand_in_handle *handle, void **stream) {                                    \
        *stream = handle->stream;                                                                            \
        return handle->version == VERSION ? 0 : STAND_IN_FOREIGN_HANDLE;                                     \
    }

#if defined(IS_rocblas)
DEFINE_HANDLE(rocblas_create_handle, rocblas_get_stream)
ROCBLAS_FUNCTIONS(DEFINE)
ROCBLAS_DENSE(DEFINE_DENSE)
DEFINE_POINTER_MODE(rocblas_get_pointer_mode, rocblas_set_pointer_mode)

bool rocblas_is_device_memory_size_query(const struct stand_in_handle *handle) {
    return handle->is_size_query;
}
#elif defined(IS_rocsolver)
ROCSOLVER_FUNCTIONS(DEFINE)
ROCSOLVER_DENSE(DEFINE_DENSE)
#elif defined(IS_hipsolver)
DEFINE_HANDLE(hipsolverDnCreate, hipsolverDnGetStream)
HIPSOLVER_FUNCTIONS(DEFINE)
HIPSOLVER_QUERIES(DEFINE)
HIPSOLVER_DENSE(DEFINE_DENSE)
DEFINE_SORTING(hipsolverDnXsyevjSetSortEig)
DEFINE_SORTING(hipsolverDnXgesvdjSetSortEig)
#elif defined(IS_cublas)
DEFINE_HANDLE(cublasCreate_v2, cublasGetStream_v2)
DEFINE_POINTER_MODE(cublasGetPointerMode_v2, cublasSetPointerMode_v2)
CUBLAS_DENSE(DEFINE_DENSE)

int cublasGetMathMode(const struct stand_in_handle *handle, int *mode) {
    *mode = handle->math_mode;
    return 0;
}
#else
DEFINE_HANDLE(cusolverDnCreate, cusolverDnGetStream)
CUSOLVER_FUNCTIONS(DEFINE)
CUSOLVER_QUERIES(DEFINE)
CUSOLVER_DENSE(WITH_QUERY, DEFINE_DENSE)
DEFINE_SORTING(cusolverDnXsyevjSetSortEig)
DEFINE_SORTING(cusolverDnXgesvdjSetSortEig)

int cublasStrsm_v2(void *handle, int side, int uplo, int trans, int diag, int m, int n, const float *alpha,
                   const float *a, int lda, float *b, int ldb);

int cusolverDnHalve(struct stand_in_handle *handle, float *x) {
    return cublasStrsm_v2(handle, 0, 0, 0, 0, 1, 1, &(float){1}, &(float){2}, 1, x, 1);
}
#endif
