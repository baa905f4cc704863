/* Functions that are only declared, so that they stop no kernel of a file but those that reach them. */
#pragma once

#include <time.h>

#if HONE_ON_HOST
#define HONE_REFUSED(what) __attribute__((error("the host executor cannot model " what)))

extern "C" HONE_REFUSED("a clock") clock_t clock() noexcept;
#else
#define HONE_REFUSED(what) __attribute__((device, error("only hipcc can build " what)))

HONE_REFUSED("a clock") clock_t clock();
#endif

HONE_REFUSED("a clock") long long clock64();

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, hipTextureObject_t, hipSurfaceObject_t;

#define HONE_REFUSED_FETCH(name)                                                                             \
    template <typename T, typename... Position>                                                              \
    HONE_REFUSED("a texture")                                                                                \
    T name(cudaTextureObject_t, Position...);

HONE_REFUSED_FETCH(tex1Dfetch)
HONE_REFUSED_FETCH(tex1D)
HONE_REFUSED_FETCH(tex2D)
HONE_REFUSED_FETCH(tex3D)
