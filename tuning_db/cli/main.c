#include "bindings/bindings.h"

int main(int argc, char **argv) {
    return run_lua_program("tuning_db.cli.main", argc, argv);
}
