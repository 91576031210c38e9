"""Makes aliases: further routes to the memory of a place, on the host or on the device.

A route starts as the address of one of the place's elements, may pass through other pointers, and
ends in a pointer, an object or a routine.
"""

from dataclasses import dataclass, field, replace

from dice import Dice
from places import Place, Route, Span, Use
from text import Lines, plus, pragma

# The types that may alias each in any dialect, and those that need -fno-strict-aliasing, with how
# many of them make one element.
PUNS: dict[str, tuple[list[tuple[str, int]], list[tuple[str, int]]]] = {
    "unsigned": ([("unsigned char", 4)], [("unsigned short", 2)]),
    "unsigned long": ([("unsigned char", 8)], [("unsigned", 2), ("unsigned long long", 1)]),
    "unsigned short": ([("unsigned char", 2)], []),
}


@dataclass
class Call:
    """The call of the function being written, which can take more arguments."""

    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    # The parameters of its template, if it is one.
    deduced: list[str] = field(default_factory=list)

    def generic(self, dice: Dice, kind: str) -> str:
        """The type, or in C++ maybe a template's parameter that stands for it."""
        if not dice.is_cxx or dice.chance(0.6):
            return kind
        self.deduced.append(dice.name("T"))
        return self.deduced[-1]

    def add(self, parameter: str, argument: str) -> None:
        self.parameters.append(parameter)
        self.arguments.append(argument)


@dataclass(frozen=True)
class Site:
    """Where aliases are made, and what OpenACC needs of them there."""

    declarations: Lines
    # Those of the compute construct, if the host makes the aliases.
    clauses: list[str] | None = None
    # The clauses that may name the place again, without changing what is copied.
    actions: tuple[str, ...] = ()
    # No clause maps it, so only a plain pointer can have its section inferred.
    is_inferred: bool = False
    # The subscripts show on which side of a pointer its data lies.
    is_affine: bool = False
    # A reference to a number that no clause names is shared, and not firstprivate.
    shares_scalars: bool = True
    # The call, and the place as the caller names it, if a second argument may lead there.
    caller: tuple[Call, Place] | None = None


def address(dice: Dice, place: Place, subscript: str) -> str:
    if not place.spans:
        return f"&{place.name}"
    if place.decays and dice.chance(0.6):
        return place.name if subscript == "0" else f"{place.name} + ({subscript})"
    return f"&{place.name}[0] + ({subscript})"


