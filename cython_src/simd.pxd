# What lets the compiler vectorise plain loops: unaliased pointers, branch-free maths, and a run-time choice of AVX2.
from libc.stdint cimport uint8_t, uint32_t

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__)
    #define WIDE_VOID __attribute__((target_clones("avx2", "default"))) void
    #else
    #define WIDE_VOID __attribute__((noinline)) void
    #endif
    typedef float* __restrict__ floats_t;
    typedef const float* __restrict__ const_floats_t;
    typedef uint8_t* __restrict__ octets_t;
    typedef const uint8_t* __restrict__ const_octets_t;
    typedef uint32_t* __restrict__ words_t;
    typedef const uint32_t* __restrict__ const_words_t;
    """
    ctypedef void wide "WIDE_VOID"
    ctypedef float* floats "floats_t"
    ctypedef const float* const_floats "const_floats_t"
    ctypedef uint8_t* octets "octets_t"
    ctypedef const uint8_t* const_octets "const_octets_t"
    ctypedef uint32_t* words "words_t"
    ctypedef const uint32_t* const_words "const_words_t"

cdef enum:
    WIDEST = 1024  # no working size has more columns


cdef inline float f32(float value) noexcept nogil:
    """A bare literal is a double, and would halve the lanes of its whole expression."""
    return value


cdef inline float lesser(float a, float b) noexcept nogil:
    return a if a < b else b


cdef inline float greater(float a, float b) noexcept nogil:
    return a if a > b else b


cdef inline float clamp(float value, float low, float high) noexcept nogil:
    return lesser(greater(value, low), high)


cdef inline float ramp(float value, float start, float end) noexcept nogil:
    """0 at `start`, 1 at `end`, straight between and flat beyond."""
    return clamp((value - start) * (f32(1) / (end - start)), 0, 1)


cdef inline float total(const float* values, int count) noexcept nogil:
    """Sums are kept per column and added up here, so that they vectorise and are equal on every CPU."""
    cdef float result = 0
    cdef int i
    for i in range(count):
        result += values[i]
    return result


cdef inline uint8_t bits_of(const uint8_t* values, Py_ssize_t count) noexcept nogil:
    """Every bit that any has, so it reaches a power of two only if one of them does."""
    cdef uint8_t found = 0
    cdef Py_ssize_t i
    for i in range(count):
        found |= values[i]
    return found
