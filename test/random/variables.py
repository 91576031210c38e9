"""The many ways to declare a program's arrays and scalars, and to see what they end up with."""

from dataclasses import replace

from datatypes import UNSIGNED, Type, scalar_type, shared_type
from dice import Dice
from frame import Variable
from places import Place, Route, Span
from sharing import SMALL
from text import Lines, braced


class Pool:
    """One allocation, from which arrays are cut with no gaps between them."""

    def __init__(self, dice: Dice) -> None:
        self.type, self.name, self.used = shared_type(dice), "", 1

    def cut(self, dice: Dice, size: int, first: int) -> str:
        """A pointer whose subscripts start at `first`."""
        if not self.name:
            self.name, kind = dice.name("pool"), self.type.name
            bytes_ = f"{4 * dice.largest_array + 1} * sizeof({kind})"
            dice.locals.append(f"{kind} *{self.name} = ({kind} *)allocate({bytes_});")
        self.used += size
        return f"{self.name} + {self.used - size - first}"


def declare_array(dice: Dice, size: int, pool: Pool, members: Lines | None) -> Variable:
    """members are those of the class, if the program is a member function."""
    name, kind = dice.name("a"), shared_type(dice)
    spans: tuple[Span, ...] = (Span(size),)
    fits_stack = size <= 4000
    form = dice.weighted({
        "pointer": 4, "restrict": 3 + dice.likes("inference"), "pooled": 3 * dice.likes("pools"),
        "global": 1 + dice.likes("accessors"), "field": 1 * fits_stack,
        "array": 2 * (1 + dice.likes("pivots")) * fits_stack,
        "matrix": 2 * (fits_stack and size > SMALL), "vla": 0.5 * (fits_stack and not dice.is_cxx),
        "vector": 1 * dice.is_cxx, "member": 6 * (members is not None)})
    memory, row = f"({kind.name} *)allocate({size} * sizeof({kind.name}))", ""
    is_global = form == "global" or form == "matrix" and dice.chance(0.5)
    name = dice.global_name("a") if is_global else name
    declarations, storage = (dice.globals, "static ") if is_global else (dice.locals, "")
    if form == "pooled":
        first = dice.choice([0, 0, 1])
        kind, spans, memory = pool.type, (Span(size, str(first)),), pool.cut(dice, size, first)
    is_pointer = form in ("pointer", "restrict", "pooled")
    if is_pointer:
        dice.locals.append(f"{kind.name} *{'__restrict ' * (form == 'restrict')}{name} = {memory};")
    elif form == "vector":
        dice.locals.append(f"std::vector<{kind.name}> {name}({size});")
    elif form == "field":
        holder = dice.global_name("holder")
        dice.globals.append(f"struct {holder} {{ int unused; {kind.name} data[{size}]; }};")
        dice.locals.append(f"struct {holder} {name};")
        name += ".data"
    elif form == "matrix":
        rows, row = dice.choice([8, 40, 70]), dice.global_name("row")
        spans = (Span(rows), Span(size // rows))
        dice.globals.append(f"typedef {kind.name} {row}[{size // rows}];")
        declarations.append(f"{storage}{kind.name} {name}[{rows}][{size // rows}];")
    elif form == "member" and members is not None:
        members.append(f"{kind.name} *{name} = {memory};")
    else:
        length = dice.hidden(size) if form == "vla" else size
        declarations.append(f"{storage}{kind.name} {name}[{length}];")
    place = Place(name, kind, spans, is_shared=True, is_global=is_global,
                  global_name=name * is_global, row=row, decays=form != "vector")
    variable = Variable(place, form in ("array", "global", "matrix", "vla"), is_pointer=is_pointer)
    if form not in ("field", "vector", "member"):
        variable.whole = replace(place, operand=variable.section(place))
    return variable


def function_object(dice: Dice) -> Variable:
    """A number that only a call reaches. A call with 0 changes nothing."""
    name, start = dice.name("f"), dice.randrange(99)
    body = "{ if (step != 0) state = state * 5 + step; return state; }"
    is_lambda = dice.chance(0.5)
    if is_lambda:
        dice.locals.append(f"auto {name} = [state = {start}u](unsigned step) mutable -> unsigned & "
                           f"{body};")
    else:
        kind = dice.global_name("Generator")
        dice.globals.append(
            f"struct {kind} {{ unsigned state; unsigned &operator()(unsigned step) {body} }};")
        dice.locals.append(f"{kind} {name}{{{start}}};")
    place = Place(f"{name}(0)", UNSIGNED, is_shared=True, is_call=True,
                  writers=(None, Route(f"{name}(0)", setter=f"{name}($)")))
    return Variable(place, holder=name, may_be_listed=not is_lambda)


def shown(name: str, kind: Type, number: str) -> str:
    return f'show_number("{name}", {kind.load(number) if kind.limit else number});'


def declare_scalar(dice: Dice) -> tuple[Variable, Lines]:
    """Also returns the code that ends the function. Nothing takes an address that need not."""
    if dice.is_cxx and dice.wants("closures", 0.12):
        variable = function_object(dice)
        return variable, [shown(variable.holder, UNSIGNED, variable.whole.name)]
    kind, is_global = scalar_type(dice, True), dice.wants("accessors", 0.1)
    name = dice.global_name("s") if is_global else dice.name("s")
    start = kind.store(f"{dice.randrange(99)}u")
    variable = Variable(Place(name, kind, operand=name, is_shared=True, is_global=is_global,
                              global_name=name * is_global))
    if is_global:
        dice.globals.append(f"static {kind.name} {name};")
        dice.locals.append(f"{name} = {start};")
    elif dice.wants("observers", 0.15):
        handler = dice.global_name("report")
        if dice.is_cxx and dice.chance(0.6):
            dice.globals.append(f"struct {handler} {{ {kind.name} &seen; "
                                f"~{handler}() {{ {shown(name, kind, 'seen')} }} }};")
            dice.locals.append(f"{kind.name} {name} = {start}; {handler} at_end_{name}{{{name}}};")
        else:
            dice.globals.append(
                f"static void {handler}({kind.name} *seen) {{ {shown(name, kind, '*seen')} }}")
            dice.locals.append(f"{kind.name} {name} __attribute__((cleanup({handler}))) = {start};")
        return variable, []
    else:
        dice.locals.append(f"{kind.name} {name} = {start};")
    ending = [shown(name, kind, name)]
    if dice.is_extended and dice.wants("openmp", 0.1):
        clause = dice.choice(["firstprivate", "shared"])
        ending = [f"#pragma omp parallel {clause}({name}) num_threads(1)", *braced("", ending)]
    return variable, ending
