#include "bindings/bindings.h"

int main(int argc, char **argv) {
    return run_lua_program("return require('tuning_db.cli.main')(...)", argc, argv);
}
