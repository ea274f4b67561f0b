"""How a benchmark chooses its seeds and prints its figures."""

import time


def fresh_seeds(count):
    """Seeds that nobody has tuned to."""
    first = int(time.time()) * 10**5
    print(f"  seeds from {first}", flush=True)
    return range(first, first + count)


def row(label, value, target=""):
    value = f"{value:,.2f}" if isinstance(value, float) else value
    print(f"  {label:<68} {value!s:>14}  {f'(target: {target})' if target else ''}".rstrip(), flush=True)
