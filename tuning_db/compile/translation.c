#include "translation.h"

/* Parentheses after these are no function's parameters. */
#define SPECIFIERS                                                                                           \
    "__attribute__ __attribute alignas decltype __decltype typeof __typeof__ __declspec explicit"

#define ASSEMBLY "asm __asm __asm__"

static const struct {
    const char *names, *replacement;
} FUNCTIONS[] = {
    {"printf", "hone_printf"},
    {"memcpy memmove __builtin_memcpy __builtin_memmove", "hone_memmove"},
    {"memset __builtin_memset", "hone_memset"},
    {"__assert_fail", "hone_fail_assertion"},
    {"malloc", "hone_malloc_in_a_kernel"},
};

static const struct {
    const char *name, *replacement;
} INDICES[] = {
    {"threadIdx", "hone_thread_index()"},
    {"blockIdx", "hone_block_index()"},
    {"blockDim", "hone_block_size()"},
    {"gridDim", "hone_grid_size()"},
};

#define COUNT(list) (sizeof(list) / sizeof *(list))

/* A stretch of tokens. No function looks before the first or at the end. */
struct span {
    struct token *first, *end;
};

static bool is_at(struct span span, const struct token *token, const char *words) {
    return token >= span.first && token < span.end && token_is_among(token, words);
}

static struct token *find(struct span span, const char *words) {
    while (span.first < span.end && !token_is_among(span.first, words))
        span.first++;
    return span.first < span.end ? span.first : NULL;
}

/* The last token, if it is never closed. */
static struct token *closing(struct span span, struct token *opening) {
    struct token *token = opening;
    for (int depth = 0; token + 1 < span.end; token++) {
        depth += token_is_among(token, "( [ {") - token_is_among(token, ") ] }");
        if (depth <= 0)
            break;
    }
    return token;
}

/* NULL if a `<` in it was a comparison. */
static struct token *closing_angle(struct span span, struct token *opening) {
    int depth = 0;
    for (struct token *token = opening; token < span.end && !token_is_among(token, "; { }"); token++) {
        token = token_is_among(token, "( [") ? closing(span, token) : token;
        depth += token_is(token, "<") - token_is(token, ">");
        if (depth == 0)
            return token;
    }
    return NULL;
}

static void erase(struct token *first, const struct token *last) {
    for (; first <= last; first++)
        first->replacement = "";
}

/* In a function, the array becomes a reference to the launch's memory. Elsewhere it gets that memory's
 * symbol. */
static void bind_dynamic_memory(struct span span, struct token *marker, bool is_in_function) {
    struct token *start = marker;
    while (start > span.first && !token_is_among(start - 1, "; { }"))
        start--;
    const struct span declaration = {start, find((struct span){marker, span.end}, ";")};
    struct token *storage = declaration.end ? find(declaration, "extern") : NULL;
    if (!storage)
        return;
    /* As the macro __shared__ has it: thread_local __attribute__((hone_shared ...)) */
    struct token *attribute = find(declaration, "thread_local") + 1, *last = closing(span, attribute + 1);
    erase(attribute, last);
    if (is_in_function)
        storage->replacement = attribute[-1].replacement = "";
    bool has_name = false;
    for (struct token *token = last + 1; token <= declaration.end; token++) {
        if (!has_name && token[-1].is_word && token_is_among(token, "[ ;")) {
            has_name = true;
            token[-1].before = is_in_function ? "(&" : NULL;
            token[-1].after = is_in_function ? ")" : NULL;
        }
        if (has_name && token_is_among(token, ", ;")) {
            has_name = false;
            token->before = is_in_function ? " = hone_dynamic_memory()" : " __asm__(\"hone_dynamic_shared\")";
        }
        token = token_is_among(token, "( [") ? closing(declaration, token) : token;
    }
}

/* Without any instruction it only holds the compiler back. */
static struct token *replace_assembly(struct span body, struct token *keyword) {
    struct token *opening = find((struct span){keyword, body.end}, "(");
    if (!opening)
        return keyword;
    struct token *last = closing(body, opening);
    const bool is_empty = is_at(body, opening + 1, "\"\"") && is_at(body, opening + 2, ": :: )");
    erase(keyword, last);
    keyword->replacement = is_empty ? "(void)0" : "hone_inline_assembly()";
    return last;
}

static bool is_declared_here(struct span span, const struct token *name) {
    return name > span.first && name[-1].is_word && !token_is_among(name - 1, "return else do and or not");
}

/* A function that declares one of the indices' names for itself keeps it from there on. */
static void rename_built_ins(struct span span) {
    bool is_hidden[COUNT(INDICES)] = {false};
    for (struct token *token = span.first; token < span.end; token++) {
        if (!token->is_word || token->replacement || is_at(span, token - 1, ". ->"))
            continue;
        for (size_t i = 0; i < COUNT(INDICES); i++)
            if (token_is(token, INDICES[i].name) && !(is_hidden[i] |= is_declared_here(span, token)))
                token->replacement = INDICES[i].replacement;
        for (size_t i = 0; i < COUNT(FUNCTIONS); i++)
            if (token_is_among(token, FUNCTIONS[i].names) && !is_declared_here(span, token))
                token->replacement = FUNCTIONS[i].replacement;
    }
}

