/* Elementary functions of a `real`, from each vendor's device library, and on the host from libm. Their last
 * bits differ from one backend to another. Only templates that use them get this. */
#if defined __AMDGCN__
#define HONE_FROM_LIBRARY(name, parameters, arguments)                                                       \
    extern "C" __attribute__((device, const)) float __ocml_##name##_f32 parameters(float);                   \
    extern "C" __attribute__((device, const)) double __ocml_##name##_f64 parameters(double);                 \
    HONE_BY_TYPE(name, parameters, __ocml_##name##_f32 arguments, __ocml_##name##_f64 arguments)
#elif defined __CUDACC__
#define HONE_FROM_LIBRARY(name, parameters, arguments)                                                       \
    HONE_BY_TYPE(name, parameters, name##f arguments, name arguments)
#else
#define HONE_FROM_LIBRARY(name, parameters, arguments)                                                       \
    HONE_BY_TYPE(name, parameters, __builtin_##name##f arguments, __builtin_##name arguments)
#endif

#define HONE_BY_TYPE(name, parameters, in_float, in_double)                                                  \
    HONE_FUNCTION real hone_##name parameters(real) {                                                        \
        return sizeof(real) == sizeof(float) ? in_float : in_double;                                         \
    }

#define HONE_OF_X(T) (T x)
#define HONE_OF_X_AND_Y(T) (T x, T y)

HONE_FROM_LIBRARY(exp, HONE_OF_X, (x))
HONE_FROM_LIBRARY(log, HONE_OF_X, (x))
HONE_FROM_LIBRARY(sin, HONE_OF_X, (x))
HONE_FROM_LIBRARY(cos, HONE_OF_X, (x))
HONE_FROM_LIBRARY(tanh, HONE_OF_X, (x))
HONE_FROM_LIBRARY(pow, HONE_OF_X_AND_Y, (x, y))
