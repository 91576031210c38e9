"""One program: its variables, and the host code that moves them and starts compute constructs.

While a variable is present, the device has its true value. A queue that may still be using a
variable is waited for before any other queue, or the host, touches it.
"""

from dataclasses import dataclass, replace

from expressions import change, fill
from headers import hidden
from places import TYPES, Place, Region, Scope, Span, Use, keeping
from sharing import SMALL
from statements import block, loop
from text import Dice, Lines, braced, pragma


@dataclass(eq=False)
class Variable:
    whole: Place
    # It is a true array, which a clause can name without a section.
    has_bounds: bool = True
    # The part that is present, with what may be done to it.
    mapped: Place | None = None
    queue: int | None = None

    def section(self, part: Place) -> str:
        if not part.spans or self.has_bounds and part.spans == self.whole.spans:
            return part.name
        return part.name + "".join(f"[{span.offset}:{span.size}]" for span in part.spans)


class Program:
    def __init__(self, seed: int) -> None:
        self.dice = Dice(seed)
        self.variables: list[Variable] = []
        self.regions = self.dice.choice([1, 1, 2, 3])
        self.uses_queues = self.dice.chance(0.3)
        # Data members, if the program is a member function.
        self.members: Lines | None = [] if self.dice.is_cxx and self.dice.chance(0.25) else None

    def declare_array(self, size: int) -> None:
        dice = self.dice
        name, kind = dice.name("a"), dice.weighted(TYPES)
        spans: tuple[Span, ...] = (Span(size),)
        form = dice.weighted({"pointer": 4, "restrict": 2, "array": 2, "global": 1, "field": 1,
                              "matrix": 2 * (size > SMALL), "vla": 0.5 * (not dice.is_cxx),
                              "vector": 1 * dice.is_cxx, "member": 6 * (self.members is not None)})
        memory = f"({kind.name} *)allocate({size} * sizeof({kind.name}))"
        if form in ("pointer", "restrict"):
            qualifier = "__restrict " * (form == "restrict")
            dice.locals.append(f"{kind.name} *{qualifier}{name} = {memory};")
        elif form == "vector":
            dice.locals.append(f"std::vector<{kind.name}> {name}({size});")
        elif form == "global":
            name = dice.global_name("a")
            dice.globals.append(f"static {kind.name} {name}[{size}];")
        elif form == "field":
            holder = dice.global_name("holder")
            dice.globals.append(f"struct {holder} {{ int unused; {kind.name} data[{size}]; }};")
            dice.locals.append(f"struct {holder} {name};")
            name += ".data"
        elif form == "matrix":
            rows = dice.choice([8, 40, 70])
            spans = (Span(rows), Span(size // rows))
            dice.locals.append(f"{kind.name} {name}[{rows}][{size // rows}];")
        elif form == "member" and self.members is not None:
            self.members.append(f"{kind.name} *{name} = {memory};")
        else:
            length = hidden(dice, size) if form == "vla" else size
            dice.locals.append(f"{kind.name} {name}[{length}];")
        variable = Variable(Place(name, kind, spans, is_shared=True),
                            form in ("array", "global", "matrix", "vla"))
        if form not in ("field", "vector", "member"):
            variable.whole = replace(variable.whole, operand=variable.section(variable.whole))
        self.variables.append(variable)

    def declare_scalar(self) -> None:
        name, kind = self.dice.name("s"), self.dice.weighted(TYPES)
        self.dice.locals.append(f"{kind.name} {name};")
        self.variables.append(Variable(Place(name, kind, operand=name, is_shared=True)))

    def some_of(self, place: Place) -> Place:
        """Often all of it, and otherwise a contiguous part."""
        if not place.spans or place.size <= SMALL or self.dice.chance(0.6):
            return place
        span = place.spans[0]
        skipped, dropped = (self.dice.randrange(span.size // 4 + 1) for _ in range(2))
        return place.narrowed(0, Span(span.size - skipped - dropped,
                                      str(int(span.offset) + skipped)))

    def wait_for(self, variables: list[Variable]) -> Lines:
        queues = sorted({each.queue for each in variables if each.queue is not None})
        if not queues:
            return []
        waits_for_all = self.dice.chance(0.2)
        for each in self.variables:
            if waits_for_all or each.queue in queues:
                each.queue = None
        return [pragma("wait" if waits_for_all else f"wait({', '.join(map(str, queues))})")]

    def enqueue(self, variables: list[Variable]) -> tuple[Lines, list[str]]:
        """What goes before a directive that uses the variables, and its async and wait clauses."""
        dice = self.dice
        if not self.uses_queues or dice.chance(0.25):
            return self.wait_for(variables), []
        queue = dice.randint(1, 3)
        # The host may read these as it meets the directive.
        before = self.wait_for([each for each in variables if each.mapped is None])
        others = sorted({each.queue for each in variables if each.queue not in (None, queue)},
                        key=str)
        clauses = [f"async({queue})"]
        if others:
            wait = f"wait({', '.join(map(str, others))})"
            if dice.chance(0.5):
                clauses.append(wait)
            else:
                before.append(pragma(wait, f"async({queue})"))
        for each in variables:
            each.queue = queue
        return before, clauses

    def sizes(self, construct: str) -> list[str]:
        dice = self.dice
        choices = {"num_gangs": [1, 1, 2, 3, 7, 40], "num_workers": [1, 2, 3, 4, 8],
                   "vector_length": [1, 4, 20, 32, 64, 96, 128]}
        clauses = []
        for clause, numbers in choices.items():
            if construct != "serial" and dice.chance(0.3 if construct == "parallel" else 0.1):
                number = dice.choice(numbers)
                clauses.append(f"{clause}({hidden(dice, number) if dice.chance(0.2) else number})")
        return clauses

    def attribute(self, variable: Variable, region: Region, is_redundant: bool,
                  is_combined: bool) -> tuple[Place, str]:
        """How a construct may use a variable, and the clause that says so, if one is needed."""
        dice, construct = self.dice, region.construct
        place = self.some_of(variable.mapped or variable.whole)
        section = variable.section(place)
        is_scalar = not place.spans
        may_copy = construct != "kernels" and not variable.mapped and bool(
            place.operand) and place.size <= SMALL
        way = dice.weighted({"read": 2, "write": 6 * (place.use == Use.OWN),
                             "firstprivate": 3 * may_copy,
                             "private": 1 * (may_copy and not is_combined),
                             "reduction": 1 * (may_copy and is_redundant and not is_combined
                                               and not region.has_gang_grid)})
        if way in ("firstprivate", "private"):
            is_implicit = way == "firstprivate" and is_scalar and dice.chance(0.6)
            return (replace(place, is_shared=False, is_implicit=is_implicit),
                    "" if is_implicit else f"{way}({section})")
        if way == "reduction":
            operator = dice.choice(place.type.operators)
            return place.used(Use.RESERVED, operator), f"reduction({operator}:{section})"
        if way == "read":
            place = place.used(Use.READ)
        elif is_redundant:
            place = place.used(Use.RESERVED)
        if variable.mapped:
            is_whole = variable.mapped.spans == variable.whole.spans
            is_implicit = (is_whole or is_scalar) and place.operand != "" and dice.chance(0.5)
            kind = dice.choice(["present", "present", "copy", "copyin", "create", "no_create"])
            return place, "" if is_implicit else f"{kind}({section})"
        is_copied = variable.has_bounds and (not is_scalar or construct == "kernels")
        if (is_copied or is_scalar and way == "read") and dice.chance(0.6):
            return place, ""
        return place, f"{'copyin' if way == 'read' else 'copy'}({section})"

    def compute(self) -> Lines:
        dice = self.dice
        self.regions -= 1
        construct = dice.weighted({"parallel": 6, "kernels": 4, "serial": 0.5})
        clauses = self.sizes(construct)
        is_redundant = construct == "parallel" and "num_gangs(1)" not in clauses
        is_combined = dice.chance(0.35)
        region = Region(construct, dice.randint(3, 7 if dice.is_plain else 12),
                        may_size=not clauses)
        if is_redundant and not is_combined and not clauses and dice.chance(0.15):
            clauses.append(f"num_gangs({dice.randint(1, 4)}, {dice.randint(2, 3)})")
            region.has_gang_grid = True
        used = [each for each in self.variables if each is self.variables[0] or dice.chance(0.8)]
        before, queueing = self.enqueue(used)
        scope = Scope(region, (), is_redundant=is_redundant)
        listed, unset = set(), []
        for variable in used:
            place, clause = self.attribute(variable, region, is_redundant, is_combined)
            if clause:
                clauses.append(clause)
                listed.add(place.name)
            if clause.startswith("private"):
                unset.append(place)
            else:
                scope = scope.adding(place)
        copies = [place for place in (*scope.places, *unset) if not place.is_shared]
        if construct == "kernels" and dice.chance(0.4):
            scope = self.add_overlap(scope, before, clauses)
        if dice.chance(0.05) and not queueing and not any(each.mapped for each in used):
            clauses.append(f"if({hidden(dice, dice.randrange(2))})")

        if is_combined:
            made = loop(dice, scope, frozenset(listed))
            directive = pragma(construct, "loop", *made.clauses or [], *clauses, *queueing)
            if made.setup:
                # The host cannot work out bounds from data that may be on the device.
                code = [pragma(construct, *clauses, *queueing), *braced("", [
                    *made.setup, pragma("loop", *made.clauses or []), *made.code])]
            else:
                code = [directive, *made.code]
            return before + keeping(copies + made.private, code)
        body: Lines = []
        for place in unset:
            body += fill(dice, scope, place)
            scope = scope.adding(place)
        body += block(dice, scope, must_change=True)
        return before + keeping(copies, [pragma(construct, *clauses, *queueing), *braced("", body)])

    def add_overlap(self, scope: Scope, before: Lines, clauses: list[str]) -> Scope:
        """Adds a second pointer into an array, which only a check at launch can tell."""
        present = {each.whole.name for each in self.variables if each.mapped}
        places = [place for place in scope.having(Use.OWN)
                  if place.is_contiguous and place.size > SMALL and place.name in present
                  and not any(f"__restrict {place.name} " in line for line in self.dice.locals)]
        if not places:
            return scope
        place, name = self.dice.choice(places), self.dice.name("p")
        shift = self.dice.choice([0, 1, place.size // 2])
        before.append(f"{place.type.name} *{name} = &{place.first()} + opaque({shift});")
        scope.region.may_promise = False
        clauses.append(f"present({name}[0:{place.size - shift}])")
        return scope.adding(Place(name, place.type, (Span(place.size - shift),), is_shared=True))

    def host_change(self) -> Lines:
        variable = self.dice.choice(self.variables)
        place = self.some_of(variable.mapped or variable.whole)
        if place.use != Use.OWN:
            return []
        code = change(self.dice, Scope(Region("host", 0), (place,)))
        if not variable.mapped:
            return self.wait_for([variable]) + code
        lines = self.directive([variable], f"update self({variable.section(place)})")
        lines += self.wait_for([variable]) + code
        return lines + self.directive([variable], f"update device({variable.section(place)})")

    def directive(self, variables: list[Variable], text: str) -> Lines:
        before, clauses = self.enqueue(variables)
        return [*before, pragma(text, *clauses)]

    def data_region(self) -> Lines:
        dice = self.dice
        absent = [each for each in self.variables if not each.mapped]
        if not absent:
            return self.steps()
        variable = dice.choice(absent)
        place = self.some_of(variable.whole)
        section = variable.section(place)
        kind = dice.choice(["copy", "copy", "copyin", "copyout", "create"])
        is_structured = not place.spans or dice.chance(0.6)
        comes_in, goes_out = kind in ("copy", "copyin"), kind in ("copy", "copyout")
        is_constant = kind == "copyin" and dice.chance(0.5)

        lines = self.wait_for([variable])
        if not is_structured:
            lines += self.directive([variable],
                                    f"enter data {'copyin' if comes_in else 'create'}({section})")
        variable.mapped = place.used(Use.READ) if is_constant else place
        body = [] if comes_in else self.directive([variable], f"update device({section})")
        body += self.data_region() if dice.chance(0.5) else self.steps()
        if not goes_out and not is_constant:
            body += self.directive([variable], f"update self({section})")
        if is_structured:
            lines += [pragma(f"data {kind}({section})"),
                      *braced("", body + self.wait_for([variable]))]
        else:
            lines += body + self.directive(
                [variable], f"exit data {'copyout' if goes_out else 'delete'}({section})")
        variable.mapped = None
        return lines

    def repeated(self) -> Lines:
        before, turn = self.wait_for(self.variables), self.dice.name("turn")
        body = self.steps() + self.wait_for(self.variables)
        return before + braced(f"for (int {turn} = 0; {turn} < 2; {turn}++)", body)

    def steps(self) -> Lines:
        lines: Lines = []
        while self.regions > 0:
            lines += self.dice.weighted({self.compute: 6, self.data_region: 3, self.repeated: 0.5,
                                         self.host_change: 1.5})()
            if self.dice.chance(0.2):
                break
        return lines

    def write(self) -> Lines:
        dice = self.dice
        for size in [6000, *dice.choices([6000, 6000, 900, 64, 8], k=dice.randint(1, 3))]:
            self.declare_array(size)
        for _ in range(dice.randint(1, 3)):
            self.declare_scalar()
        wholes = [each.whole for each in self.variables]
        body = [f"SCRAMBLE({each.type.name}, {each.first()}, {each.size}, {each.type.limit});"
                for each in wholes]
        while self.regions > 0:
            body += self.steps()
        body += self.wait_for(self.variables)
        body += [f'SHOW("{each.name}", {each.first()}, {each.size});' for each in wholes]
        body = dice.locals + body

        seed = dice.program
        entry = f"static void program_{seed}(void)"
        if self.members is not None:
            code = braced(f"struct object_{seed}", self.members + braced("void run()", body), ";")
            code.append(f"{entry} {{ object_{seed}().run(); }}")
        elif dice.is_cxx and dice.chance(0.25):
            code = braced(f"template <class T> static void generic_{seed}()",
                          [line.replace("unsigned t", "T t") for line in body])
            code.append(f"{entry} {{ generic_{seed}<unsigned>(); }}")
        else:
            code = braced(entry, body)
        return dice.globals + code
