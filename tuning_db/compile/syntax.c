#include "syntax.h"

bool span_has(struct span span, const struct token *token, const char *words) {
    return token >= span.first && token < span.end && token_is_among(token, words);
}

struct token *span_find(struct span span, const char *words) {
    while (span.first < span.end && !token_is_among(span.first, words))
        span.first++;
    return span.first < span.end ? span.first : NULL;
}

struct token *span_closing(struct span span, struct token *opening) {
    struct token *token = opening;
    for (int depth = 0; token + 1 < span.end; token++) {
        depth += token_is_among(token, "( [ {") - token_is_among(token, ") ] }");
        if (depth <= 0)
            break;
    }
    return token;
}

struct token *span_closing_angle(struct span span, struct token *opening) {
    int depth = 0;
    for (struct token *token = opening; token < span.end && !token_is_among(token, "; { }"); token++) {
        token = token_is_among(token, "( [") ? span_closing(span, token) : token;
        depth += token_is(token, "<") - token_is(token, ">");
        if (depth == 0)
            return token;
    }
    return NULL;
}

void tokens_erase(struct token *first, const struct token *last) {
    for (; first <= last; first++)
        *first = (struct token){first->text, first->length, first->is_word, .replacement = ""};
}

/* What has been seen of a declaration, outside all brackets. */
struct head {
    bool has_parameters, has_value, has_member_initialisers;
    bool is_uncertain; /* an `=` may belong to a template's parameter */
};

static struct token *past_operator(struct span scope, struct token *keyword) {
    struct token *parameters =
        keyword + 2 < scope.end ? span_find((struct span){keyword + 2, scope.end}, "(") : NULL;
    return parameters ? parameters - 1 : keyword;
}

/* Takes in a token that is no brace, and gives the last one that goes with it. */
static struct token *read_head(struct span scope, struct token *token, struct head *seen) {
    const bool follows_word = token > scope.first && token[-1].is_word;
    if (token_is(token, "operator"))
        return past_operator(scope, token);
    if (token_is(token, "<") && follows_word && !seen->has_value) {
        struct token *last = span_closing_angle(scope, token);
        seen->is_uncertain = seen->is_uncertain || !last;
        return last ? last : token;
    }
    seen->has_parameters |= token_is(token, "(") && !span_has(scope, token - 1, SPECIFIERS);
    seen->has_value |= token_is(token, "=") && !seen->is_uncertain;
    seen->has_member_initialisers |= token_is(token, ":") && seen->has_parameters;
    return token_is_among(token, "( [") ? span_closing(scope, token) : token;
}

struct declaration declaration_at(struct span scope) {
    struct declaration found = {DECLARES_OTHER, scope, {scope.first, scope.first}};
    struct head seen = {0};
    struct token *token = scope.first;
    for (; token < scope.end && !token_is(token, ";"); token++) {
        if (!token_is(token, "{") || token + 1 == scope.end) {
            token = read_head(scope, token, &seen);
            continue;
        }
        const struct span head = {scope.first, token};
        token = span_closing(scope, token);
        if (seen.has_value || (seen.has_member_initialisers && !span_has(head, head.end - 1, ") } .")))
            continue;
        const bool is_namespace = span_find(head, "namespace") || span_has(head, head.end - 2, "extern");
        found.kind = is_namespace          ? DECLARES_NAMESPACE
                     : seen.has_parameters ? DECLARES_FUNCTION
                                           : DECLARES_CLASS;
        found.inner = (struct span){head.end + 1, token};
        if (found.kind != DECLARES_CLASS)
            break;
    }
    found.whole.end = token < scope.end ? token + 1 : scope.end;
    return found;
}
