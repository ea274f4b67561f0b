"""Draws expressions and conditions, choosing each operator to suit the values that its operands have."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

from generator.core.tree import Node
from generator.languages.sysy import forms
from generator.languages.sysy.evaluate import arithmetic
from generator.languages.sysy.evaluate.machine import TooLong, Undefined
from generator.languages.sysy.forms import FLOAT, INT
from generator.languages.sysy.generate import literals
from generator.languages.sysy.generate.draft import STEPS, Callee, Draft, Valued, Variable
from generator.languages.sysy.generate.policy import Shape
from generator.languages.sysy.generate.repair import Abandoned

_ROOMY = 2**24
"""Code that will meet other values keeps its results below this, so that it seldom needs repair."""
_COMPARISONS = tuple(arithmetic.COMPARISONS)
_NEGATED = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}
_LONG = 64


def size(draft: Draft) -> int:
    """A number of operators; mostly small."""
    most = draft.options.max_expr_complexity
    return min(draft.choices.between(1, most), draft.choices.between(0, most + 1))


def any_base(draft: Draft) -> str:
    return FLOAT if draft.policy.floats and draft.choices.chance(0.3) else INT


def stored(draft: Draft, base: str, operators: int) -> Valued:
    """A value for a variable, a parameter or a `return`, where one type converts to the other."""
    if draft.policy.floats and draft.choices.chance(0.15):
        node, value = expression(draft, FLOAT if base == INT else INT, operators)
        if base == FLOAT:
            return node, arithmetic.single(value)
        if abs(value) < _ROOMY:
            return node, int(value)
    return expression(draft, base, operators)


def expression(draft: Draft, base: str, operators: int) -> Valued:
    if operators <= 0:
        return leaf(draft, base)
    choices, shape = draft.choices, draft.choices.draw(draft.policy.shapes)
    if shape is Shape.WITH_LITERAL:
        return _with_literal(draft, expression(draft, base, operators - 1), base)
    if shape is Shape.UNARY:
        return _unary(draft, expression(draft, base, operators - 1))
    if shape is Shape.PARENS:
        node, value = expression(draft, base, operators - 1)
        return Node(forms.PARENS, (node,)), value
    if shape is Shape.LOGIC:
        return condition(draft, operators - 1)
    if shape is Shape.CALL and (called := _any_call(draft, base)):
        return called
    if shape is Shape.COMMON and (again := _common(draft, base)):
        return again
    share = choices.below(operators)
    left = expression(draft, base, share)
    right = expression(draft, INT if base == FLOAT and choices.chance(0.3) else base, operators - 1 - share)
    return combine(draft, *((left, right) if base == INT or choices.chance(0.7) else (right, left)))


def combine(draft: Draft, left: Valued, right: Valued, operator: str = "") -> Valued:
    """Join two operands with the first operator that is defined for them and loses neither."""
    a, b = left[1], right[1]
    floats = isinstance(a, float) or isinstance(b, float)
    if floats:
        a, b = arithmetic.single(a), arithmetic.single(b)
    table = arithmetic.ON_FLOATS_UNFUSED if floats else arithmetic.ON_INTS
    bound = _ROOMY if floats or draft.place.varies else 2**31
    for each in (operator or draft.choices.draw(draft.policy.operators), "+", "-", "%", "/"):
        try:
            value = table[each](a, b)
        except (ArithmeticError, KeyError):
            continue
        masks = each in "*/" and value == 0 and draft.choices.chance(0.8)
        if -bound <= value < bound and not masks:
            return forms.binary(each, left[0], right[0]), value
    return left if isinstance(left[1], float) or not floats else right


def _with_literal(draft: Draft, operand: Valued, base: str) -> Valued:
    operator = draft.choices.draw(draft.policy.operators)
    other = literals.number(draft, base) if operator in "+-" else literals.factor(draft)
    if operator in "+-*" and draft.choices.chance(0.3):
        return combine(draft, other, operand, operator)
    return combine(draft, operand, other, operator)


def _unary(draft: Draft, operand: Valued) -> Valued:
    (node, value), operator = operand, draft.choices.pick("---+!")
    if operator == "!" and draft.policy.free_logic:
        return forms.unary("!", node), int(not value)
    if operator == "+" or value == forms.INT_MIN:
        return forms.unary("+", node), value
    return forms.unary("-", node), -value


def _common(draft: Draft, base: str) -> Valued | None:
    if draft.common and not draft.place.constant:
        node = draft.choices.pick(draft.common)
        with suppress(Abandoned):
            value = +draft.value(node)
            if isinstance(value, float) == (base == FLOAT):
                return node, value
    return None


# Variables


def leaf(draft: Draft, base: str) -> Valued:
    variables, choices, constant = draft.variables, draft.choices, draft.place.constant
    arrays = not constant and draft.subscripts < 2
    if variables and choices.chance(0.8):
        for _ in range(4):
            # Later variables are likelier, so that locals and parameters get used.
            variable = variables[max(choices.below(len(variables)), choices.below(len(variables)))]
            allowed = arrays if variable.sizes else variable.constants or not constant
            if variable.base == base and allowed:
                node, value = access(draft, variable)
                if value is not None:
                    return node, value
    return literals.number(draft, base)


def access(draft: Draft, variable: Variable) -> Valued:
    """The variable, or one of its elements. The value is None if it has none yet."""
    node, offset = _part(draft, variable, len(variable.sizes)) if variable.sizes else (forms.variable(variable.name), 0)
    return node, +variable.constants[offset] if variable.constants else _cell(draft, variable.address + offset)


def _cell(draft: Draft, address: int) -> forms.Number | None:
    value = draft.machine.memory[address]
    return None if value is None else +value


def _part(draft: Draft, array: Variable, axes: int) -> tuple[Node, int]:
    """With subscripts for its first axes, and the offset that they give."""
    draft.subscripts += 1
    subscripts = [within(draft, range(length)) for length in array.sizes[:axes]]
    draft.subscripts -= 1
    offset = sum(index * prod(array.sizes[axis + 1 :]) for axis, (_, index) in enumerate(subscripts))
    return forms.element(array.name, [node for node, _ in subscripts]), offset


def spots(length: int) -> Sequence[int]:
    """The indexes in use. Those of a long array lie at its ends and where an offset outgrows 12 bits."""
    if length <= _LONG:
        return range(length)
    return [index for index in (0, 511, 512, 1024) if index < length - 1] + [length - 1]


def within(draft: Draft, span: range) -> Valued:
    """An expression that stays within a span, such as a subscript."""
    choices = draft.choices
    # A `continue` that was tried has already moved its counter on, perhaps past the end.
    counters = [each for each in draft.variables if each.span and draft.values(each)[0] in each.span]
    if counters and len(span) <= _LONG and choices.chance(0.75):
        return _from_counter(draft, choices.pick(counters), span)
    if len(span) <= _LONG and choices.chance(0.12):
        (node, value), count = expression(draft, INT, choices.below(2)), forms.literal(len(span))
        node = forms.binary("%", node, count)
        if value < 0 or draft.place.varies:
            node = forms.binary("%", forms.binary("+", node, count), count)
        return shifted(draft, (node, value % len(span)), span.start)
    return steered(draft, span[choices.pick(spots(len(span)))])


def _from_counter(draft: Draft, counter: Variable, span: range) -> Valued:
    assert counter.span
    (node, value), low, high = access(draft, counter), counter.span[0], counter.span[-1]
    room = len(span) - len(counter.span)
    if room < 0:
        node, value = shifted(draft, (node, value), -min(low, 0))
        return shifted(draft, (forms.binary("%", node, forms.literal(len(span))), value % len(span)), span.start)
    if 0 <= high < _ROOMY and draft.choices.chance(0.15):
        return forms.binary("-", forms.literal(span.start + high), node), span.start + high - value
    fits = low in span and high in span and draft.choices.chance(0.6)
    return shifted(draft, (node, value), 0 if fits else span.start + draft.choices.between(0, room) - low)


def shifted(draft: Draft, operand: Valued, by: int) -> Valued:
    if not by:
        return operand
    if abs(by) > forms.INT_MAX:
        return forms.literal(operand[1] + by), operand[1] + by
    return forms.binary("+" if by > 0 else "-", operand[0], literals.spelled(draft, abs(by))), operand[1] + by


def steered(draft: Draft, value: int) -> Valued:
    """An expression with this value. Where the code runs once, a variable hides it from the compiler."""
    if not draft.place.varies and draft.choices.chance(0.4):
        operand = leaf(draft, INT)
        return shifted(draft, operand, value - operand[1])
    return literals.spelled(draft, value), value


# Calls


def affordable(draft: Draft) -> list[Callee]:
    place = draft.place
    steps = (STEPS if place.in_main else STEPS // 8) // place.turns
    return [each for each in draft.callees if each.steps <= steps and not (place.pure and each.function.effects)]


def _any_call(draft: Draft, base: str) -> Valued | None:
    callees = [] if draft.place.constant else [each for each in affordable(draft) if each.function.returns.base == base]
    if callees:
        with suppress(Abandoned):
            return call(draft, draft.choices.pick(callees))
    return None


def arguments(draft: Draft, parameters: Sequence[Variable]) -> list[Valued]:
    """Some hold calls of their own."""
    sizes = (0, 0, 0, 0, 1) if len(parameters) > 4 else (0, 0, 1, 1, 2)
    return [
        _array_argument(draft, each)
        if each.sizes
        else within(draft, each.span)
        if each.span
        else stored(draft, each.base, min(draft.choices.pick(sizes), draft.options.max_expr_complexity))
        for each in parameters
    ]


def call(draft: Draft, callee: Callee) -> Valued:
    """Raises `Abandoned` if the call is not defined for the arguments that were drawn."""
    callees = draft.callees
    # With fewer callees at each level, calls in arguments cannot nest for ever.
    draft.callees = tuple(each for each in callees if draft.choices.chance(0.7))
    try:
        given = arguments(draft, callee.parameters)
    finally:
        draft.callees = callees
    node, machine = forms.call(callee.name, *(node for node, _ in given)), draft.machine
    top, machine.fuel = len(machine.memory), STEPS
    assert callee.function.run
    try:
        value = callee.function.run([value for _, value in given], node)
    except (Undefined, TooLong):
        del machine.memory[top:]
        raise Abandoned from None
    return node, value and +value


def passes_for(array: Variable, parameter: Variable) -> bool:
    """Whether the array, or a part of it, has the parameter's shape."""
    tail = array.sizes[-len(parameter.sizes) :]
    same = array.base == parameter.base and not array.constants and len(tail) == len(parameter.sizes)
    return same and tail[0] >= parameter.sizes[0] and tail[1:] == parameter.sizes[1:]


