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

#endif
