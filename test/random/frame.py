"""The variables of one host function, and where each of them is at the point being written.

While a variable is present, the device has its true value. A queue that may still be using a
variable is waited for before any other queue, or the host, touches it.
"""

from dataclasses import dataclass, field

from dice import Dice
from places import Place, Span
from routes import Call
from sharing import SMALL
from text import Lines, pragma


@dataclass(eq=False)
class Variable:
    whole: Place
    # It is a true array or object, which a clause can name without a section.
    has_bounds: bool = True
    # The part that is present, with what may be done to it.
    mapped: Place | None = None
    queue: int | None = None
    # It is a pointer variable, whose section the translator can infer.
    is_pointer: bool = False
    # The function object that holds it.
    holder: str = ""
    may_be_listed: bool = True
    # If it is a parameter: how the caller names it, and whether other arguments may lead to it.
    argument: Place | None = None
    is_restrict: bool = False

    def section(self, part: Place) -> str:
        if not part.spans or self.has_bounds and part.spans == self.whole.spans:
            return self.holder or part.name
        return part.name + "".join(f"[{span.offset}:{span.size}]" for span in part.spans)


@dataclass
class Frame:
    dice: Dice
    # How many more compute constructs it has.
    regions: int
    uses_queues: bool
    variables: list[Variable] = field(default_factory=list)
    # Members that only the host uses, of objects that regions use. It changes them at any time.
    bystanders: list[str] = field(default_factory=list)
    call: Call = field(default_factory=Call)
    # An OpenMP construct is around this point, here or in a caller.
    is_in_openmp: bool = False

    def some_of(self, place: Place) -> Place:
        """Often all of it, and otherwise a contiguous part."""
        if place.size <= SMALL or self.dice.is_large or self.dice.chance(0.7):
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

    def directive(self, variables: list[Variable], text: str) -> Lines:
        before, clauses = self.enqueue(variables)
        return [*before, pragma(text, *clauses)]
