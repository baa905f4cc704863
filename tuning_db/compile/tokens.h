/* The tokens of preprocessed C++, and changes to them that keep every other token on its line. */
#ifndef HONE_TOKENS_H
#define HONE_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

struct token {
    const char *text;
    size_t length;
    bool is_word;            /* a name or a keyword */
    const char *replacement; /* NULL to leave it */
    const char *before, *after;
};

/* Finds those that are in no system header, and in no directive but a loop's pragma. With `tokens` NULL, it
 * only counts them. */
size_t tokens_scan(const char *text, struct token *tokens);

typedef void text_writer(void *context, const char *text, size_t length);

/* Writes the whole text with its changes. */
void tokens_write(const char *text, const struct token *tokens, size_t count, text_writer *write,
                  void *context);

bool token_is(const struct token *token, const char *text);

/* The words are separated by spaces. */
bool token_is_among(const struct token *token, const char *words);

#endif