def _array_argument(draft: Draft, parameter: Variable) -> Valued:
    arrays = [each for each in draft.variables if passes_for(each, parameter) and None not in draft.values(each)]
    if not arrays:
        raise Abandoned
    array = draft.choices.pick(arrays)
    axes = len(array.sizes) - len(parameter.sizes)
    node, offset = _part(draft, array, axes)
    return node, range(array.address + offset, array.address + offset + prod(array.sizes[axes:]))


# Conditions


def condition(draft: Draft, operators: int) -> Valued:
    """Tests joined by `&&`, then by `||`, so that the contest's grammar needs no parentheses."""
    count = 1 + sum(draft.choices.chance(0.45) for _ in range(min(operators, 3)))
    tests = [_test(draft, operators // count) for _ in range(count)]
    alternatives = [tests[0]]
    for node, value in tests[1:]:
        if draft.choices.chance(0.5):
            alternatives.append((node, value))
        else:
            before, so_far = alternatives.pop()
            alternatives.append((forms.binary("&&", before, node), int(bool(so_far and value))))
    node, value = alternatives[0]
    for other, other_value in alternatives[1:]:
        node, value = forms.binary("||", node, other), int(bool(value or other_value))
    return node, value


def decided(draft: Draft, truth: bool) -> Node:
    """A comparison that has this truth now."""
    node, value = comparison(draft, draft.choices.below(3))
    return node if bool(value) == truth else negated(node)


def negated(comparison: Node) -> Node:
    return comparison._replace(text=_NEGATED[comparison.text])


def _test(draft: Draft, operators: int) -> Valued:
    roll = draft.choices.random()
    if roll < 0.2 and (called := _any_call(draft, INT)):
        return called
    if roll < 0.62:
        return comparison(draft, operators)
    if roll < 0.7:
        # As in `a < b == c` and `a < b < c`.
        left = comparison(draft, operators - 1)
        looser = [each for each in _COMPARISONS if forms.PRECEDENCE[each] <= forms.PRECEDENCE[left[0].text]]
        return _compare(draft.choices.pick(looser), left, leaf(draft, INT))
    if roll < 0.76 and (guarded := _guarded_division(draft)):
        return guarded
    node, value = expression(draft, any_base(draft), operators - 1)
    for _ in range(draft.choices.pick((0, 0, 0, 1, 1, 2))):
        node, value = forms.unary("!", node), int(not value)
    return node, value


def comparison(draft: Draft, operators: int) -> Valued:
    """Often with a neighbour of the left side's value, where `<` and `<=` part."""
    choices, left = draft.choices, expression(draft, any_base(draft), operators - 1)
    if choices.chance(0.5) and abs(left[1]) < forms.INT_MAX:
        near = left[1] + choices.between(-1, 1) if isinstance(left[1], int) else left[1]
        right: Valued = literals.spelled(draft, near), near
    else:
        right = expression(draft, any_base(draft), choices.below(2))
    return _compare(choices.pick(_COMPARISONS), *((left, right) if choices.chance(0.8) else (right, left)))


def _compare(operator: str, left: Valued, right: Valued) -> Valued:
    a, b = left[1], right[1]
    if isinstance(a, float) or isinstance(b, float):
        a, b = arithmetic.single(a), arithmetic.single(b)
    return forms.binary(operator, left[0], right[0]), int(arithmetic.COMPARISONS[operator](a, b))


def _guarded_division(draft: Draft) -> Valued | None:
    """`x && 100 / x`, which only the short circuit keeps defined."""
    scalars = [each for each in draft.variables if each.base == INT and not each.sizes and not each.constants]
    if not scalars or draft.place.constant or not draft.policy.free_logic:
        return None
    divisor, value = access(draft, draft.choices.pick(scalars))
    if value is None:
        return None
    quotient = forms.binary("/", forms.literal(100), divisor)
    return forms.binary("&&", divisor, quotient), int(0 < abs(value) <= 100)
