#include "translation.h"

#include "syntax.h"
#include "unused.h"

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

/* In a function, the array becomes a reference to the launch's memory. Elsewhere it gets that memory's
 * symbol. */
static void bind_dynamic_memory(struct span span, struct token *marker, bool is_in_function) {
    struct token *start = marker;
    while (start > span.first && !token_is_among(start - 1, "; { }"))
        start--;
    const struct span declaration = {start, span_find((struct span){marker, span.end}, ";")};
    struct token *storage = declaration.end ? span_find(declaration, "extern") : NULL;
    if (!storage)
        return;
    /* As the macro __shared__ has it: thread_local __attribute__((hone_shared ...)) */
    struct token *attribute = span_find(declaration, "thread_local") + 1,
                 *last = span_closing(span, attribute + 1);
    tokens_erase(attribute, last);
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
        token = token_is_among(token, "( [") ? span_closing(declaration, token) : token;
    }
}

/* Without any instruction it only holds the compiler back. */
static struct token *replace_assembly(struct span body, struct token *keyword) {
    struct token *opening = span_find((struct span){keyword, body.end}, "(");
    if (!opening)
        return keyword;
    struct token *last = span_closing(body, opening);
    const bool is_empty = span_has(body, opening + 1, "\"\"") && span_has(body, opening + 2, ": :: )");
    tokens_erase(keyword, last);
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
        if (!token->is_word || token->replacement || span_has(span, token - 1, ". ->"))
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
        } else if (token_is(token, "return") && span_has(body, token + 1, ";") && !is_constexpr) {
            token->before = "{ hone_announce_return(); ";
            token[1].after = " }";
        }
    }
}

/* The host's own functions lose their bodies, and with them every launch and call of the runtime. */
static void translate_function(struct span head, struct token *last) {
    const bool is_constexpr = span_find(head, "constexpr consteval") != NULL;
    if (is_constexpr || span_find(head, "hone_device")) {
        translate_body((struct span){head.end, last}, is_constexpr);
        rename_built_ins((struct span){head.first, last});
    } else {
        tokens_erase(head.end + 1, last - 1);
        head.end->after = "hone_host_function();";
    }
}

/* Throughout a class, a member hides the index of that name. */
static void keep_members(struct span members) {
    for (struct token *member = members.first; member < members.end; member++) {
        for (size_t i = 0; i < COUNT(INDICES); i++) {
            const bool hides = token_is(member, INDICES[i].name) && is_declared_here(members, member);
            for (struct token *use = members.first; hides && use < members.end; use++)
                use->is_word = use->is_word && !token_is(use, INDICES[i].name);
        }
        member = token_is_among(member, "( [ {") ? span_closing(members, member) : member;
    }
}

static void translate_scope(struct span scope) {
    while (scope.first < scope.end) {
        const struct declaration declaration = declaration_at(scope);
        const struct span inner = declaration.inner;
        scope.first = declaration.whole.end;
        if (declaration.kind == DECLARES_FUNCTION) {
            translate_function((struct span){declaration.whole.first, inner.first - 1}, inner.end);
            continue;
        }
        if (declaration.kind == DECLARES_CLASS)
            keep_members(inner);
        translate_scope(inner);
        const struct span rest = {inner.end, declaration.whole.end};
        if (span_find(rest, "hone_shared"))
            bind_dynamic_memory(rest, span_find(rest, "hone_shared"), false);
        rename_built_ins(rest);
    }
}

void translate_for_host(struct token *tokens, size_t count) {
    translate_scope((struct span){tokens, tokens + count});
    erase_unused((struct span){tokens, tokens + count});
}

void translate_for_amd(struct token *tokens, size_t count) {
    /* A token that has its replacement is left alone. */
    for (struct token *token = tokens; token < tokens + count; token++)
        token->replacement = token_is_among(token, ASSEMBLY) ? "__asm__"
                             : token_is(token, "printf")     ? "printf"
                                                             : NULL;
    translate_for_host(tokens, count);
}
