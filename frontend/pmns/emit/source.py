"""The first lines of N.c. The rest is written by lib/Source."""

from pmns.base.generated import MARK

OPENING = """ {name}.h has the parameters, the command that makes this file again, and what each
 * function does. This is C99, and needs no library. Whether it runs in constant time depends on the compiler.
 *
 * A function named fe_... is one step of arithmetic on elements. Its comment names the ops, as the reference
 * of pmns does, and gives the bounds that were proved over all its calls. A "wide" value is a product that is
 * not yet reduced. One named words_... is a copy, a lookup, or a step on a plain integer, which has 32 bits
 * in each word. Those named do_... are the algorithms, which are made of such steps.
 *
 * Pointers named r are written, and the others only read. A result may lie in the place of an operand.
 */
#include "{name}.h"

"""


def opening(name: str) -> str:
    return MARK + OPENING.format(name=name)
