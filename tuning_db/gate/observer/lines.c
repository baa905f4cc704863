#include "lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct line {
    const char *file; /* NULL for the prelude */
    int number;
    bool is_reached;
};

/* A twin is one unit. */
static bool find_unit(Dwarf *dwarf, Dwarf_Die *unit) {
    Dwarf_CU *next;
    return dwarf && dwarf_get_units(dwarf, NULL, &next, NULL, NULL, unit, NULL) == 0;
}

static bool is_under(const char *path, const char *directory) {
    return strncmp(path, directory, strlen(directory)) == 0;
}

/* As the template is called in its family. The system's headers count as the prelude. */
static struct line line_in(Dwarf_Die *unit, const char *path, int number) {
    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const size_t length = directory ? strlen(directory) : 0;
    if (path && length > 0 && strncmp(path, directory, length) == 0 && path[length] == '/')
        path += length + 1;
    const bool is_hones = !path || number == 0 || is_under(path, "prelude/") ||
                          is_under(path, "/usr/include/") || is_under(path, "/usr/lib/");
    return (struct line){is_hones ? NULL : path, number, false};
}

static struct line line_of_row(Dwarf_Die *unit, Dwarf_Line *row) {
    int number = 0;
    dwarf_lineno(row, &number);
    return line_in(unit, dwarf_linesrc(row, NULL, NULL), number);
}

static struct line line_of_call(Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0, number = 0;
    Dwarf_Files *files;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file);
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number);
    return line_in(unit,
                   dwarf_getsrcfiles(unit, &files, NULL) == 0 ? dwarf_filesrc(files, file, NULL, NULL) : NULL,
                   (int)number);
}

typedef void call_visitor(void *context, Dwarf_Die *unit, Dwarf_Die *inlined);

/* Callers before their callees. */
static void visit_calls(Dwarf_Die *unit, Dwarf_Die *parent, call_visitor *visit, void *context) {
    Dwarf_Die child;
    for (int ended = dwarf_child(parent, &child); !ended; ended = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            visit(context, unit, &child);
        visit_calls(unit, &child, visit, context);
    }
}

struct call_chain {
    size_t place;
    struct line outermost, innermost;
};

static void extend_chain(struct call_chain *chain, struct line line) {
    chain->outermost = chain->outermost.file ? chain->outermost : line;
    chain->innermost = line.file ? line : chain->innermost;
}

static void follow_call(void *context, Dwarf_Die *unit, Dwarf_Die *inlined) {
    struct call_chain *chain = context;
    if (dwarf_haspc(inlined, chain->place) > 0)
        extend_chain(chain, line_of_call(unit, inlined));
}

static struct call_chain chain_at(Dwarf *dwarf, size_t place) {
    Dwarf_Die unit;
    struct call_chain chain = {.place = place};
    if (find_unit(dwarf, &unit)) {
        visit_calls(&unit, &unit, follow_call, &chain);
        extend_chain(&chain, line_of_row(&unit, dwarf_getsrc_die(&unit, place)));
    }
    return chain;
}

struct source_line lines_locate(int descriptor, size_t place) {
    Dwarf *dwarf = dwarf_begin(descriptor, DWARF_C_READ);
    const struct line inner = chain_at(dwarf, place).innermost;
    struct source_line line = {.number = inner.number};
    snprintf(line.file, sizeof line.file, "%s", inner.file ? inner.file : "");
    dwarf_end(dwarf);
    return line;
}

struct failure lines_describe(int descriptor, size_t place) {
    Dwarf *dwarf = dwarf_begin(descriptor, DWARF_C_READ);
    const struct call_chain chain = chain_at(dwarf, place);
    const struct line inner = chain.innermost, outer = chain.outermost;
    struct failure text = {"an unknown line"};
    if (inner.file && inner.number == outer.number && strcmp(inner.file, outer.file) == 0)
        failure_describe(&text, "%s:%d", inner.file, inner.number);
    else if (inner.file)
        failure_describe(&text, "%s:%d (from %s:%d)", inner.file, inner.number, outer.file, outer.number);
    dwarf_end(dwarf);
    return text;
}

/* For each byte of code. A function's start and a basic block's report each begin a stretch. */
enum stretch { STRETCH_GOES_ON, STRETCH_PROLOGUE, STRETCH_UNREACHED, STRETCH_REACHED };

struct census {
    unsigned char *stretches;
    size_t code_bytes;
    struct line *lines;
    size_t count, capacity;
    bool lacks_memory;
};

static void mark_functions(struct census *census, Elf_Data *symbols) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++)
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value < census->code_bytes)
            census->stretches[symbol.st_value] = STRETCH_PROLOGUE;
}