static void translate_body(struct span body, bool is_constexpr) {
    for (struct token *token = body.first; token < body.end; token++) {
        if (token_is(token, "hone_shared")) {
            bind_dynamic_memory(body, token, true);
        } else if (token_is_among(token, ASSEMBLY) && !token->replacement) {
            token = replace_assembly(body, token);
        } else if (token_is(token, "return") && is_at(body, token + 1, ";") && !is_constexpr) {
            token->before = "{ hone_announce_return(); ";
            token[1].after = " }";
        }
    }
}

/* The host's own functions lose their bodies, and with them every launch and call of the runtime. */
static void translate_function(struct span head, struct token *last) {
    const bool is_constexpr = find(head, "constexpr consteval") != NULL;
    if (is_constexpr || find(head, "hone_device")) {
        translate_body((struct span){head.end, last}, is_constexpr);
        rename_built_ins((struct span){head.first, last});
    } else {
        erase(head.end + 1, last - 1);
        head.end->after = "hone_host_function();";
    }
}

/* What has been seen of a declaration, outside all brackets. */
struct declaration {
    bool has_parameters, has_value, has_member_initialisers;
    bool is_uncertain; /* an `=` may belong to a template's parameter */
};

static struct token *past_operator(struct span scope, struct token *keyword) {
    struct token *parameters =
        keyword + 2 < scope.end ? find((struct span){keyword + 2, scope.end}, "(") : NULL;
    return parameters ? parameters - 1 : keyword;
}

/* Takes in a token that is no brace, and gives the last one that goes with it. */
static struct token *read_head(struct span scope, struct token *token, struct declaration *seen) {
    const bool follows_word = token > scope.first && token[-1].is_word;
    if (token_is(token, "operator"))
        return past_operator(scope, token);
    if (token_is(token, "<") && follows_word && !seen->has_value) {
        struct token *last = closing_angle(scope, token);
        seen->is_uncertain = seen->is_uncertain || !last;
        return last ? last : token;
    }
    seen->has_parameters |= token_is(token, "(") && !is_at(scope, token - 1, SPECIFIERS);
    seen->has_value |= token_is(token, "=") && !seen->is_uncertain;
    seen->has_member_initialisers |= token_is(token, ":") && seen->has_parameters;
    return token_is_among(token, "( [") ? closing(scope, token) : token;
}

/* Throughout a class, a member hides the index of that name. */
static void keep_members(struct span members) {
    for (struct token *member = members.first; member < members.end; member++) {
        for (size_t i = 0; i < COUNT(INDICES); i++) {
            const bool hides = token_is(member, INDICES[i].name) && is_declared_here(members, member);
            for (struct token *use = members.first; hides && use < members.end; use++)
                use->is_word = use->is_word && !token_is(use, INDICES[i].name);
        }
        member = token_is_among(member, "( [ {") ? closing(members, member) : member;
    }
}

static void translate_scope(struct span scope);

/* Of the first declaration in the scope. Gives its last token. */
static struct token *translate_declaration(struct span scope) {
    struct declaration seen = {0};
    struct token *token = scope.first, *unread = scope.first;
    for (; token + 1 < scope.end && !token_is(token, ";"); token++) {
        if (!token_is(token, "{")) {
            token = read_head(scope, token, &seen);
            continue;
        }
        const struct span head = {scope.first, token};
        token = closing(scope, token);
        if (seen.has_value || (seen.has_member_initialisers && !is_at(head, head.end - 1, ") } .")))
            continue;
        if (seen.has_parameters) {
            translate_function(head, token);
            return token;
        }
        const struct span inner = {head.end + 1, token};
        const bool is_class = !find(head, "namespace") && !is_at(head, head.end - 2, "extern");
        if (is_class)
            keep_members(inner);
        translate_scope(inner);
        if (!is_class)
            return token;
        unread = token;
    }
    token = token < scope.end ? token : scope.end - 1;
    const struct span rest = {unread, token + 1};
    if (find(rest, "hone_shared"))
        bind_dynamic_memory(rest, find(rest, "hone_shared"), false);
    rename_built_ins(rest);
    return token;
}

static void translate_scope(struct span scope) {
    while (scope.first < scope.end)
        scope.first = translate_declaration(scope) + 1;
}

void translate_for_host(struct token *tokens, size_t count) {
    translate_scope((struct span){tokens, tokens + count});
}

void translate_for_amd(struct token *tokens, size_t count) {
    /* A token that has its replacement is left alone. */
    for (struct token *token = tokens; token < tokens + count; token++)
        token->replacement = token_is_among(token, ASSEMBLY) ? "__asm__"
                             : token_is(token, "printf")     ? "printf"
                                                             : NULL;
    translate_for_host(tokens, count);
}
