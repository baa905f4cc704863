#include "numerics_modes.h"

#include "checks.h"
#include "log.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* 2, 4 and 6 mean what they do in ROCBLAS_CHECK_NUMERICS. Returns -1 for any other word. */
static int checks_called(const char *word, size_t length) {
    static const struct {
        const char *name;
        int checks;
    } known[] = {{"off", HONE_CHECK_NONE},
                 {"warn", HONE_CHECK_WARN},
                 {"fail", HONE_CHECK_FAIL},
                 {"verify", HONE_CHECK_VERIFY}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strlen(known[i].name) == length && strncasecmp(known[i].name, word, length) == 0)
            return known[i].checks;
    char *end;
    const unsigned long number = strtoul(word, &end, 10);
    return end == word + length && !(number & ~(unsigned long)NUMERICS_ALL) ? (int)number : -1;
}

hone_status numerics_read_environment(hone_handle handle) {
    static const char separators[] = ", ";
    const char *text = getenv("HONE_CHECK_NUMERICS");
    for (const char *word = text; word && *(word += strspn(word, separators));
         word += strcspn(word, separators)) {
        const int checks = checks_called(word, strcspn(word, separators));
        if (checks < 0)
            return FAIL(&handle->device.failure, HONE_INVALID_VALUE,
                        "HONE_CHECK_NUMERICS is '%.64s'; expected off, or any of warn, fail and verify with "
                        "commas between",
                        text);
        handle->numerics |= checks;
    }
    return HONE_SUCCESS;
}

hone_status hone_set_check_numerics(hone_handle handle, int checks) {
    TRY(check_handle(__func__, handle));
    if (checks & ~NUMERICS_ALL)
        return FAIL(
            &handle->device.failure, HONE_INVALID_VALUE,
            "%s: checks is %d; expected any of HONE_CHECK_WARN, HONE_CHECK_FAIL and HONE_CHECK_VERIFY",
            __func__, checks);
    handle->numerics = checks;
    handle->warning.text[0] = 0;
    return HONE_SUCCESS;
}

hone_status hone_get_check_numerics(hone_handle handle, int *checks) {
    TRY(check_handle(__func__, handle));
    TRY(check_pointer(__func__, "checks", checks, _Alignof(int), &handle->device.failure));
    *checks = handle->numerics;
    return HONE_SUCCESS;
}

const char *hone_last_warning(hone_handle handle) {
    return handle ? handle->warning.text : "";
}

void numerics_warn(hone_handle handle, const struct failure *finding) {
    handle->warning = *finding;
    log_warning(handle, finding->text);
}

hone_status numerics_object(hone_handle handle, const struct failure *finding) {
    const bool fails = handle->numerics & HONE_CHECK_FAIL;
    if (!fails || handle->numerics & HONE_CHECK_WARN)
        numerics_warn(handle, finding);
    return fails ? FAIL(&handle->device.failure, HONE_CHECK_NUMERICS_FAIL, "%s", finding->text)
                 : HONE_SUCCESS;
}
