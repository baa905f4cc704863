#include "tokens.h"

#include <ctype.h>
#include <string.h>

struct nesting {
    int depth;
    int system_depth; /* at which the outermost system header was entered; 0 outside all */
};

bool token_is(const struct token *token, const char *text) {
    return strncmp(token->text, text, token->length) == 0 && text[token->length] == '\0';
}

bool token_is_among(const struct token *token, const char *words) {
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] == ' '))
        if (length == token->length && memcmp(words, token->text, length) == 0)
            return true;
    return false;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$' || character & 0x80;
}

static const char *past_quoted(const char *at) {
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *past_raw_string(const char *quote) {
    const char *delimiter = quote + 1;
    const size_t length = strcspn(delimiter, "(");
    for (const char *at = delimiter + length; (at = strchr(at, ')')); at++)
        if (strncmp(at + 1, delimiter, length) == 0 && at[1 + length] == '"')
            return at + length + 2;
    return quote + strlen(quote);
}

static const char *past_number(const char *at) {
    while (is_in_word(*at) || *at == '.' || (*at == '\'' && is_in_word(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

/* Only the operators that could be taken for a bracket, a colon or an assignment need be whole. */
static struct token token_at(const char *at) {
    struct token token = {.text = at, .length = 2};
    if (*at == '"' || *at == '\'') {
        token.length = (size_t)(past_quoted(at) - at);
    } else if (isdigit((unsigned char)*at)) {
        token.length = (size_t)(past_number(at) - at);
    } else if (is_in_word(*at)) {
        for (token.length = 1; is_in_word(at[token.length]);)
            token.length++;
        token.is_word = at[token.length] != '"' || !token_is_among(&token, "R LR uR UR u8R");
        token.length = token.is_word ? token.length : (size_t)(past_raw_string(at + token.length) - at);
    } else if (!token_is_among(&token, ":: -> << <= >= == !=")) {
        token.length = 1;
    }
    return token;
}

/* After a line marker's file come flags: 1 enters it, 2 returns to it, and 3 says that it is a system header.
 */
static void follow_marker(struct nesting *nesting, const char *line) {
    const char *flags = line + strcspn(line, "\"\n");
    if (line[1] != ' ' || !isdigit((unsigned char)line[2]) || *flags != '"')
        return;
    flags = past_quoted(flags);
    if (strncmp(flags, " 1", 2) == 0) {
        nesting->depth++;
        if (nesting->system_depth == 0 && strncmp(flags, " 1 3", 4) == 0)
            nesting->system_depth = nesting->depth;
    } else if (strncmp(flags, " 2", 2) == 0 && nesting->depth-- == nesting->system_depth) {
        nesting->system_depth = 0;
    }
}

/* One of these may name a constant, and must go if its loop does. */
static bool is_loop_pragma(const char *line) {
    static const char *const starts[] = {"#pragma unroll", "#pragma nounroll", "#pragma clang loop",
                                         "#pragma GCC unroll", "#pragma GCC ivdep"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(line, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

size_t tokens_scan(const char *text, struct token *tokens) {
    struct nesting nesting = {0};
    size_t count = 0;
    for (const char *at = text; *(at += strspn(at, " \t\r\n\f\v"));) {
        if (*at == '#')
            follow_marker(&nesting, at);
        if ((*at == '#' && !is_loop_pragma(at)) || nesting.system_depth > 0) {
            at += strcspn(at, "\n");
            continue;
        }
        const struct token token = token_at(at);
        if (tokens)
            tokens[count] = token;
        count++;
        at += token.length;
    }
    return count;
}

void tokens_write(const char *text, const struct token *tokens, size_t count, text_writer *write,
                  void *context) {
    for (const struct token *token = tokens; token < tokens + count; token++) {
        write(context, text, (size_t)(token->text - text));
        if (token->before)
            write(context, token->before, strlen(token->before));
        if (token->replacement)
            write(context, token->replacement, strlen(token->replacement));
        else
            write(context, token->text, token->length);
        /* A raw string may have had several. */
        for (size_t i = 0; token->replacement && i < token->length; i++)
            write(context, "\n", token->text[i] == '\n');
        if (token->after)
            write(context, token->after, strlen(token->after));
        text = token->text + token->length;
    }
    write(context, text, strlen(text));
}
