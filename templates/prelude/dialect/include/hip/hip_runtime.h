#include "../../dialect.h"