class Router:
    def __init__(self, dice: Dice, site: Site, place: Place) -> None:
        self.dice, self.site, self.place = dice, site, place
        self.on_host = site.clauses is not None
        # What the host reaches through two pointers needs a clause.
        self.may_chain = bool(site.actions) or not self.on_host
        is_constant = place.use == Use.READ and not place.row and (
            not self.on_host or dice.chance(0.7))
        self.element = "const " * is_constant + (place.row or place.type.name)
        self.first = place.spans[0].offset if place.spans else "0"
        # From the first row or element to the last.
        self.length = (place.spans[0].size - 1) * place.spans[0].stride + 1 if place.spans else 1

    def subscript(self, skipped: int) -> str:
        return str(int(self.first) + skipped) if self.first.isdigit() else plus(self.first, skipped)

    def define(self, prefix: str, result: str, rest: str) -> str:
        name = self.dice.global_name(prefix)
        self.dice.globals += [pragma("routine seq")] * self.dice.chance(0.5)
        self.dice.globals.append(f"static {result} {name}{rest}")
        return name

    def name_again(self, *sections: str, is_new: bool = False) -> None:
        """is_new: the sections include an object that holds the alias, and is not yet present."""
        actions = [each for each in self.site.actions if each != "present" or not is_new]
        if self.site.clauses is not None:
            self.site.clauses.append(f"{self.dice.choice(actions)}({', '.join(sections)})")

    def pointer(self, skipped: int = 0, kind: str = "") -> str:
        """Declares a pointer, `skipped` elements past the place's first."""
        dice, site, name = self.dice, self.site, self.dice.name("p")
        declarator = f"{kind or self.element} *{name}"
        cast = f"({kind} *)(@)" if kind else "@"
        if site.caller and dice.chance(0.7):
            call, original = site.caller
            start = address(dice, original, self.subscript(skipped))
            call.add(declarator, cast.replace("@", start))
            return name
        source = dice.weighted({"address": 6, "pointer": 2, "integer": 0.5, "call": 1})
        if source == "pointer":
            earlier = dice.choice([0, dice.randrange(self.length)])
            start = plus(self.pointer(earlier), skipped - earlier)
        else:
            start = address(dice, self.place, self.subscript(skipped))
        if source == "integer":
            start = f"({self.element} *)(size_t)({start})"
        elif source == "call":
            start = f"({self.element} *){'opaque_address' if self.on_host else 'same'}({start})"
        site.declarations.append(f"{declarator} = {cast.replace('@', start)};")
        return name

    def plain(self) -> Route:
        dice, site = self.dice, self.site
        # A pointer past the end is also the start of whatever comes next in memory.
        needs_clause = self.on_host and not site.is_affine
        may_end = bool(self.place.spans) and (bool(site.actions) or not needs_clause)
        skipped, = dice.choices(
            [0, min(1, self.length - 1), dice.randrange(self.length), self.length],
            [5, 1, 1, 2 * may_end])
        name = self.pointer(skipped)
        if site.actions and (skipped == self.length and needs_clause or dice.chance(0.4)):
            self.name_again(f"{name}[{-skipped}:{self.length}]")
        return Route(dice.choice([f"{name}[@]"] * 5 + [f"(*({name} + (@)))"]),
                     self.subscript(skipped))

    def punned(self) -> Route:
        always, extended = PUNS[self.place.type.name]
        kind, parts = self.dice.choice(always + extended * 3 * self.dice.is_extended)
        name = self.pointer(kind=kind)
        return Route(f"{name}[(@) * {parts} + {self.dice.randrange(parts)}]", self.first,
                     is_punned=True)

    def one_element(self) -> Route:
        dice, site, place = self.dice, self.site, self.place
        span = place.spans[0] if place.spans else None
        skipped = dice.randrange(min(span.size, 8)) * span.stride if span else 0
        if not dice.is_cxx or not (site.shares_scalars or site.actions):
            return Route(f"(*{self.pointer(skipped)})", within=place.spans)
        name, at = dice.name("r"), [self.subscript(skipped)] * len(place.spans)
        if site.caller:
            site.caller[0].add(f"{self.element} &{name}", site.caller[1].named(at))
        else:
            site.declarations.append(f"{self.element} &{name} = {place.named(at)};")
        if not site.shares_scalars:
            self.name_again(name)
        return Route(name, within=place.spans)

    def table(self) -> Route:
        name = self.dice.name("table")
        is_split = self.length % 2 == 0 and self.dice.chance(0.5)
        row = self.length // 2 if is_split else self.length
        rows = f"{self.pointer()}, {self.pointer(self.length - row)}"
        self.site.declarations.append(f"{self.element} *{name}[2] = {{{rows}}};")
        self.name_again(f"{name}[0:2][0:{row}]", is_new=True)
        return Route(f"{name}[(@) / {row}][(@) % {row}]" if is_split
                     else f"{name}[{self.dice.choice(['0', '1', '(@) & 1'])}][@]", self.first)

    def member(self) -> Route:
        """A pointer in a struct, which other structs may hold or point to."""
        dice = self.dice
        field_type, start, path = f"{self.element} *", self.pointer(), ""
        for _ in range(dice.choice([1, 1, 2])):
            kind, name, part = dice.global_name("view"), dice.name("v"), dice.name("m")
            dice.globals.append(f"struct {kind} {{ int unused; {field_type}{part}; }};")
            self.site.declarations.append(f"struct {kind} {name} = {{0, {start}}};")
            is_pointed_to = self.may_chain and dice.chance(0.4)
            field_type, start = f"struct {kind} {'*' * is_pointed_to}", "&" * is_pointed_to + name
            path = f"{'->' if is_pointed_to else '.'}{part}{path}"
        name = dice.name("v")
        self.site.declarations.append(f"{field_type}{name} = {start};")
        if self.site.actions and ("->" in path or dice.chance(0.5)):
            holders = [f"{name}{path[:at]}[0:1]" for at in range(len(path)) if path[at] == "-"]
            holders = ([name] * path.startswith(".") + holders) * dice.chance(0.7)
            self.name_again(*holders, f"{name}{path}[0:{self.length}]", is_new=True)
        return Route(f"{name}{path}[@]", self.first)

    def view(self) -> Route:
        dice, name, kind = self.dice, self.dice.name("v"), f"View<{self.element}>"
        if self.site.caller:
            call, original = self.site.caller
            call.add(f"const {call.generic(dice, kind)} {dice.choice(['', '&'])}{name}",
                     f"{kind}({address(dice, original, self.first)})")
        else:
            self.site.declarations.append(f"{kind} {name}({self.pointer()});")
        return Route(dice.choice([f"{name}(@)", f"{name}.data()[@]"]), self.first)

    def closure(self) -> Route:
        name, pointer = self.dice.name("f"), self.pointer()
        self.site.declarations.append(f"auto {name} = [{self.dice.choice('=&')}](long k) -> "
                                      f"{self.element} & {{ return {pointer}[k]; }};")
        return Route(f"{name}(@)", self.first)

    def behind_routines(self, parameter: str, argument: str, target: str, origin: str) -> Route:
        dice, kind = self.dice, self.place.type
        if dice.is_cxx and dice.chance(0.5):
            at = self.define("at", f"{self.element} &",
                             f"({parameter}long k) {{ return {target}; }}")
            form = f"{at}({argument}@)"
        else:
            at = self.define("at", f"{self.element} *",
                             f"({parameter}long k) {{ return &{target}; }}")
            form = f"(*{at}({argument}@))"
        if self.place.row or self.place.use == Use.READ or dice.chance(0.3):
            return Route(form, origin)
        assign = "+=" if "+" in kind.operators and dice.chance(0.5) else "="
        put = self.define("put", "void",
                          f"({parameter}long k, {kind.name} x) {{ {target} {assign} x; }}")
        return Route(form, origin, setter=f"{put}({argument}@, $)")

    def accessor(self) -> Route:
        return self.behind_routines(f"{self.element} *p, ", f"{self.pointer()}, ", "p[k]",
                                    self.first)

    def global_accessor(self) -> Route:
        return self.behind_routines("", "", self.place.global_name + "[k]" * bool(self.place.spans),
                                    "0")

    def global_pointer(self) -> Route:
        name = self.dice.global_name("p")
        self.dice.globals.append(f"static {self.element} *{name};")
        self.site.declarations.append(f"{name} = {self.pointer()};")
        if self.dice.chance(0.5):
            return Route(f"{name}[@]", self.first)
        return self.behind_routines("", "", f"{name}[k]", self.first)

    def make(self) -> Route:
        dice, site, place = self.dice, self.site, self.place
        if site.is_inferred:
            return self.plain()
        objects, accessors = dice.likes("objects") / 2, dice.likes("accessors")
        return dice.weighted({
            self.plain: 6,
            self.one_element: (1 + dice.likes("watching")) * (not place.row),
            self.punned: dice.likes("punning") * (place.type.name in PUNS and not place.row),
            self.table: objects * self.may_chain,
            self.member: 2 * objects,
            self.view: objects * dice.is_cxx,
            self.closure: objects * dice.is_cxx,
            self.accessor: accessors,
            self.global_accessor: 4 * accessors * bool(place.global_name),
            self.global_pointer: accessors / 2 * self.on_host,
        })()


