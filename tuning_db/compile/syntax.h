/* As much of C++'s grammar as it takes to tell declarations apart. */
#ifndef HONE_SYNTAX_H
#define HONE_SYNTAX_H

#include "tokens.h"

/* Parentheses after these are no function's parameters. */
#define SPECIFIERS                                                                                           \
    "__attribute__ __attribute alignas decltype __decltype typeof __typeof__ __declspec explicit"

/* A stretch of tokens. No function looks before the first or at the end. */
struct span {
    struct token *first, *end;
};

/* Whether a token lies in the span and is among the words. */
bool span_has(struct span span, const struct token *token, const char *words);

/* NULL if none is among them. */
struct token *span_find(struct span span, const char *words);

/* The span's last token, if the bracket is never closed. */
struct token *span_closing(struct span span, struct token *opening);

/* NULL if a `<` in it was a comparison. */
struct token *span_closing_angle(struct span span, struct token *opening);

void tokens_erase(struct token *first, const struct token *last);

struct declaration {
    /* A function has its body, a class may be an enumeration, and a namespace may be an `extern "C"` block.
     */
    enum { DECLARES_FUNCTION, DECLARES_CLASS, DECLARES_NAMESPACE, DECLARES_OTHER } kind;
    struct span whole;
    struct span inner; /* between its braces; for any other, empty and at its start */
};

/* The first in a scope that is not empty. */
struct declaration declaration_at(struct span scope);

#endif