/* The linker has kept the relocations, so even the calls that never ran are known. */
static void mark_reports(struct census *census, Elf *elf, Elf_Data *relocations, Elf_Scn *table,
                         const unsigned char *reached) {
    enum { CALL_OPERAND_BYTES = 4 };
    GElf_Shdr header;
    GElf_Rela relocation;
    GElf_Sym symbol;
    Elf_Data *symbols = elf_getdata(table, NULL);
    if (!gelf_getshdr(table, &header) || header.sh_type != SHT_SYMTAB)
        return;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        const size_t place = relocation.r_offset, after = place + CALL_OPERAND_BYTES;
        const char *name = gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)
                               ? elf_strptr(elf, header.sh_link, symbol.st_name)
                               : NULL;
        if (name && after < census->code_bytes && strcmp(name, "__sanitizer_cov_trace_pc") == 0)
            census->stretches[place] = reached[after] ? STRETCH_REACHED : STRETCH_UNREACHED;
    }
}

static void mark_stretches(struct census *census, Elf *elf, const unsigned char *reached) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type == SHT_SYMTAB)
            mark_functions(census, elf_getdata(section, NULL));
        if (header.sh_type == SHT_RELA)
            mark_reports(census, elf, elf_getdata(section, NULL), elf_getscn(elf, header.sh_link), reached);
    }
    for (size_t at = 1; at < census->code_bytes; at++)
        if (census->stretches[at] == STRETCH_GOES_ON)
            census->stretches[at] = census->stretches[at - 1];
}

/* The first byte of a report's call still has the stretch before it, so the code is judged from its second.
 */
static void count_code(struct census *census, struct line line, size_t from, size_t to) {
    bool has_code = false;
    for (size_t at = from + 1; line.file && at < to && at < census->code_bytes && !line.is_reached; at++) {
        has_code = has_code || census->stretches[at] >= STRETCH_UNREACHED;
        line.is_reached = census->stretches[at] == STRETCH_REACHED;
    }
    if (has_code && census->count == census->capacity) {
        struct line *larger = realloc(census->lines, (2 * census->capacity + 256) * sizeof *larger);
        census->lacks_memory = census->lacks_memory || !larger;
        if (!larger)
            return;
        census->lines = larger;
        census->capacity = 2 * census->capacity + 256;
    }
    if (has_code)
        census->lines[census->count++] = line;
}

static void count_call(void *context, Dwarf_Die *unit, Dwarf_Die *inlined) {
    const struct line line = line_of_call(unit, inlined);
    Dwarf_Addr base, from, to;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(inlined, next, &base, &from, &to)) > 0;)
        count_code(context, line, from, to);
}

static bool count_rows(struct census *census, Dwarf_Die *unit) {
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(unit, &rows, &count) != 0)
        return false;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr from = 0, to = 0;
        bool is_end = false;
        dwarf_lineaddr(row, &from);
        dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &to);
        dwarf_lineendsequence(row, &is_end);
        if (!is_end)
            count_code(census, line_of_row(unit, row), from, to);
    }
    return true;
}

static int by_place(const struct line *a, const struct line *b) {
    const int files = strcmp(a->file, b->file);
    return files ? files : a->number - b->number;
}

static int reached_first(const void *one, const void *other) {
    const struct line *a = one, *b = other;
    return by_place(a, b) ? by_place(a, b) : b->is_reached - a->is_reached;
}

static size_t end_of_code(Dwarf_Die *unit) {
    Dwarf_Addr base, from, to, end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &from, &to)) > 0;)
        end = to > end ? to : end;
    return end + 1;
}

bool lines_visit_unreached(int descriptor, const unsigned char *reached, size_t code_bytes,
                           line_visitor *visit, void *context) {
    Dwarf *dwarf = dwarf_begin(descriptor, DWARF_C_READ);
    Dwarf_Die unit;
    struct census census = {0};
    bool is_whole = find_unit(dwarf, &unit) && (census.code_bytes = end_of_code(&unit)) <= code_bytes &&
                    (census.stretches = calloc(census.code_bytes, 1));
    if (is_whole) {
        mark_stretches(&census, dwarf_getelf(dwarf), reached);
        visit_calls(&unit, &unit, count_call, &census);
        is_whole = count_rows(&census, &unit) && !census.lacks_memory && census.count > 0;
    }
    if (is_whole)
        qsort(census.lines, census.count, sizeof *census.lines, reached_first);
    for (size_t i = 0; is_whole && i < census.count; i++)
        if (!census.lines[i].is_reached && (i == 0 || by_place(&census.lines[i - 1], &census.lines[i]) != 0))
            visit(context, census.lines[i].file, census.lines[i].number);
    free(census.lines);
    free(census.stretches);
    dwarf_end(dwarf);
    return is_whole;
}
