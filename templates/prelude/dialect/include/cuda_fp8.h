#include "../tiny_floats.h"