def with_alias(dice: Dice, site: Site, place: Place, for_stores: float = 2) -> Place:
    """Loads and stores mix the new route with the old ones, or one of the two takes it alone."""
    way = Router(dice, site, place).make()
    role = dice.weighted({"loads": 2, "stores": for_stores * (place.use != Use.READ), "both": 0.5,
                          "mixed": 2})
    if role == "mixed":
        return replace(place, readers=(*place.readers, way), writers=(*place.writers, way))
    return replace(place, readers=place.readers if role == "stores" else (way,),
                   writers=place.writers if role == "loads" else (way,))


def parameter(dice: Dice, place: Place, given: Call) -> Place:
    """Lets a routine reach a place, and returns the place as the routine sees it."""
    name, kind = dice.name("p"), f"{'const ' * (place.use == Use.READ)}{place.type.name}"
    seen = Place(name, place.type, (Span(place.size),), place.use, is_shared=True)
    if place.global_name and dice.wants("accessors", 0.25):
        given.add(f"long {name}", place.spans[0].offset if place.spans else "0")
        return replace(seen, name=place.global_name, global_name=place.global_name,
                       spans=(Span(place.size, name),) * len(place.spans))
    if dice.is_cxx and place.size == 1 and dice.chance(0.5):
        given.add(f"{kind} &{name}", place.first())
        return replace(seen, spans=())
    has_twin = dice.wants("local-aliases", 0.15)
    given.add(f"{kind} *{'__restrict ' * (not has_twin and dice.chance(0.2))}{name}",
              f"&{place.first()}")
    if not has_twin:
        return seen
    twin, skipped = dice.name("p"), dice.choice([0, 1, place.size])
    given.add(f"{kind} *{twin}", f"&{place.first()} + {skipped}")
    return replace(seen, readers=(Route(f"{twin}[@]", str(skipped)), *[None] * dice.chance(0.5)))
