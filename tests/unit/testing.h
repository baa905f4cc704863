/* cmocka, with the headers that it needs first and the assertions that it lacks. */
#ifndef HONE_TESTING_H
#define HONE_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("expected \"%s\" in \"%s\"", part, text);                                               \
    } while (0)

/* cmocka counts a skipped test as no failure. A program that has skipped any ends with this, which CTest
 * reports. */
enum { EXIT_SKIPPED = 77 };

static inline bool *has_skipped(void) {
    static bool flag;
    return &flag;
}

#define skip_because(...)                                                                                    \
    do {                                                                                                     \
        *has_skipped() = true;                                                                               \
        print_message(__VA_ARGS__);                                                                          \
        skip();                                                                                              \
    } while (0)

static inline int exit_code_after(int failures) {
    return failures > 0 ? 1 : *has_skipped() ? EXIT_SKIPPED : 0;
}

#endif
