#include "kernel_names.h"

#include <stdio.h>

enum { LONGEST_NAME = 1024, DEEPEST_SCOPE = 64 };

struct scopes {
    char name[LONGEST_NAME]; /* as in "outer::inner::" */
    size_t lengths[DEEPEST_SCOPE + 1], depth;
};

static size_t append(char *name, size_t length, const char *text, size_t more) {
    const size_t end =
        length + (size_t)snprintf(name + length, LONGEST_NAME - length, "%.*s", (int)more, text);
    return end < LONGEST_NAME ? end : LONGEST_NAME - 1;
}

static size_t length_of(const struct scopes *scopes) {
    return scopes->lengths[scopes->depth < DEEPEST_SCOPE ? scopes->depth : DEEPEST_SCOPE];
}

/* Appends the qualified name that ends before `end`. */
static size_t append_name(struct scopes *scopes, const struct token *head, const struct token *end) {
    const struct token *token = end - 1;
    while (token - 2 >= head && token_is(token - 1, "::") && token[-2].is_word)
        token -= 2;
    size_t length = length_of(scopes);
    for (; token < end; token++)
        length = append(scopes->name, length, token->text, token->length);
    return length;
}

static bool has(const struct token *head, const struct token *end, const char *word) {
    while (head < end && !token_is(head, word))
        head++;
    return head < end;
}

static void enter_scope(struct scopes *scopes, const struct token *head, const struct token *brace) {
    size_t length = length_of(scopes);
    if (has(head, brace - 1, "namespace") && brace[-1].is_word)
        length = append(scopes->name, append_name(scopes, head, brace), "::", 2);
    if (++scopes->depth <= DEEPEST_SCOPE)
        scopes->lengths[scopes->depth] = length;
}

/* From within the attribute that marks a kernel. NULL if a template's arguments come before them. */
static const struct token *find_parameters(const struct token *marker, const struct token *end) {
    int depth = 2;
    for (const struct token *token = marker; token < end && !token_is_among(token, "; {"); token++) {
        if (depth == 0 && token_is(token, "(") && !token_is_among(token - 1, "__attribute__ __attribute"))
            return token[-1].is_word ? token : NULL;
        depth += token_is(token, "(") - token_is(token, ")");
    }
    return NULL;
}

void kernel_names_visit(const struct token *tokens, size_t count, kernel_visitor *visit, void *context) {
    struct scopes scopes = {0};
    const struct token *head = tokens, *end = tokens + count;
    for (const struct token *token = tokens; token < end; token++) {
        const struct token *parameters = token_is(token, "hone_kernel") ? find_parameters(token, end) : NULL;
        if (parameters) {
            append_name(&scopes, head, parameters);
            visit(context, scopes.name, has(head, token, "template"));
        }
        if (token_is(token, "{") && token > tokens)
            enter_scope(&scopes, head, token);
        scopes.depth -= token_is(token, "}") && scopes.depth > 0;
        head = token_is_among(token, "; { }") ? token + 1 : head;
    }
}
