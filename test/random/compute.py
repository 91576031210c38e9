"""One compute construct: its clauses, the aliases that the host makes for it, and its body."""

from dataclasses import dataclass, replace

from datatypes import UNSIGNED
from dice import Dice
from expressions import fill
from frame import Frame, Variable
from headers import headers
from places import Place, Region, Scope, Span, Use, keeping
from routes import Site, with_alias
from sharing import SMALL, Divider, Terms
from statements import block, loop
from text import Lines, braced, pragma

# A nest with these trip counts is just large enough for register tiles on the emulator.
SIDES = [72, 132]


@dataclass
class Attribute:
    """How a construct may use a variable, and the clause that says so, if one is needed."""

    place: Place
    clause: str = ""
    # The section of its pointer is left to the translator.
    is_inferred: bool = False


def shaped_region(dice: Dice, kind: str) -> Region:
    region = Region(kind, dice.randint(2, 5 if dice.is_plain else 10),
                    is_affine=dice.is_plain and dice.wants("inference", 0.2))
    if dice.is_large and dice.chance(0.7):
        sides = [side * dice.recipe.scale - dice.randrange(3) for side in dice.sample(SIDES, 2)]
        return replace(region, fuel=3, depth=2, sides=tuple(sides))
    if dice.is_plain and dice.chance(0.75):
        depth = dice.weighted({1: 12 if region.is_affine else 4, 2: 4 + dice.likes("pivots"),
                               3: 0.5})
        return replace(region, fuel=3, depth=depth,
                       has_pivot=depth > 1 and dice.wants("pivots", 0.24))
    return region


class Construct:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.dice = frame, frame.dice
        dice = self.dice
        self.kind = dice.weighted({"parallel": 6, "kernels": 5, "serial": 0.5})
        self.is_combined = dice.chance(0.5)
        self.region = shaped_region(dice, self.kind)
        self.clauses = self.sizes()
        self.region.may_size = not self.clauses
        self.is_redundant = self.kind == "parallel" and "num_gangs(1)" not in self.clauses
        if self.is_redundant and not self.is_combined and not self.clauses and dice.chance(0.08):
            self.clauses.append(f"num_gangs({dice.randint(1, 4)}, {dice.randint(2, 3)})")
            self.region.has_gang_grid = True

    def sizes(self) -> list[str]:
        dice = self.dice
        choices = {"num_gangs": [1, 1, 2, 3, 7, 40], "num_workers": [1, 2, 3, 4, 8],
                   "vector_length": [1, 4, 20, 32, 64, 96, 128]}
        if self.kind == "parallel" and dice.wants("unlisted", 0.03):
            self.region.is_one_thread = True
            return [f"{clause}(1)" for clause in choices]
        odds = 0.3 if self.kind == "parallel" and not self.region.depth else 0.05
        clauses = []
        for clause, numbers in choices.items():
            if self.kind != "serial" and dice.chance(odds):
                number = dice.choice(numbers)
                clauses.append(f"{clause}({dice.hidden(number) if dice.chance(0.2) else number})")
        return clauses

    def takes(self, variable: Variable) -> bool:
        if self.region.sides:
            return bool(variable.whole.spans)
        in_tight_nest = 0.6 if variable.whole.spans else 0.3
        return self.dice.chance(in_tight_nest if self.region.depth else 0.8)

    def attribute(self, variable: Variable, is_aliased: bool) -> Attribute:
        dice = self.dice
        place = self.frame.some_of(variable.mapped or variable.whole)
        if (variable.mapped or place).spans != variable.whole.spans:
            place = replace(place, global_name="")
        section = variable.section(place)
        may_copy = self.kind != "kernels" and not variable.mapped and bool(
            place.operand) and place.size <= SMALL
        may_write = place.use == Use.OWN and not (place.type.needs_order and self.kind == "kernels")
        way = dice.weighted({
            "read": 0.3 if variable is self.frame.variables[0] else 60 if self.region.sides else 5,
            "write": 6 * may_write, "firstprivate": 3 * may_copy,
            "private": 1 * (may_copy and not self.is_combined),
            "reduction": 1 * (may_copy and self.is_redundant and not self.is_combined
                              and not self.region.has_gang_grid and not place.type.ordered)})
        if way in ("firstprivate", "private"):
            is_implicit = way == "firstprivate" and not place.spans and dice.chance(0.6)
            return Attribute(replace(place.copied(), is_shared=False, is_implicit=is_implicit),
                             "" if is_implicit else f"{way}({section})")
        if way == "reduction":
            operator = dice.choice(place.type.operators)
            return Attribute(place.copied().used(Use.RESERVED, operator),
                             f"reduction({operator}:{section})")
        if place.spans and self.region.is_affine and way == "write":
            place = replace(place, is_overwritten=dice.chance(0.6))
        if way == "read":
            place = place.used(Use.READ)
        elif self.is_redundant:
            place = place.used(Use.RESERVED)
        return self.shared(variable, place, is_aliased)

    def shared(self, variable: Variable, place: Place, is_aliased: bool) -> Attribute:
        """If it is aliased it gets a clause, since the region may never use its own name."""
        dice, section = self.dice, variable.section(place)
        is_scalar, is_read = not place.spans and not variable.holder, place.use == Use.READ
        if not variable.may_be_listed:
            return Attribute(place)
        if variable.mapped:
            is_whole = variable.mapped.spans == variable.whole.spans
            is_plain = bool(place.operand) and (is_scalar or variable.whole.spans[0].offset == "0")
            if is_whole and is_plain and dice.chance(0.5):
                return Attribute(place)
            kind = dice.choice(["present", "present", "copy", "copyin", "create", "no_create"])
            return Attribute(place, f"{kind}({section})")
        if variable.is_pointer and self.region.is_affine and dice.chance(0.8):
            return Attribute(replace(place, global_name=""), is_inferred=True)
        is_copied = variable.has_bounds and (not is_scalar or self.kind == "kernels")
        if (is_copied or is_scalar and is_read) and not is_aliased and dice.chance(0.6):
            return Attribute(place)
        return Attribute(place, f"{'copyin' if is_read else 'copy'}({section})")

    def aliased(self, variable: Variable, given: Attribute) -> Place:
        """The aliases last as long as the function, since a queue may use them later."""
        caller = None
        if variable.argument and not variable.is_restrict:
            caller = (self.frame.call, variable.argument)
        actions = ("present", "copy", "copyin") if variable.mapped else tuple(
            each for each in ("copy", "copyin") if given.clause.startswith(f"{each}("))
        if given.place.use == Use.READ:
            actions = tuple(each for each in actions if each != "copy")
        site = Site(self.dice.locals, self.clauses, actions, given.is_inferred,
                    self.region.is_affine, self.kind == "kernels", caller)
        # The nest is flattened only if the translator sees no store to what the pivot came from.
        place = with_alias(self.dice, site, given.place, 20 if self.region.has_pivot else 2)
        return with_alias(self.dice, site, place) if self.dice.chance(0.2) else place

    def working_arrays(self) -> tuple[Place, ...]:
        dice = self.dice
        if self.kind != "kernels" or self.region.sides or not dice.wants("scratch", 0.15):
            return ()
        place = Place(dice.name("w"), UNSIGNED, (Span(dice.randint(2, 5)),), Use.SCRATCH)
        dice.locals.append(f"unsigned {place.name}[{place.size}];")
        return (place,)

    def write(self) -> Lines:
        dice, frame, clauses = self.dice, self.frame, self.clauses
        used = [each for each in frame.variables if each is frame.variables[0] or self.takes(each)]
        before, queueing = frame.enqueue(used)
        scope = Scope(self.region, self.working_arrays(), is_redundant=self.is_redundant)
        if self.region.sides:
            scope = replace(scope, work=dice.largest_array)
        listed, unset = set(), []
        for variable in used:
            is_aliased = not variable.holder and dice.wants(
                "aliases", 0.2 if variable.whole.spans else 0.05)
            given = self.attribute(variable, is_aliased)
            place = given.place
            if given.clause:
                clauses.append(given.clause)
                listed.add(place.name)
            if is_aliased and place.is_shared and not place.operator:
                place = self.aliased(variable, given)
            if given.clause.startswith("private"):
                unset.append(place)
            else:
                scope = scope.adding(place)
            if place.use == Use.READ and not (
                    place.spans or variable.holder or variable.mapped or given.clause):
                # The region takes the number as it is queued, and has nothing to copy back.
                variable.queue = None
        copies = [place for place in (*scope.places, *unset)
                  if not place.is_shared and place.use != Use.SCRATCH]
        if dice.chance(0.05) and not queueing and not any(each.mapped for each in used):
            clauses.append(f"if({dice.hidden(dice.randrange(2))})")
        clauses += queueing

        if self.is_combined:
            made = loop(dice, scope, frozenset(listed))
            copies += made.private
            if made.setup:
                # The host cannot work out bounds from data that may be on the device.
                code = [pragma(self.kind, *clauses), *braced("", [
                    *made.setup, pragma("loop", *made.clauses or []), *made.code])]
            else:
                code = [pragma(self.kind, "loop", *made.clauses or [], *clauses), *made.code]
        else:
            body: Lines = []
            for place in unset:
                body += fill(dice, scope, place)
                scope = scope.adding(place)
            body += block(dice, scope, must_change=True)
            code = [pragma(self.kind, *clauses), *braced("", body)]
        code = keeping(copies, code)
        # Later work may count on the waits that this has queued.
        return before + dice.optional(code, [pragma("wait", *queueing[:1])] * len(queueing[1:]))


