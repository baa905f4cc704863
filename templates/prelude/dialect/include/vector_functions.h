#include "../dialect.h"
