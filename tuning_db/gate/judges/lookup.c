#include "lookup.h"

#include <string.h>

static char adopted_routine[sizeof((struct pack_family *)NULL)->routine];
static const struct judge *adopted;

void subject_adopt(const char *routine, const struct judge *judge) {
    snprintf(adopted_routine, sizeof adopted_routine, "%s", routine);
    adopted = judge;
}

static const struct judge *judge_of(const char *routine, bool is_built_in) {
    for (const struct built_in_judge *known = built_in_judges; is_built_in && known->routine; known++)
        if (strcmp(known->routine, routine) == 0)
            return known->judge;
    return strcmp(adopted_routine, routine) == 0 ? adopted : NULL;
}

hone_status subject_declaration(hone_handle handle, const char *routine, const char *type,
                                struct declaration *declared) {
    const struct family_selector *family = selector_family(&handle->selector, routine, type);
    if (!family || !family->declared.family)
        return FAIL(&handle->device.failure, HONE_INVALID_VALUE, "%s%s is not in the pack", type, routine);
    *declared = family->declared;
    return HONE_SUCCESS;
}

static hone_status find_positions(struct subject *subject, struct failure *failure) {
    const struct declaration *declared = &subject->declared;
    const char *names = subject->judge->arguments;
    for (int32_t i = 0; i < PACK_MAX_ARGUMENTS; i++) {
        subject->positions[i] = names ? PACK_NONE : i;
        if (!names || !*(names += strspn(names, " ")))
            continue;
        char name[sizeof declared->arguments->name];
        const int length = (int)strcspn(names, " ?");
        snprintf(name, sizeof name, "%.*s", length, names);
        subject->positions[i] = declaration_position(declared->pack, declared->family, name);
        if (subject->positions[i] == PACK_NONE && names[length] != '?')
            return FAIL(failure, HONE_INVALID_VALUE,
                        "the judge of %s asks for `%s`, which is no argument of it",
                        declared->family->routine, name);
        names += strcspn(names, " ");
    }
    return HONE_SUCCESS;
}

hone_status subject_find(hone_handle handle, const char *routine, const char *type, struct subject *subject) {
    TRY(subject_declaration(handle, routine, type, &subject->declared));
    subject->judge = judge_of(routine, subject->declared.pack == &built_in_pack);
    if (!subject->judge || !subject->judge->fill || !subject->judge->judge)
        return FAIL(&handle->device.failure, HONE_INVALID_VALUE, "%s has no judge that fills and judges",
                    routine);
    return find_positions(subject, &handle->device.failure);
}

static const union argument *for_judge(const struct subject *subject, const union argument *arguments,
                                       union argument *reordered) {
    for (size_t i = 0; i < PACK_MAX_ARGUMENTS; i++)
        reordered[i] =
            subject->positions[i] == PACK_NONE ? (union argument){0} : arguments[subject->positions[i]];
    return reordered;
}

bool subject_fill(const struct subject *subject, const struct item *item, const union argument *arguments) {
    union argument reordered[PACK_MAX_ARGUMENTS];
    return subject->judge->fill(item, for_judge(subject, arguments, reordered));
}

void subject_judge(const struct subject *subject, const struct item *item, const union argument *before,
                   const union argument *after, struct finding *finding) {
    union argument reordered[2][PACK_MAX_ARGUMENTS];
    subject->judge->judge(item, for_judge(subject, before, reordered[0]),
                          for_judge(subject, after, reordered[1]), finding);
}