def needs_no_clause(variable: Variable) -> bool:
    """A lambda can capture it: it is an array that is present, or it has bounds to be copied by."""
    whole = variable.whole
    if variable.mapped:
        return variable.mapped == whole and bool(whole.spans) and whole.spans[0].offset == "0"
    return variable.has_bounds and not whole.type.needs_order


def closure_call(frame: Frame) -> Lines:
    """Hands a lambda to a template, whose region calls it for each iteration."""
    dice = frame.dice
    kind = dice.weighted({"parallel loop": 3, "kernels": 2, "serial": 1})
    scope = Scope(Region("routine", dice.randint(1, 4), may_promise=False), (), levels=())
    used = [each for each in frame.variables if needs_no_clause(each)]
    for variable in used:
        place = replace(variable.whole, operand="")
        if variable.mapped and dice.wants("aliases", 0.2):
            place = with_alias(dice, Site(dice.locals, []), place)
        scope = scope.adding(place)
    ordinal = replace(headers(dice, scope, 1)[0].ordinal, text=dice.name("i"))
    division = Divider(dice, scope, [ordinal], Terms(kind == "parallel loop", False)).divide()
    inner = replace(scope, places=tuple(division.places), ordinals=(ordinal,),
                    work=scope.work // ordinal.count)
    body = division.setup + block(dice, inner, must_change=True)

    name, passing = dice.global_name("each"), dice.choice(["", "&&"])
    dice.globals += braced(f"template <class Body> static void {name}(int n, Body {passing}body)",
                           [pragma(kind), "for (int i = 0; i < n; i++)", "  body(i);"])
    call = braced(f"{name}({ordinal.count}, [&](int {ordinal.text})", body, ");")
    return frame.wait_for(used) + dice.optional(call, [])
