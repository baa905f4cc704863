-- Faults to plant in a copy of the real templates, each as {file, old text, new text}.

local BLOCK, WAVE, TILE = "potrf/block.kc", "potrf/wave.kc", "potrf/tile.kc"

-- Runs C statements, in the shared-memory algorithm alone, where it is about to store `info`.
local function before_info(statements)
    local store = "        if (thread == 0)\n            info[item] = failed;"
    return { BLOCK, store, ('%% if algorithm == "shared" then\n%s\n%% end\n%s'):format(statements, store) }
end

return {
    before_info = before_info,
    pivot_race = { BLOCK, "hone_barrier(); /* every wave has read the pivot, which thread 0 now overwrites */", "" },
    tile_race = { TILE, "buffers + (k & 1) * ${buffer}", "buffers" },
    rough_root = { "prelude/host.h", "__builtin_sqrtf((float)x)", "__builtin_sqrtf(x) * (1 + 0x1p-12f)" },
    no_grid_stride = { BLOCK, "item += hone_blocks()", "item = batch" },
    stale_flag = {
        BLOCK,
        "    for (i64 item = hone_block(); item < batch; item += hone_blocks()) {\n"
            .. "        scalar *const matrix = hone_item(a, indirect, stride, item);\n"
            .. "        int failed = 0;",
        "    HONE_SHARED(int, flag, 1);\n    if (thread == 0)\n        flag[0] = 0;\n#define failed flag[0]\n"
            .. "    for (i64 item = hone_block(); item < batch; item += hone_blocks()) {\n"
            .. "        scalar *const matrix = hone_item(a, indirect, stride, item);",
    },
    waves_of_32 = { WAVE, "hone_thread() % HONE_WAVE", "hone_thread() % 32" },
    write_past_end = before_info("if (thread == 0 && item == batch - 1) info[batch] = 0;"),
    endless_loop = before_info("for (volatile int forever = 1; forever;) {}"),
    bad_address = before_info("info[1LL << 40] = 0;"),
    syntax_error = before_info("this is not C;"),
}
