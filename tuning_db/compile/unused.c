#include "unused.h"

#include <stdlib.h>
#include <string.h>

#define CLASS_KEYS "struct class union enum"

/* The language and its library look these up by themselves. */
#define IMPLIED_NAMES "static_assert _Static_assert begin end get swap"

struct entry {
    struct span whole;
    bool is_kept;
};

struct name {
    const struct token *token;
    struct entry *entry;
};

/* Each list has room for as many as there are tokens. */
struct index {
    struct entry *entries;
    struct name *names;
    struct span *unread; /* kept, but what they mention is not yet */
    size_t entry_count, name_count, unread_count;
};

static bool is_erased(const struct token *token) {
    return token->replacement && !*token->replacement;
}

static void keep(struct index *index, struct entry *entry) {
    if (!entry->is_kept)
        index->unread[index->unread_count++] = entry->whole;
    entry->is_kept = true;
}

static void add_name(struct index *index, const struct token *token) {
    struct entry *entry = &index->entries[index->entry_count - 1];
    index->names[index->name_count++] = (struct name){token, entry};
    if (token_is_among(token, IMPLIED_NAMES) || strncmp(token->text, "hone_", strlen("hone_")) == 0)
        keep(index, entry);
}

static void add_words(struct index *index, struct token *first, const struct token *end) {
    for (; first < end; first++)
        if (first->is_word)
            add_name(index, first);
}

/* Of `a::b<c>::d`, from its first word on: gives the token after it. */
static struct token *past_qualified(struct span span, struct token *token) {
    for (token++; span_has(span, token, "< ::"); token++) {
        struct token *last = token_is(token, "<") ? span_closing_angle(span, token) : token + 1;
        if (!last || last == span.end)
            break;
        token = last + (span_has(span, last, "~ template") && last + 1 < span.end);
    }
    return token;
}

static struct token *past_attributes(struct span span, struct token *token) {
    while (span_has(span, token, "__attribute__ __asm__ alignas") && span_has(span, token + 1, "("))
        token = span_closing(span, token + 1) + 1;
    return token;
}

static void add_qualified(struct index *index, struct span name) {
    for (struct token *token = name.first; token < name.end; token++) {
        struct token *last = token_is(token, "<") ? span_closing_angle(name, token) : NULL;
        if (token->is_word)
            add_name(index, token);
        token = last ? last : token;
    }
}

/* Gives the last token before the next of these words that is in no bracket. */
static struct token *last_before(struct span span, struct token *token, const char *words) {
    while (token + 1 < span.end && !token_is_among(token + 1, words))
        token = token_is_among(token + 1, "( [ {") ? span_closing(span, token + 1) : token + 1;
    return token;
}

/* A name too many only keeps more. */
static void add_names(struct index *index, struct declaration declaration) {
    const struct span span = declaration.whole;
    bool is_enumeration = false;
    for (struct token *token = span.first; token < span.end; token++) {
        is_enumeration = is_enumeration || token_is(token, "enum");
        if (token_is_among(token, "= :")) {
            token = last_before(span, token, token_is(token, "=") ? ", ;" : "{ ;");
        } else if (token_is_among(token, "( [ {")) {
            struct token *last = span_closing(span, token);
            const bool is_pointer = token_is(token, "(") && span_has(span, token + 1, "* &");
            if (is_pointer || (is_enumeration && token_is(token, "{")))
                add_words(index, token, last);
            token = last;
        } else if (token->is_word && !token_is_among(token, SPECIFIERS " __asm__ noexcept throw")) {
            struct token *next = past_qualified(span, token);
            if (span_has(span, past_attributes(span, next), "= ; , [ ( { : final") &&
                !token_is_among(token, CLASS_KEYS " const void"))
                add_qualified(index, (struct span){token, next});
            token = next - 1;
        }
    }
}

static void add_scope(struct index *index, struct span scope) {
    while (scope.first < scope.end) {
        const struct declaration declaration = declaration_at(scope);
        const struct span whole = declaration.whole;
        const struct span head = {whole.first,
                                  declaration.kind == DECLARES_OTHER ? whole.end : declaration.inner.first};
        scope.first = whole.end;
        if (declaration.kind == DECLARES_NAMESPACE) {
            add_scope(index, declaration.inner);
            continue;
        }
        struct entry *entry = &index->entries[index->entry_count++];
        const size_t names_before = index->name_count;
        *entry = (struct entry){whole, false};
        const bool is_operator = span_find(head, "operator") != NULL;
        if (!is_operator)
            add_names(index, declaration);
        const bool matters_unnamed = is_operator ? span_find(head, "hone_device constexpr") != NULL
                                                 : index->name_count == names_before;
        if (matters_unnamed || (token_is(whole.first, "using") && span_find(whole, "namespace operator")))
            keep(index, entry);
    }
}

static int by_text(const void *one, const void *other) {
    const struct token *a = ((const struct name *)one)->token, *b = ((const struct name *)other)->token;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->text, b->text, a->length);
}

static void keep_named(struct index *index, const struct token *word) {
    const struct name wanted = {word, NULL}, *end = index->names + index->name_count;
    const struct name *name = bsearch(&wanted, index->names, index->name_count, sizeof wanted, by_text);
    while (name && name > index->names && by_text(name - 1, &wanted) == 0)
        name--;
    for (; name && name < end && by_text(name, &wanted) == 0; name++)
        keep(index, name->entry);
}

void erase_unused(struct span unit) {
    const size_t room = (size_t)(unit.end - unit.first) + 1;
    struct index index = {.entries = malloc(room * sizeof *index.entries),
                          .names = malloc(room * sizeof *index.names),
                          .unread = malloc(room * sizeof *index.unread)};
    if (index.entries && index.names && index.unread) {
        add_scope(&index, unit);
        qsort(index.names, index.name_count, sizeof *index.names, by_text);
    }
    while (index.unread_count > 0) {
        const struct span kept = index.unread[--index.unread_count];
        for (const struct token *token = kept.first; token < kept.end; token++)
            if (token->is_word && !is_erased(token))
                keep_named(&index, token);
    }
    for (const struct entry *entry = index.entries; entry && entry < index.entries + index.entry_count;
         entry++)
        if (!entry->is_kept)
            tokens_erase(entry->whole.first, entry->whole.end - 1);
    free(index.entries);
    free(index.names);
    free(index.unread);
}
