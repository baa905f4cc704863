#include "accounts.h"

#include "intercept.h"

#include <pthread.h>

static struct books books;

static void open_books(void) {
    size_t count = 0;
    while (preloaded_vendor->functions[count].name)
        count++;
    books = books_open(preloaded_vendor->name, count);
}

static const struct books *opened_books(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_books);
    return &books;
}

void account_call(const struct vendor_function *function, const struct trace_shape *shape,
                  enum outcome outcome) {
    books_count(opened_books(), (size_t)(function - preloaded_vendor->functions), shape, outcome);
}

void account_work(const struct trace_shape *shape) {
    books_trace(opened_books(), shape);
}

void account_trouble(const char *text) {
    books_note_trouble(opened_books(), text);
}
