/* Runs a Lua test file with the modules and bindings of the hone program. */
#include "bindings/bindings.h"

int main(int argc, char **argv) {
    return run_lua_program("local words = ...; return dofile(words[1])(table.unpack(words, 2))", argc, argv);
}
