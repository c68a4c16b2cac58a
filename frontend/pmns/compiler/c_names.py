"""Names that C and C++ have taken. Every name of ours has an underscore inside, so only such names count."""

import re

_KEYWORDS = """
    (and|not|or|xor)_eq | (const|dynamic|reinterpret|static)_cast | co_(await|return|yield)
    | (static|contract)_assert | thread_local | typeof_unqual | (wchar|char8|char16|char32)_t
"""
_INCLUDED = """
    (size|rsize|ptrdiff|max_align|nullptr)_t | u?int(_least|_fast)?(8|16|32|64)_t | u?int(ptr|max)_t
    | U?INT((_LEAST|_FAST)?(8|16|32|64)|PTR|MAX)_(MIN|MAX|WIDTH) | U?INT(8|16|32|64|MAX)_C
    | (PTRDIFF|SIG_ATOMIC|R?SIZE|WCHAR|WINT)_(MIN|MAX|WIDTH)
"""
_LIBRARY = r"""
    aligned_alloc | free(_aligned)?_sized | (at_)?quick_exit | memset_explicit | timespec_get(res)?
    | (asctime|ctime|gmtime|localtime)_r | call_once | once_flag | kill_dependency | ckd_(add|sub|mul)
    | va_(arg|copy|end|list|start) | jmp_buf | math_errhandling | memory_order(_\w+)?
    | stdc_\w+_(ones?|zeros?) | stdc_(bit_(ceil|floor|width)|has_single_bit) | pthread_equal
    | atomic_(init|load|store|exchange|is_lock_free|(thread|signal)_fence|bool|[su]?char|u?(short|int|l?long))
    | atomic_(flag|fetch|compare_exchange)(_\w+)?
    | (cnd|mtx)_(t|init|destroy|signal|broadcast|(timed)?wait|(timed|try|un)?lock|plain|recursive|timed)
    | thrd_(t|create|current|detach|equal|exit|join|sleep|yield|success|busy|error|nomem|timedout|start_t)
    | tss_(t|create|delete|get|set|dtor_t)
    | (clock|time|fpos|l?l?div|imaxdiv|float|double|fenv|fexcept|mbstate|sig_atomic|wint|wctype|wctrans)_t
    | (BOOL|[SU]?CHAR|U?(SHRT|INT|L?LONG))_(MIN|MAX|WIDTH) | CHAR_BIT
    | (FLT|L?DBL)_(MIN|MAX|EPSILON|DIG|RADIX) | HUGE_VAL[FL]?
    | (RAND|MB_CUR|MB_LEN|FILENAME|FOPEN|TMP)_MAX | EXIT_(SUCCESS|FAILURE) | SEEK_(SET|CUR|END)
    | FP_(INFINITE|NAN|NORMAL|SUBNORMAL|ZERO) | FE_(DIVBYZERO|INEXACT|INVALID|OVERFLOW|UNDERFLOW)
"""
_OWNERS = {
    "a keyword of C or C++": _KEYWORDS,
    "a name of <stddef.h> or <stdint.h>": _INCLUDED,
    "a name of the C library": _LIBRARY,
}

INCLUDED_HEADERS = frozenset({"stddef", "stdint", "features"})
"""What our header includes, directly or through the C library. With `-I`, it would find itself instead."""
OTHER_HEADERS = frozenset(
    """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
    stdatomic stdbit stdbool stdckdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar
    wctype""".split()  # noqa: SIM905
)


def owner(name: str) -> str | None:
    """What `name` already is, if anything."""
    return next((what for what, names in _OWNERS.items() if re.fullmatch(names, name, re.VERBOSE)), None)
