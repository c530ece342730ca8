"""Numbers that fit no machine word, for the native module.

`int` and `str` refuse to convert more than a few thousand digits, because their time grows with the square.
These functions split a number in halves instead, and so have no such limit.
"""

import decimal
from decimal import Decimal
from functools import cache

from accp.errors import InvalidValueError

# No setting of the interpreter refuses this many digits, nor as many bits.
_SHORT = 600
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, traps=[decimal.InvalidOperation])


def integer_of(spelling: str) -> int:
    """The `int` of decimal digits, which may follow a minus sign."""
    if len(spelling) <= _SHORT:
        return int(spelling)
    if spelling.startswith("-"):
        return -integer_of(spelling[1:])

    @cache
    def power_of_ten(exponent: int) -> int:
        power: int = 10**exponent
        return power

    def convert(digits: str) -> int:
        if len(digits) <= _SHORT:
            return int(digits)
        half = len(digits) // 2
        return convert(digits[:-half]) * power_of_ten(half) + convert(digits[-half:])

    return convert(spelling)


def digits_of(integer: int) -> str:
    """The decimal spelling of an `int`, whatever a subclass would print."""
    integer = int.__index__(integer)
    if integer.bit_length() <= _SHORT:
        return str(integer)

    @cache
    def power_of_two(exponent: int) -> Decimal:
        return _EXACT.power(2, exponent)

    def convert(value: int, bits: int) -> Decimal:
        if bits <= _SHORT:
            return Decimal(value)
        half = bits // 2
        high = value >> half
        low = value - (high << half)
        return _EXACT.fma(convert(high, bits - half), power_of_two(half), convert(low, half))

    return str(convert(integer, integer.bit_length()))


def decimal_of(spelling: str) -> Decimal:
    """The `Decimal` of a number, with all of its digits."""
    try:
        return Decimal(spelling, _EXACT)
    except decimal.InvalidOperation:
        raise InvalidValueError("E1903: a number's exponent is too large even for a Decimal") from None
